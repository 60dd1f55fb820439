#!/usr/bin/env python3
"""Write the code samples that have one fence label as a program. Usage: samples.py LANGUAGE FILE [PAGE...]

Without pages, it reads the whole manual.
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def program(language: str, pages: list[Path]) -> str:
    samples = [s for page in pages for s in re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)]
    if language != "cpp":
        (only,) = samples
        return str(only)
    # Each C++ sample is a function's body.
    bodies = [re.sub(r"^(#include|using namespace) .*\n", "", sample, flags=re.M) for sample in samples]
    includes = "".join(f"#include <{name}>\n" for name in ("cmath", "cstdio", "deadeye/deadeye.hpp", "vector"))
    calls = "".join(f"[] {{\n{body}}}();\n" for body in bodies)
    return f"{includes}using namespace deadeye;\nint main() {{\n{calls}}}\n"


if __name__ == "__main__":
    manual = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    Path(sys.argv[2]).write_text(program(sys.argv[1], [Path(page) for page in sys.argv[3:]] or manual))
