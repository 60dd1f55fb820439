#!/bin/sh
# A world that is saved here goes on with the same events and hashes on ARM and in WebAssembly.
set -eu
cd "$(dirname "$0")/.."
out=build/portability
flags="-std=c++20 -O1 -ffp-contract=off -Iinclude -Itests tests/saved/resume.cpp"
# shellcheck disable=SC2086
g++ $flags build/src/libdeadeye.a -o $out/resume.exe &
# shellcheck disable=SC2086
aarch64-linux-gnu-g++ -static $flags $out/aarch64.o -o $out/resume-aarch64.exe
wait $!

$out/resume.exe >$out/resumed.txt
$out/resume.exe save >$out/world.bin
$out/resume.exe load <$out/world.bin | diff - $out/resumed.txt
qemu-aarch64 $out/resume-aarch64.exe load <$out/world.bin | diff - $out/resumed.txt
node --no-warnings tests/saved/run_wasi.mjs build/wasm/resume.wasm load <$out/world.bin | diff - $out/resumed.txt
echo "resumed alike on x86, ARM and WebAssembly: $(cat $out/resumed.txt)"
