"""Follows the tutorial, and checks what it says will happen."""

import json
import re
import unittest

import engine
import tutorial


class Tutorial(unittest.TestCase):
    def play(self, folder, *wall_height):
        log = engine.run(folder, "--script", tutorial.DRIVERS / "tutorial_run.gd", "--", *wall_height)
        self.assertEqual(engine.complaints(log), [], log)
        return json.loads(re.search(r"^result (.*)", log, re.M)[1])

    def test_the_turret_hits(self):
        result = self.play(tutorial.project(3))
        # Of 100 shots, 8 are in the air at each of the target's two turns, and at the end.
        self.assertGreaterEqual(result["hits"], 76)
        self.assertLess(max(result["pitches"]), 45)

    def test_it_lobs_over_a_wall_and_holds_its_fire_at_a_higher_one(self):
        folder = tutorial.project(4)
        result = self.play(folder)
        # The high arc takes 2.3 seconds, so 12 are in the air at those times.
        self.assertGreaterEqual(result["hits"], 64)
        self.assertGreater(min(result["pitches"]), 45)
        self.assertEqual(self.play(folder, 10), {"pitches": [], "hits": 0, "blocker": "Wall"})

    def test_its_pictures_are_there_and_small(self):
        for name in re.findall(r"\]\((images/.*?)\)", tutorial.PAGE.read_text()):
            self.assertLess((tutorial.PAGE.parent / name).stat().st_size, 150_000, name)
