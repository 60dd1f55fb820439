"""Input that is past a limit is refused with that limit, and not by running out of memory."""

import json
import os
import resource
import tempfile
import unittest
from pathlib import Path

from commands_test import DEADEYE, run
from levels_test import RAY, WALL, gltf

CLOUD = "[[cloud]]\ncount = {}\nmin = [0, 0, 0]\nmax = [1, 1, 1]\n"
GUN = "[[gun]]\naim = [1, 0, 0]\nspeed = 1\n"


def limit_memory() -> None:
    # The sanitizer reserves terabytes.
    if "asan" not in str(DEADEYE):
        resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))


class Limits(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def assert_refused(self, limit: str, arguments: str, text: str = "") -> None:
        with self.subTest(limit):
            result = run(*arguments.split(), text=text, preexec_fn=limit_memory)
            self.assertIn(result.returncode, (1, 2), result.stderr)
            self.assertIn(limit, result.stderr)

    def test_tables(self) -> None:
        self.assert_refused("1,000 ids", "replay -", "t,id,x,y\n" + "".join(f"0,{i},0,0\n" for i in range(1001)))
        self.assert_refused("a day", "replay -", "t,x,y\n0,0,0\n86401,0,0\n")
        self.assert_refused("10^12", "replay -", "t,x,y\n0,0,0\n1,2e12,0\n")
        self.assert_refused("100,000 ids", "track -", "arrival,t,id,x,y\n" + "".join(f"0,0,{i},0,0\n" for i in range(100_001)))
        for command in "aim", "path --length", "replay", "track", "run":
            self.assert_refused("1 MiB", f"{command} /dev/zero")

    def test_rows_printed(self) -> None:
        self.assert_refused("10^9 rows", "track - --rate 1e6", "arrival,t,x,y\n0,0,0,0\n2000,2000,0,0\n")
        self.assert_refused("10^9 rows", "path - --rate 2e9", "t,x,y\n0,0,0\n1,0,0\n")
        self.assert_refused("10^9 rows", "spread --aim 1,0 --half-angle 1 --shots 1001 --pellets 1000000")

    def test_levels(self) -> None:
        def assert_level_refused(limit: str, name: str, text: str, size: int | None = None) -> None:
            level = self.folder / name
            level.write_text(text)
            if size:
                os.truncate(level, size)
            result = run("cast", level, "-", text=RAY, preexec_fn=limit_memory)
            self.assertEqual(result.returncode, 1)
            self.assertIn(limit, result.stderr)

        assert_level_refused("65,535 materials", "a.obj", WALL + "".join(f"usemtl m{i}\nf 1 2 3\n" for i in range(65_535)))
        assert_level_refused("1 GiB", "a.glb", "glTF", size=2**30 + 1)
        forest = gltf({})
        forest["accessors"][0]["count"] = 3 * 2**20
        forest["nodes"] = [{"mesh": 0}] * 33
        assert_level_refused("33,554,432 triangles", "a.gltf", json.dumps(forest))

    def test_scenarios(self) -> None:
        top = "tick_rate = 60\nduration = 1\n"
        self.assert_refused("at most 10000000", "run -", top + CLOUD.format(10**10))
        self.assert_refused("at most 1000000,", "run -", top + 2 * (CLOUD.format(600_000).replace("cloud", "crowd") + "radius = 1\n"))
        self.assert_refused("max_projectiles", "run -", top + "max_projectiles = 5\n" + CLOUD.format(9_000_000))
        self.assert_refused("over 5 projectiles", "run -", top + "max_projectiles = 5\n" + GUN)
        self.assert_refused("10^9 pellets or ticks", "run -", "tick_rate = 60\nduration = 1e9\n" + CLOUD.format(9_000_000))
        self.assert_refused("10^9 pellets", "run -", top + GUN + "interval = 1e-6\npellets = 2000\n" + CLOUD.format(9_000_000))


if __name__ == "__main__":
    unittest.main()
