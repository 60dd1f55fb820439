#!/bin/sh
# A world that is saved here goes on with the same events and hashes on ARM and in WebAssembly, and the stored packets
# read alike there.
set -eu
cd "$(dirname "$0")/.."
out=build/portability
flags="-std=c++20 -O1 -ffp-contract=off -Iinclude -Itests"
# shellcheck disable=SC2086
{
    g++ $flags tests/saved/resume.cpp build/src/libdeadeye.a -o $out/resume.exe &
    for name in resume packets; do
        aarch64-linux-gnu-g++ -static $flags tests/saved/$name.cpp $out/aarch64.o -o $out/$name-aarch64.exe
    done
    wait $!
}

$out/resume.exe >$out/resumed.txt
$out/resume.exe save >$out/world.bin
$out/resume.exe load <$out/world.bin | diff - $out/resumed.txt
qemu-aarch64 $out/resume-aarch64.exe load <$out/world.bin | diff - $out/resumed.txt
node --no-warnings tests/saved/run_wasi.mjs build/wasm/resume.wasm load <$out/world.bin | diff - $out/resumed.txt
echo "resumed alike on x86, ARM and WebAssembly: $(cat $out/resumed.txt)"

qemu-aarch64 $out/packets-aarch64.exe <tests/compat/packets_1.bin
node --no-warnings tests/saved/run_wasi.mjs build/wasm/packets.wasm <tests/compat/packets_1.bin
echo "read the stored packets on ARM and in WebAssembly"
