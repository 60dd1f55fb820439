#!/usr/bin/env python3
"""Write the drop-in release: deadeye.h (for C and C++) and deadeye.cpp. Usage: amalgamate.py FOLDER

A unity build puts these two amid the host's own files. So each sets the host's macros and pragmas aside, and puts them back.
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(r'#include "(.+)"')

# Macros of well-known headers that take an ordinary word. Those that the library does not use yet cost nothing.
HOST_MACROS = {
    "Unreal": "check checkf verify verifyf ensure unimplemented PI TEXT",
    "windows.h": "min max near far small hyper pascal cdecl interface IN OUT OPTIONAL",
    "Apple's AssertMacros.h": "require",
    "Qt": "emit foreach forever signals slots",
    "Xlib.h": "Always Bool False None Status Success True",
}

# Fused multiply-adds change results. These stop the compilers' default fusing. Clang ignores its pragma under an
# explicit -ffp-contract=fast, which the self-check then reports.
#
# Clang settles fusing where an expression is written, so the header's arithmetic needs the pragma too: the host may have
# included it first. On some processors Clang has no stack of these settings, and goes back to the command line's.
CLANG_BEGIN = """#if defined(__clang__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wignored-pragmas"
#pragma clang diagnostic ignored "-Wshadow"
#pragma float_control(push)
#pragma clang fp contract(off)
#endif
"""
CLANG_END = """#if defined(__clang__)
#pragma STDC FP_CONTRACT DEFAULT
#pragma float_control(pop)
#pragma clang diagnostic pop
#endif
"""

# cmake/options.cmake gives the reasons for GCC's other options. MSVC has no stack for its pragma. Its default is to fuse
# before Visual Studio 2022, and since then only under /fp:contract.
OTHERS_BEGIN = """#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsubobject-linkage"
#pragma GCC push_options
#pragma GCC optimize("fp-contract=off", "no-strict-aliasing", "no-tree-slp-vectorize")
#if __GNUC__ >= 11
#pragma GCC optimize("no-ipa-modref")
#endif
#elif defined(_MSC_VER) && !defined(__clang__)
#pragma fp_contract(off)
#endif
"""
OTHERS_END = """#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC pop_options
#pragma GCC diagnostic pop
#elif defined(_MSC_VER) && !defined(__clang__) && (_MSC_VER < 1930 || defined(_M_FP_CONTRACT))
#pragma fp_contract(on)
#endif
"""

# GCC compiles a template with the options of its first declaration, which is in the header. A pragma there would stop
# the host from inlining the header's own functions, so each function that is only declared gets them as an attribute.
COMPILED_BEGIN = """#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 11
#define DEADEYE_COMPILED __attribute__((optimize("fp-contract=off", "no-strict-aliasing", "no-tree-slp-vectorize", "no-ipa-modref")))
#elif defined(__GNUC__) && !defined(__clang__)
#define DEADEYE_COMPILED __attribute__((optimize("fp-contract=off", "no-strict-aliasing", "no-tree-slp-vectorize")))
#else
#define DEADEYE_COMPILED
#endif
"""
# A return type, a name and parameters, in a namespace or a class.
DECLARATION = re.compile(r"^((?: {4})?(?!return )[\w\[][\w\[\]:<>,*& ]* (?:\w+|operator\(\))\((?:[^;{}]|\{\})*\)(?: const)?);", re.M)

# MSVC tells its standard only in _MSVC_LANG.
HAS_CPP20 = "(defined(__cplusplus) && __cplusplus > 201703L) || (defined(_MSVC_LANG) && _MSVC_LANG > 201703L)"
NEEDS_CPP20 = '#error "Compile deadeye.cpp as C++20 (-std=c++20 or /std:c++20). Only callers of its C API may be older."\n'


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


def apart_from_host(code: str) -> str:
    """The code, with the host's macros undefined and Clang's fusing off for its length."""
    names = " ".join(HOST_MACROS.values()).split()
    hide = "".join(f'#pragma push_macro("{name}")\n#undef {name}\n' for name in names)
    restore = "".join(f'#pragma pop_macro("{name}")\n' for name in names)
    return hide + CLANG_BEGIN + code + CLANG_END + restore


def without_leftovers(code: str) -> str:
    """The code, and then an #undef of each macro that it defines."""
    names = sorted(set(re.findall(r"^#define (\w+)", code, re.M)))
    return code + "".join(f"#undef {name}\n" for name in names)


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    notice = f"/*\nGenerated from Deadeye's sources by `make dist`.\n\n{(ROOT / 'LICENSE').read_text()}*/\n\n"
    c_header = ROOT / "include/deadeye/deadeye.h"
    seen, seen_for_avx2 = {c_header}, set[Path]()

    declared = DECLARATION.sub(r"\1 DEADEYE_COMPILED;", inline(ROOT / "include/deadeye/deadeye.hpp", seen, seen_for_avx2))
    cpp_api = apart_from_host(f"{COMPILED_BEGIN}{declared}#undef DEADEYE_COMPILED\n")
    guarded = f"/* The C++ API, from C++20 on. */\n#if !defined(DEADEYE_HPP) && ({HAS_CPP20})\n#define DEADEYE_HPP\n{cpp_api}#endif\n"
    (folder / "deadeye.h").write_text(f"{notice}{c_header.read_text()}\n{guarded}")

    # The AVX2 files come first: their entry points must be defined before another file calls for them.
    sources = sorted((ROOT / "src").rglob("*.cpp"), key=lambda path: (path.name != "avx2.cpp", path))
    library = without_leftovers("".join(inline(source, seen, seen_for_avx2) for source in sources))
    body = OTHERS_BEGIN + '#include "deadeye.h"\n' + apart_from_host(library) + OTHERS_END
    (folder / "deadeye.cpp").write_text(f"{notice}#if {HAS_CPP20}\n{body}#else\n{NEEDS_CPP20}#endif\n")


if __name__ == "__main__":
    main()
