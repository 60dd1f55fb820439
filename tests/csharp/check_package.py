#!/usr/bin/env python3
"""Fail unless Unity would import all of the package in a folder. Usage: check_package.py FOLDER"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

PLUGINS = {"libdeadeye.so": ("Linux", "Linux64"), "deadeye.dll": ("Windows", "Win64")}


def imported(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if not path.name.startswith(".") and not path.name.endswith("~"):
            yield path
            yield from imported(path) if path.is_dir() else []


def plugin_faults(name: str, meta: str) -> Iterator[str]:
    system, player = PLUGINS[name]
    enabled = set(re.findall(r"- first:\n +(.*)\n +second:\n +enabled: 1", meta))
    if "PluginImporter:" not in meta or enabled != {"Editor: Editor", f"Standalone: {player}"} or f"OS: {system}\n" not in meta:
        yield f"{name} should be for {player} and the editor on {system} alone"


def meta_faults(package: Path) -> Iterator[str]:
    paths = list(imported(package))
    assets = [path for path in paths if path.suffix != ".meta"]
    yield from (f"{path} is for nothing" for path in paths if path.suffix == ".meta" and path.with_suffix("") not in assets)
    guids: set[str] = set()
    for asset in assets:
        if Path(f"{asset}.meta") not in paths:
            yield f"{asset} has no .meta file"
            continue
        meta = Path(f"{asset}.meta").read_text()
        guid = re.match(r"fileFormatVersion: 2\nguid: ([0-9a-f]{32})\n", meta)
        if not guid or guid[1] in guids:
            yield f"{asset} has no GUID of its own"
            continue
        guids.add(guid[1])
        if ("folderAsset: yes" in meta) != asset.is_dir():
            yield f"{asset}.meta is wrong about being a folder's"
        if asset.name in PLUGINS:
            yield from plugin_faults(asset.name, meta)


def manifest_faults(package: Path) -> Iterator[str]:
    listed = {package / sample["path"] for sample in json.loads((package / "package.json").read_text())["samples"]}
    if listed != set((package / "Samples~").iterdir()):
        yield "package.json should list each folder of Samples~"
    runtime = json.loads((package / "Runtime/Deadeye.asmdef").read_text())
    editor = json.loads((package / "Editor/Deadeye.Editor.asmdef").read_text())
    if not runtime["allowUnsafeCode"] or runtime["references"] != ["Unity.Mathematics"]:
        yield "the runtime assembly needs unsafe code, and refers only to Unity.Mathematics"
    if editor["includePlatforms"] != ["Editor"] or editor["references"] != [runtime["name"]]:
        yield "the editor's assembly should be kept out of players, and refer to the runtime's"


if __name__ == "__main__":
    sys.exit("\n".join([*meta_faults(Path(sys.argv[1])), *manifest_faults(Path(sys.argv[1]))]) or None)
