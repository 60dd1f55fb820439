#!/bin/sh
# Unpacks each archive of `make release` outside the checkout, and uses it.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
release=$root/build/release
compat=$root/tests/compat
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "test_release.sh: $1" >&2
    exit 1
}

echo "The drop-in source"
mkdir -p include/deadeye
tar -xzf "$release"/deadeye-*-source.tar.gz --strip-components=1 -C include/deadeye
g++ -std=c++20 -c include/deadeye/deadeye.cpp
gcc -Iinclude -c "$compat/tour.c"
g++ tour.o deadeye.o -o tour
./tour | diff - "$compat/tour.expected"

echo "The npm package"
echo '{"type": "module"}' >package.json
npm install --offline --no-audit --no-fund --silent "$release"/deadeye-*.tgz
cp "$compat/tour.mts" .
"$root/node_modules/.bin/tsc" --strict --module nodenext --target es2022 tour.mts
node tour.mjs | diff - "$compat/tour.expected"

echo "The Unity package, on its own Linux plugin"
tar -xzf "$release"/org.deadeye.core-*.tgz
plugins=package/Plugins/x86_64
diff -r package/Source~ include/deadeye
"$root/scripts/test_csharp.sh" mono package $plugins
objdump -p $plugins/libdeadeye.so | grep -oE '(GLIBC|GLIBCXX|CXXABI)_[0-9.]+' >versions.txt
if grep -vxE 'GLIBC_2\.([0-9]|1[0-7])(\.[0-9]+)?|CXXABI_1\.3' versions.txt; then fail "the plugin would not load on glibc 2.17"; fi

echo "Its Windows plugin"
x86_64-w64-mingw32-objdump -p $plugins/deadeye.dll >dll.txt
if grep 'DLL Name' dll.txt | grep -viE 'kernel32|msvcrt'; then fail "the plugin needs more than Windows has"; fi
grep -rhoP 'EntryPoint = "\K\w+' package/Runtime | sort -u >imports.txt
if grep -oE 'deadeye_\w+' dll.txt | sort -u | comm -13 - imports.txt | grep .; then fail "the plugin lacks those functions"; fi
cp $plugins/deadeye.dll .
x86_64-w64-mingw32-gcc-posix -Iinclude "$compat/tour.c" deadeye.dll -o tour.exe
WINEDEBUG=-all WINEPREFIX=$root/build/wine wine tour.exe | tr -d '\r' | diff - "$compat/tour.expected"

echo "The Unity package, as Git gives it"
git clone --quiet --depth 1 "file://$root" clone
python3 -B "$root/tests/csharp/check_package.py" clone/bindings/csharp
