#!/bin/sh
# The C# and JavaScript bindings, used from outside the checkout: each must print the bits that C++ does.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

mcs -unsafe -warnaserror -target:library -out:Deadeye.dll -recurse:"$root/bindings/csharp/Runtime/*.cs"
mcs -out:List.exe "$root/tests/compat/listers/ListCSharp.cs"
mono List.exe Deadeye.dll | python3 "$root/tests/compat/pinned.py" "$root/tests/compat/csharp_api.expected"
python3 "$root/scripts/samples.py" csharp QuickStart.cs
for source in QuickStart.cs "$root/tests/compat/Tour.cs" "$root/tests/scenario/Scenario.cs"; do
    mcs -unsafe -r:Deadeye.dll -out:"$(basename "$source" .cs).exe" "$source"
done
export LD_LIBRARY_PATH="$root/build/src"
mono Tour.exe | diff - "$root/tests/compat/tour.expected"
mono Scenario.exe | diff - "$root/tests/scenario/expected.txt"
mono QuickStart.exe

echo '{"type": "module"}' >package.json
npm install --offline --no-audit --no-fund --silent "./$(npm pack --silent "$root/bindings/js")"
size=$(wc -c <node_modules/deadeye/dist/deadeye.wasm)
echo "deadeye.wasm is $size bytes"
[ "$size" -lt 460800 ]
for tool in @types esbuild playwright-core three vite vite7 webpack; do ln -s "$root/node_modules/$tool" node_modules/; done
cp "$root"/tests/compat/*.mts "$root/tests/scenario/scenario.mts" "$root"/tests/js/* "$root/benchmarks/js/frame_calls.mjs" .
"$root/node_modules/.bin/tsc" --strict --types three --module nodenext --target es2022 ./*.mts
node tour.mjs | diff - "$root/tests/compat/tour.expected"
node habits.mjs
node "$root/tests/compat/listers/list_js.mjs" node_modules/deadeye/dist/index.d.ts |
    python3 "$root/tests/compat/pinned.py" "$root/tests/compat/js_api.expected"
node types.mjs
node scenario.mjs | diff - "$root/tests/scenario/expected.txt"
python3 "$root/scripts/samples.py" js quick_start.mjs
node quick_start.mjs
node --test ./*.test.mjs "$root/tests/aim/engines.test.mjs"
