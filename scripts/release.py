#!/usr/bin/env python3
"""Pack what `make release` has built: the drop-in source, the npm package and the Unity package. Usage: release.py FOLDER PLUGIN..."""

import gzip
import io
import json
import re
import subprocess
import sys
import tarfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "bindings/generate"))

import unity_meta  # noqa: E402

Files = dict[str, bytes]
FIXED_TIME = 946684800
"""Of every file in an archive, so that the same contents give the same bytes."""


def version() -> str:
    (found,) = re.findall(r"project\(deadeye VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())
    for manifest in ("bindings/js/package.json", "bindings/csharp/package.json"):
        if json.loads((ROOT / manifest).read_text())["version"] != found:
            sys.exit(f"{manifest} should have the version of CMakeLists.txt, which is {found}")
    return str(found)


def files_in(folder: Path, pattern: str = "*") -> Files:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob(pattern) if path.is_file()}


def under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}


def drop_in() -> Files:
    sources = {name: (ROOT / "build/dist" / name).read_bytes() for name in ("deadeye.h", "deadeye.cpp")}
    return sources | {"LICENSE": (ROOT / "LICENSE").read_bytes()}


def unity_package(plugins: list[Path]) -> Files:
    """Unity passes over a folder whose name ends in a tilde. It would otherwise compile the source with flags of its own."""
    files = files_in(ROOT / unity_meta.PACKAGE) | {"LICENSE.md": (ROOT / "LICENSE").read_bytes()}
    files |= under("Plugins/x86_64", {plugin.name: plugin.read_bytes() for plugin in plugins})
    files |= under("Source~", drop_in())
    files |= under("Documentation~", files_in(ROOT / "docs", "*.md") | under("images", files_in(ROOT / "docs/images")))
    return files | {name: text.encode() for name, text in unity_meta.metas(files).items()}


def pack(archive: Path, files: Files) -> None:
    plain = io.BytesIO()
    with tarfile.open(fileobj=plain, mode="w") as tar:
        for name, data in sorted(files.items()):
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            entry.mtime = FIXED_TIME
            tar.addfile(entry, io.BytesIO(data))
    archive.write_bytes(gzip.compress(plain.getvalue(), mtime=0))


def main() -> None:
    folder, *plugins = map(Path, sys.argv[1:])
    number = version()
    folder.mkdir(parents=True, exist_ok=True)
    for earlier in folder.glob("*deadeye*gz"):
        earlier.unlink()
    pack(folder / f"deadeye-{number}-source.tar.gz", under(f"deadeye-{number}", drop_in()))
    # The Package Manager takes the layout that npm packs, with everything in `package`.
    pack(folder / f"org.deadeye.core-{number}.tgz", under("package", unity_package(plugins)))
    subprocess.run(["npm", "pack", "--silent", str(ROOT / "bindings/js")], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    print(*sorted(folder.iterdir()), sep="\n")


if __name__ == "__main__":
    main()
