#!/bin/sh
# Usage: packages.sh GROUP... Installs what the groups need on Debian; elsewhere it names what is missing.
#        packages.sh --unpack FOLDER GROUP... Unpacks them there instead, for packages that conflict with one another.
set -eu

group() {
    case $1 in
        build) echo g++ make cmake ninja-build python3 libcli11-dev libfmt-dev libtomlplusplus-dev nlohmann-json3-dev libfast-float-dev libutfcpp-dev libassimp-dev ;;
        test) echo git cmark-gfm pkg-config libgtest-dev libmpfr-dev libbullet-dev libbox2d-dev libenet-dev libglm-dev libeigen3-dev libembree-dev ;;
        bench) echo clang-19 libbenchmark-dev libboost-dev libgsl-dev libembree-dev libbullet-dev ;;
        clang) echo clang-19 llvm-19 libclang-rt-19-dev ;;
        wasm) echo clang-19 llvm-19 lld-19 binaryen wasi-libc libc++-19-dev-wasm32 libclang-rt-19-dev-wasm32 libfmt-dev libfast-float-dev libutfcpp-dev
              command -v npm >/dev/null || echo nodejs npm ;;
        generator) echo clang-19 clang-format-19 python3-clang-19 ;;
        csharp) echo mono-mcs ;;
        mingw) echo g++-mingw-w64-x86-64-posix ;;
        arm) echo g++-aarch64-linux-gnu qemu-user ;;
        windows) echo g++-mingw-w64-x86-64-posix wine wine64 ;;
        hosts) echo clang-13 clang-14 clang-15 clang-19 llvm-19 g++-mingw-w64-x86-64-posix ;;
        libc++-13) echo libc++-13-dev libc++abi-13-dev ;;
        libc++-14) echo libc++-14-dev libc++abi-14-dev ;;
        libc++-15) echo libc++-15-dev libc++abi-15-dev ;;
        browser) echo chromium chromium-headless-shell fonts-dejavu-core ;;
        screen) echo xvfb xauth libgl1 libgl1-mesa-dri ;;
        lint) echo clang-format-19 clang-tidy-19 mypy flake8 shellcheck ;;
        docs) echo doxygen ;;
        cache) echo ccache ;;
        *) echo "packages.sh: unknown group $1" >&2; exit 2 ;;
    esac
}

folder=
if [ "${1:-}" = --unpack ]; then
    folder=$2
    shift 2
fi
wanted=$(for name in "$@"; do group "$name"; done | xargs)
if ! command -v apt-get >/dev/null; then
    echo "This needs your system's equivalents of these Debian packages: $wanted" >&2
    exit 0
fi
as_root=$([ "$(id -u)" = 0 ] || echo sudo)
if [ -n "$folder" ]; then
    mkdir -p "$folder" && cd "$folder"
    # shellcheck disable=SC2086
    apt-get download -qq $wanted 2>/dev/null || { $as_root apt-get update -qq && apt-get download -qq $wanted; }
    for package in ./*.deb; do dpkg -x "$package" . && rm "$package"; done
    exit 0
fi
missing=$(for package in $wanted; do dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q ' installed' || echo "$package"; done | xargs)
[ -n "$missing" ] || exit 0
echo "Installing $missing" >&2
$as_root apt-get update -qq
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
