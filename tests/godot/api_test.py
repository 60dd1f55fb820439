"""The add-on keeps every method, property, signal and constant that tests/compat/godot_api.expected pins.

With DEADEYE_PIN=1, new ones are added to that file.
"""

import os
import subprocess
import sys
import unittest

import engine

COMPAT = engine.ROOT / "tests/compat"


class Api(unittest.TestCase):
    def test_the_classes_are_as_pinned(self):
        log = engine.run(engine.project("tests/godot/project"), "--script", COMPAT / "listers/list_godot.gd")
        listing = "\n".join(line.removeprefix("api ") for line in log.splitlines() if line.startswith("api "))
        compare = [sys.executable, COMPAT / "pinned.py", COMPAT / "godot_api.expected"]
        compare += ["--add"] if "DEADEYE_PIN" in os.environ else []
        result = subprocess.run(compare, input=listing, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stderr)
