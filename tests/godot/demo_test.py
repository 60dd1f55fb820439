"""Plays the demo project, from its sources and from an exported pack."""

import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import engine

SOURCE = "bindings/godot/demo"
DRIVERS = engine.ROOT / "tests/godot/drivers"
TOUR = ["--verbose", "--quit-after", "4000", "--script", str(DRIVERS / "demo_tour.gd")]


class Demo(unittest.TestCase):
    def assert_clean(self, log, last_words):
        self.assertEqual([line for line in engine.complaints(log) if "V-Sync" not in line], [])
        self.assertIn(last_words, log)

    def test_each_demo_plays_from_the_menu(self):
        self.assert_clean(engine.run(engine.project(SOURCE), *TOUR), "tour ended")

    def test_an_exported_pack_plays(self):
        folder = engine.project(SOURCE)
        with tempfile.TemporaryDirectory() as game:
            with engine.EDITOR:
                self.assert_clean(engine.run(folder, "--export-pack", "Linux", Path(game, "demo.pck")), "savepack")
            # An export puts the library beside the executable. That is the shared engine here, so it keeps its own path.
            shutil.copytree(folder / "addons/deadeye/bin", Path(game, "addons/deadeye/bin"))
            line = [engine.GODOT, *engine.HEADLESS, "--main-pack", "demo.pck", *TOUR]
            done = subprocess.run(line, cwd=game, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=180,
                                  env=engine.environment())
        self.assert_clean(done.stdout, "tour ended")
        self.assertEqual(done.returncode, 0)

    def test_bullets_are_drawn_the_right_way_round_wherever_the_camera_goes(self):
        log = engine.run(engine.project(SOURCE), "--quit-after", 100, "--script", DRIVERS / "bullet_looks.gd", on_a_screen=True)
        self.assert_clean(log, "looks checked")
