#!/usr/bin/env python3
"""Write the drop-in release: deadeye.h (for C and C++) and deadeye.cpp. Usage: amalgamate.py FOLDER"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(r'#include "(.+)"')

# Fused multiply-adds change results. These stop the compilers' default fusing. Clang ignores its pragma under an
# explicit -ffp-contract=fast, which the self-check then reports. cmake/options.cmake gives the reasons for GCC's others.
PROLOGUE = """#if defined(__clang__)
#pragma clang fp contract(off)
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off", "no-strict-aliasing", "no-tree-slp-vectorize")
#if __GNUC__ >= 11
#pragma GCC optimize("no-ipa-modref")
#endif
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

#include "deadeye.h"
"""


def inline(path: Path, seen: set[Path], seen_for_avx2: set[Path]) -> str:
    """The file's text, with each project header in place of its first #include."""
    lines: list[str] = []
    current = seen
    for line in path.read_text().splitlines():
        if not (match := INCLUDE.match(line)):
            lines += [] if line == "#pragma once" else [line]
            continue
        header = next(folder / match[1] for folder in (ROOT / "include", ROOT / "src") if (folder / match[1]).exists())
        if header.suffix == ".inc":
            current = seen_for_avx2 if header.stem == "avx2_begin" else seen
            lines.append(header.read_text())
            continue
        # A kernel header is needed once for each instruction set.
        done = current if "namespace deadeye::DEADEYE_ISA" in header.read_text() else seen_for_avx2 | seen
        if header not in done:
            current.add(header)
            lines.append(inline(header, current, seen if current is seen_for_avx2 else seen_for_avx2))
    return "\n".join(lines) + "\n"


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    notice = f"/*\nGenerated from Deadeye's sources by `make dist`.\n\n{(ROOT / 'LICENSE').read_text()}*/\n\n"
    c_header = ROOT / "include/deadeye/deadeye.h"
    seen, seen_for_avx2 = {c_header}, set[Path]()
    cpp_header = inline(ROOT / "include/deadeye/deadeye.hpp", seen, seen_for_avx2)
    guard = "#if defined(__cplusplus) && !defined(DEADEYE_HPP)\n#define DEADEYE_HPP\n"
    (folder / "deadeye.h").write_text(f"{notice}{c_header.read_text()}\n{guard}{cpp_header}#endif\n")
    # The AVX2 files come first: their entry points must be defined before another file calls for them.
    sources = sorted((ROOT / "src").rglob("*.cpp"), key=lambda path: (path.name != "avx2.cpp", path))
    (folder / "deadeye.cpp").write_text(notice + PROLOGUE + "".join(inline(s, seen, seen_for_avx2) for s in sources))


if __name__ == "__main__":
    main()
