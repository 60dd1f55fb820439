#!/usr/bin/env python3
"""Print a C program that tells how the C compiler lays out each struct of deadeye.h, and what its `_default` function writes.

It reads the header's text, so it shares no mistake with the generator. Its lines are for suite/Layouts.cs:
`TYPE size BYTES`, `TYPE field NAME OFFSET` and `TYPE default HEX`.
"""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADER = re.sub(r"/\*.*?\*/", "", (ROOT / "include/deadeye/deadeye.h").read_text(), flags=re.S)
STRUCTS = dict(re.findall(r"typedef struct deadeye_(\w+) \{(.*?)\}", HEADER, re.S))
RENAMED = {name: s["unity"] for name, s in tomllib.loads((ROOT / "bindings/api/types.toml").read_text())["struct"].items() if "unity" in s}

PROLOGUE = """#include <deadeye/deadeye.h>
#include <stdio.h>
static void print_default(const char* type, const void* value, size_t size) {
    printf("%s default ", type);
    for (size_t i = 0; i < size; ++i) printf("%02X", ((const unsigned char*)value)[i]);
    puts("");
}
int main(void) {"""


def csharp_names(name: str) -> list[str]:
    """Deadeye has the structs of 1.0, and Deadeye.Gameplay has each one's `_ex` where there is one."""
    stem = name.removesuffix("_ex")
    pascal = stem.title().replace("_", "")
    return [f"Deadeye.{pascal}"] * (name == stem) + [f"Deadeye.Gameplay.{RENAMED.get(stem, pascal)}"] * (f"{name}_ex" not in STRUCTS)


def statements(name: str, csharp: str) -> list[str]:
    kind = f"deadeye_{name}"
    lines = [f'printf("{csharp} size %zu\\n", sizeof({kind}));']
    for field in re.findall(r"(\w+)(?:\[\w+\])?;", STRUCTS[name]):
        lines.append(f'printf("{csharp} field {field} %zu\\n", offsetof({kind}, {field}));')
    if f" {kind}_default(" in HEADER:
        lines.append(f'{{ {kind} value; {kind}_default(&value); print_default("{csharp}", &value, sizeof value); }}')
    return lines


if __name__ == "__main__":
    print(PROLOGUE, *(line for name in STRUCTS for csharp in csharp_names(name) for line in statements(name, csharp)), "}", sep="\n")
