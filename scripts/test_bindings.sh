#!/bin/sh
# The C# and JavaScript bindings, used from outside the checkout: each must print the C++ tour's bits.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
python3 -B "$root/bindings/generate/main.py" --check

mcs -unsafe -warnaserror -target:library -out:Deadeye.dll "$root"/bindings/csharp/Runtime/*.cs
python3 "$root/scripts/samples.py" csharp QuickStart.cs
mcs -unsafe -r:Deadeye.dll -out:tour.exe "$root/tests/compat/Tour.cs"
mcs -r:Deadeye.dll QuickStart.cs
LD_LIBRARY_PATH=$root/build/src mono tour.exe | diff - "$root/tests/compat/tour.expected"
LD_LIBRARY_PATH=$root/build/src mono QuickStart.exe

echo '{"type": "module"}' >package.json
npm install --offline --no-audit --no-fund --silent "./$(npm pack --silent "$root/bindings/js")"
size=$(wc -c <node_modules/deadeye/dist/deadeye.wasm)
echo "deadeye.wasm is $size bytes"
[ "$size" -lt 460800 ]
cp "$root/tests/compat/tour.mts" "$root/tests/package/refusals.test.mjs" .
"$root/node_modules/.bin/tsc" --strict --module nodenext --target es2022 tour.mts
node tour.mjs | diff - "$root/tests/compat/tour.expected"
python3 "$root/scripts/samples.py" js quick_start.mjs
node quick_start.mjs
node --test refusals.test.mjs "$root/tests/aim/engines.test.mjs"
