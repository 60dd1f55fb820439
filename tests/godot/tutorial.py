"""Makes the project that the tutorial describes, from the page's own tables and scripts."""

import json
import os
import re
import tempfile
import zipfile
from pathlib import Path

import engine

PAGE = engine.ROOT / "docs/godot_tutorial.md"
DRIVERS = engine.ROOT / "tests/godot/drivers"


def project(last_step):
    """A project that has only the add-on, the page's scripts, and range.tscn as it is after a numbered step."""
    text = re.split(rf"^## (?:{last_step + 1}\.|Where)", PAGE.read_text(), flags=re.M)[0]
    folder = Path(tempfile.mkdtemp(dir=engine.SCRATCH.name))
    (folder / "project.godot").write_text('config_version=5\n[application]\nconfig/name="Tutorial"\n')
    with zipfile.ZipFile(os.environ["DEADEYE_ADDON"]) as addon:
        addon.extractall(folder)
    # This is all that a game needs of the editor's first look at the project, which takes some seconds.
    (folder / ".godot").mkdir()
    (folder / ".godot/extension_list.cfg").write_text("res://addons/deadeye/deadeye.gdextension\n")

    for script in re.findall(r"```gdscript\n(.*?)```", text, re.S):
        (folder / re.match(r"# (\w+\.gd)\n", script)[1]).write_text(script)
    rows = [{"path": path, "type": kind, "settings": re.findall(r"`([\w.]+) = (.*?)`", settings)}
            for path, kind, settings in re.findall(r"^\| `([\w/]+)` \| (?:`(\w+)` )?\|(.*)\|$", text, re.M)]
    log = engine.run(folder, "--script", DRIVERS / "tutorial_scene.gd", "--", json.dumps(rows, separators=(",", ":")))
    assert not engine.complaints(log), log
    return folder
