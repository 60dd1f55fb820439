#!/usr/bin/env python3
"""Write the manual's code samples that have one fence label as a program. Usage: samples.py LABEL FILE [PAGE...]

Without pages, it reads the whole manual. Only one sample may have a label other than `cpp`, and it is written as it is.

A `cpp` sample is a run of statements. In the tutorial and the guides, a page's samples follow one another in one function, so
that each can build on the last. On other pages each stands alone. An `output` block holds what the sample before it prints,
and the program prints a form feed after each sample, so that a test can compare them one by one.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DOCS = ROOT / "docs"
TUTORIAL = DOCS / "tutorial.md"
FENCED_BLOCK = re.compile(r"^```(.*?)\n(.*?)^```$", re.M | re.S)
# The tutorial's program has these, and the guides tell their readers to start from it.
HEADERS = ("algorithm", "array", "cmath", "cstdio", "deadeye/deadeye.hpp", "vector")
END_OF_SAMPLE = "\f"


@dataclass
class Sample:
    page: Path
    line: int
    code: str
    output: str = ""


def manual_pages() -> list[Path]:
    return [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]


def samples_of(page: Path, label: str) -> list[Sample]:
    text = page.read_text()
    samples = []
    previous_label = None
    for block in FENCED_BLOCK.finditer(text):
        if block[1] == label:
            samples.append(Sample(page, line=text.count("\n", 0, block.start(2)) + 1, code=block[2]))
        elif block[1] == "output" and previous_label == label:
            samples[-1].output = block[2]
        previous_label = block[1]
    return samples


def statements_of(sample: Sample) -> str:
    """The compiler's messages about these name the page and its line."""
    code = re.sub(r"^(#include|using namespace) .*", "", sample.code, flags=re.M)
    return f'#line {sample.line} "{sample.page.as_posix()}"\n{code}std::putchar({ord(END_OF_SAMPLE)});\n'


def function_bodies(page: Path) -> list[str]:
    bodies = [statements_of(sample) for sample in samples_of(page, "cpp")]
    is_one_program = page == TUTORIAL or page.parent == DOCS / "guides"
    return ["".join(bodies)] if is_one_program else bodies


def program(label: str, pages: list[Path]) -> str:
    if label != "cpp":
        (only,) = [sample for page in pages for sample in samples_of(page, label)]
        return only.code
    includes = "".join(f"#include <{name}>\n" for name in HEADERS)
    calls = "".join(f"[] {{\n{body}}}();\n" for page in pages for body in function_bodies(page))
    return f"{includes}using namespace deadeye;\nint main() {{\n{calls}}}\n"


if __name__ == "__main__":
    named_pages = [Path(page).resolve() for page in sys.argv[3:]]
    Path(sys.argv[2]).write_text(program(sys.argv[1], named_pages or manual_pages()))
