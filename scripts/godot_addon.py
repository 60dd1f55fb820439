#!/usr/bin/env python3
"""Zip the Godot add-on as the Asset Library lays one out. Usage: godot_addon.py ZIP LIBRARY..."""

import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from release import ROOT, Files, files_in, under

LIBRARIES = {
    ".so": ("libdeadeye.linux.x86_64.so", "strip"),
    ".dll": ("libdeadeye.windows.x86_64.dll", "x86_64-w64-mingw32-strip"),
}
"""By a library's suffix: its name in deadeye.gdextension, and what takes its symbols out."""
FIXED_DATE = (2000, 1, 1, 0, 0, 0)
"""So that the same contents give the same bytes."""


def stripped(library: Path) -> Files:
    name, strip = LIBRARIES[library.suffix]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([strip, "--strip-unneeded", "--preserve-dates", "-o", f"{folder}/{name}", library], check=True)
        return under("bin", files_in(Path(folder)))


def main() -> None:
    archive, *libraries = map(Path, sys.argv[1:])
    files = files_in(ROOT / "bindings/godot/addons/deadeye") | {"LICENSE": (ROOT / "LICENSE").read_bytes()}
    for library in libraries:
        files |= stripped(library)
    archive.parent.mkdir(parents=True, exist_ok=True)
    unfinished = archive.with_suffix(".part")
    with zipfile.ZipFile(unfinished, "w") as packed:
        for name, data in sorted(under("addons/deadeye", files).items()):
            entry = zipfile.ZipInfo(name, FIXED_DATE)
            entry.external_attr = 0o644 << 16
            packed.writestr(entry, data, zipfile.ZIP_DEFLATED)
    unfinished.replace(archive)


if __name__ == "__main__":
    main()
