"""Runs the real editor, with a plugin that installs the add-on and works with its nodes."""

import json
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

import engine


def references_in_help():
    """The kind, the class if one is named, and the name of each reference to a member."""
    sources = "".join(path.read_text() for path in (engine.ROOT / "bindings/godot/src").rglob("*.?pp"))
    text = re.sub(r'"\s+"', "", sources)
    both = text.replace("{D}", "2D") + text.replace("{D}", "3D")
    return sorted(set(re.findall(r"\[(member|method|signal|constant) (?:(\w+)\.)?(\w+)\]", both)))


class Editor(unittest.TestCase):
    def test_the_add_on_works_in_an_editor_that_has_just_met_it(self):
        with tempfile.TemporaryDirectory() as scratch:
            folder = shutil.copytree(engine.ROOT / "tests/godot/editor", Path(scratch, "project"))
            references = Path(scratch, "references.json")
            references.write_text(json.dumps(references_in_help()))
            with engine.EDITOR:
                log = engine.run(folder, "--editor", "--", os.environ["DEADEYE_ADDON"], references, timeout=120)
        self.assertEqual(engine.complaints(log), [], log)
        self.assertIn("editor checked", log)
