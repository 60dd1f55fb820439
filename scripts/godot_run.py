#!/usr/bin/env python3
"""Run a copy of a Godot project with the add-on unzipped into it. Usage: godot_run.py GODOT ZIP PROJECT [ARGUMENT...]"""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def install(godot: str, addon: Path, source: Path, project: Path) -> str:
    """Makes `project` a fresh copy of `source` with the add-on in it, and opens it in the editor once. Gives that log."""
    shutil.rmtree(project, ignore_errors=True)
    shutil.copytree(source, project)
    with zipfile.ZipFile(addon) as packed:
        packed.extractall(project)
    # Godot 4.6 crashes on leaving a headless import in which it has first met an extension.
    (project / ".godot").mkdir(exist_ok=True)
    (project / ".godot/extension_list.cfg").write_text("res://addons/deadeye/deadeye.gdextension\n")
    command = [godot, "--headless", "--path", str(project), "--import"]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=300, check=True).stdout


def main() -> None:
    godot, addon, source, *arguments = sys.argv[1:]
    project = ROOT / "build/godot/projects" / Path(source).name
    install(godot, Path(addon), Path(source), project)
    sys.exit(subprocess.run([godot, "--path", str(project), *arguments]).returncode)


if __name__ == "__main__":
    main()
