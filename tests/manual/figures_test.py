"""The manual's diagrams are what the library gives today."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("DEADEYE_BUILD", ROOT / "build"))


class Figures(unittest.TestCase):
    def test_they_are_fresh(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        subprocess.run([BUILD / "examples/figures", folder], check=True)
        drawn = {path.name: path.read_text() for path in folder.iterdir()}
        self.assertTrue(drawn)
        stale = [name for name, text in drawn.items() if (ROOT / "docs/images" / name).read_text() != text]
        self.assertEqual(stale, [], "Run `build/examples/figures docs/images`, and look at the result.")


if __name__ == "__main__":
    unittest.main()
