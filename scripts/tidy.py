#!/usr/bin/env python3
"""Run clang-tidy-19 on all C++ and C, tests included.

Nearly all of its time goes on the headers that files share, so each group of files is checked as one unit.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OUT = ROOT / "build/tidy"
FLAGS = ["-std=c++20", "-I.", "-Iinclude", "-Isrc", "-Itests", "-Ibuild/tidy/dist", '-DDEADEYE_SOURCE_DIR="."']
FLAGS += ["-isystem/usr/include/bullet", "-isystem/usr/include/eigen3", "-Ibindings/godot/src", "-isystembuild/godot"]
GROUPS = {
    "tests": ["tests/*/*_test.cpp"],
    "godot": ["bindings/godot/src/**/*.cpp"],
    "benchmarks": ["benchmarks/*.cpp"],
    "cli": ["cli/*.cpp"],
    "core": ["src/**/*.cpp"],
    "support": ["cli/support/*.cpp", "lab/*.cpp"],
    "network": ["examples/network/*.cpp"],
    "figures": ["examples/figures/*.cpp"],
}
ALONE = ["examples/*.cpp", "tests/fuzz/*.cpp", "tests/compat/tour.c*", "tests/selfcheck/main.cpp", "src/**/avx2.cpp"]
ALONE += ["tests/hosts/**/*.c", "tests/hosts/installed_headers.cpp", "tests/scenario/scenario.c*"]


def files(patterns: list[str]) -> list[Path]:
    return [path for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def tidy(path: Path) -> bool:
    flags = ["-std=c99", "-Iinclude"] if path.suffix == ".c" else FLAGS
    command = ["clang-tidy-19", "--quiet", f"--config-file={ROOT}/.clang-tidy", str(path), "--", *flags]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    print(result.stdout + (result.stderr if result.returncode else ""), end="")
    return result.returncode == 0


def main() -> None:
    OUT.mkdir(parents=True, exist_ok=True)
    alone = files(ALONE)
    for name, patterns in GROUPS.items():
        lines = [f'#include "{path}"  // NOLINT(bugprone-suspicious-include)\n' for path in files(patterns) if path not in alone]
        (OUT / f"{name}.cpp").write_text("".join(lines))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        sys.exit(not all(list(pool.map(tidy, [*(OUT / f"{name}.cpp" for name in GROUPS), *alone]))))


if __name__ == "__main__":
    main()
