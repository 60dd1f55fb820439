#!/usr/bin/env python3
"""Shorten a WebAssembly module, given as text on stdin, by keeping each long constant that repeats in a global.

A double takes 9 bytes wherever it is used, and a SIMD constant 18. Reading a global takes 2 or 3.
"""

import re
import sys
from collections import Counter

# Only a long integer is worth it. In this library those are the bits of a double.
LONG_CONSTANT = re.compile(r"\((?:(?:f32|f64|v128)\.const [^()]+|i64\.const -?\d{9,})\)")


def pooled(module: str) -> str:
    start = module.index("\n (func ")
    head, functions = module[:start], module[start:]
    uses = Counter(LONG_CONSTANT.findall(functions))
    repeated = [constant for constant, count in uses.most_common() if count > 1]
    names = {constant: f"$constant{i}" for i, constant in enumerate(repeated)}

    def read(match: re.Match[str]) -> str:
        return f"(global.get {names[match[0]]})" if match[0] in names else match[0]

    definitions = [f"\n (global {name} {constant[1:constant.index('.')]} {constant})" for constant, name in names.items()]
    return head + "".join(definitions) + LONG_CONSTANT.sub(read, functions)


if __name__ == "__main__":
    sys.stdout.write(pooled(sys.stdin.read()))
