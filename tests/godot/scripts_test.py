"""Runs each GDScript test file of the test project in a process of its own."""

import unittest

import engine

SOURCE = "tests/godot/project"
BACK_ENDS = {"godot_physics": "GodotPhysics3D", "jolt": "Jolt Physics"}


class Scripts(unittest.TestCase):
    def run_script(self, name, back_end):
        folder = engine.project(SOURCE, f'[physics]\n3d/physics_engine="{BACK_ENDS[back_end]}"\n')
        log = engine.run(folder, "--script", "support/main.gd", "--", name)
        # A test says which warnings it expects, so only what comes after the last one is looked at here.
        _, ended, at_exit = log.partition("all tests passed")
        self.assertTrue(ended, log)
        self.assertEqual(engine.complaints(at_exit), [])


for script in sorted((engine.ROOT / SOURCE).glob("*_test.gd")):
    for back_end in BACK_ENDS if "Runs on both back ends" in script.read_text() else ["godot_physics"]:
        setattr(Scripts, f"test_{script.stem}_{back_end}", lambda self, n=script.name, b=back_end: self.run_script(n, b))
