"""Compares a listing of an API, on standard input, with the lines that are pinned. Usage: pinned.py FILE [--add]

A pinned line that has gone is a break for programs that were written against a release. A new line must be pinned, which
--add does.
"""

import sys
from pathlib import Path


def complaints(pinned, listing):
    gone = [f"gone or changed: {line}" for line in sorted(pinned - set(listing))]
    return gone + [f"not pinned: {line}" for line in sorted(set(listing) - pinned)]


if __name__ == "__main__":
    file, lines = Path(sys.argv[1]), sys.stdin.read().splitlines()
    if "--add" in sys.argv:
        file.write_text("".join(f"{line}\n" for line in sorted({*file.read_text().splitlines(), *lines})))
    if found := complaints(set(file.read_text().splitlines()), lines):
        sys.exit("\n".join(f"{file.name}: {line}" for line in found))
    print(f"{file.name}: all {len(set(lines))} lines hold")
