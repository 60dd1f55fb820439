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
    *table_options)
        for table in "$root"/tests/compat/*.csv; do { printf '\n\n\n\n'; head -n 20 "$table"; } >"$corpus/${table##*/}"; done
        printf 't=Zeit,id=\n\nms\n\nZeit;Pos X [m];Pos Y [m];name\n0;1,5;2;a\n50;2;3;b\n' >"$corpus/columns"
        printf '\n_,frame,x,y\n\n60\n7 0 1 2\n7 60 4 6\n' >"$corpus/header"
        printf '\n\n\n\ntime,x,y\n-,m,m\n2024-05-06T01:02:03.5+02:00,1,2\n2024-05-05 23:02:04Z,4,6\n' >"$corpus/clock" ;;
    *level)
        cp "$root"/scenarios/yard.obj "$corpus"
        printf '{"nodes":[{"children":[1]},{"mesh":0}],"extensionsRequired":["a"],"accessors":[{"count":3}],%s}' \
            '"meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":0,"mode":5}]}]' >"$corpus/gltf" ;;
    *command_line)
        awk -v to="$corpus" '{ printf "%s", $0 >(to "/" NR) }' "$root"/tests/compat/commands*.txt
        printf 'path a --columns t=b --header t,x,y --time-unit ms --frame-rate 60 -o c' >"$corpus/table" ;;
    *decoders) sed -n 's/^bytes //p' "$root/tests/compat/tour.expected" |
        python3 -c 'import sys; [open(f"{sys.argv[1]}/{i}", "wb").write(bytes.fromhex(x)) for i, x in enumerate(sys.stdin)]' "$corpus" ;;
esac
"$fuzzer" -max_len=2048 -timeout=60 -rss_limit_mb=6000 -verbosity=0 -print_final_stats=1 -artifact_prefix="$fuzzer-" "$@" "$corpus"
