#!/usr/bin/env python3
"""Write the C# and TypeScript bindings from deadeye.h. With --check, only fail if they are out of date."""

import sys
from pathlib import Path

import csharp
import typescript
from header import read_header

BINDINGS = Path(__file__).resolve().parent.parent


def main() -> None:
    header = read_header(BINDINGS.parent / "include/deadeye/deadeye.h")
    for path, text in {"csharp/Runtime/Api.cs": csharp.generate(header), "js/src/api.ts": typescript.generate(header)}.items():
        if "--check" not in sys.argv:
            (BINDINGS / path).write_text(text)
        elif (BINDINGS / path).read_text() != text:
            sys.exit(f"bindings/{path} is out of date; run make bindings")


if __name__ == "__main__":
    main()
