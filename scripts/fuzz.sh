#!/bin/sh
# Usage: fuzz.sh FUZZER [libFuzzer options]. Starts it from the project's own samples, in a scratch folder.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
fuzzer=$1
shift
corpus=$(mktemp -d)
trap 'rm -rf "$corpus"' EXIT
case $fuzzer in
    *scenario) cp "$root"/scenarios/cover.toml "$root"/scenarios/grenades.toml "$root"/scenarios/spiral.toml "$root"/scenarios/range.toml "$root"/tests/compat/*.toml "$corpus" ;;
    *table) cp "$root"/tests/compat/*.csv "$corpus" ;;
    *decoders) sed -n 's/^bytes //p' "$root/tests/compat/tour.expected" |
        python3 -c 'import sys; [open(f"{sys.argv[1]}/{i}", "wb").write(bytes.fromhex(x)) for i, x in enumerate(sys.stdin)]' "$corpus" ;;
esac
"$fuzzer" -max_len=2048 -timeout=60 -rss_limit_mb=6000 -verbosity=0 -print_final_stats=1 -artifact_prefix="$fuzzer-" "$@" "$corpus"
