"""What `track` and `replay` give the learner: a level, view angles and a saved model."""

import json
import math
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

from commands_test import DEADEYE, rows, run

WALL = "v 5 -90 -9\nv 5 90 -9\nv 5 90 9\nv 5 -90 9\nf 1 2 3 4\n"
RUNNER = "arrival,t,id,x,y,z,vx,vy,vz\n" + "".join(f"{i / 20},{i / 20},a,{i / 4},0,0,5,0,0\n" for i in range(19))
AHEAD = ("--method", "expected", "--ahead", "0.5", "--rate", "20")


def wanderer(seconds, seed=1):
    """Rows of t, x, y, vx, vy and yaw. It walks the way that it was looking 0.3 s before."""
    chance, yaws, x, y = random.Random(seed), [0.0] * 7, 0.0, 0.0
    for i in range(seconds * 20):
        yaws.append(chance.uniform(-180, 180) if chance.random() < 0.08 else yaws[-1])
        vx, vy = 5 * math.cos(math.radians(yaws[-7])), 5 * math.sin(math.radians(yaws[-7]))
        x, y = x + vx / 20, y + vy / 20
        yield i / 20, x, y, vx, vy, yaws[-1]


def packets(path, header="arrival,t,x,y,vx,vy,yaw"):
    return header + "\n" + "".join(",".join(map(str, (row[0], *row))) + "\n" for row in path)


def error(path, *options, header="arrival,t,x,y,vx,vy,yaw", start=0):
    shown = rows("track", "-", *AHEAD, *options, text=packets(path, header))
    return sum(math.dist((float(row["x"]), float(row["y"])), truth[1:3]) for row, truth in list(zip(shown, path[10:]))[start:])


class Learning(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.model, self.wall = self.folder / "model", self.folder / "wall.obj"
        self.wall.write_text(WALL)

    def expect_fault(self, status, cause, *options, text=RUNNER):
        result = run("track", "-", *options, text=text)
        self.assertEqual(result.returncode, status)
        self.assertIn(cause, result.stderr)

    def test_a_level_stops_predictions_and_leaves_the_delayed_view_alone(self):
        def farthest(*options):
            return max(float(row["x"]) for row in rows("track", "-", *options, text=RUNNER))

        self.assertGreater(farthest(*AHEAD), 6.5)
        self.assertTrue(4.9 < farthest(*AHEAD, "--level", self.wall) < 5)
        self.assertEqual(farthest("--level", self.wall), farthest())

    def test_yaw_is_used_with_any_axis_up(self):
        path = list(wanderer(40))
        blind = error(path, header="arrival,t,x,y,vx,vy,unknown", start=400)
        self.assertLess(error(path, start=400), 0.75 * blind)
        flat = rows("track", "-", *AHEAD, text=packets(path[:200]))
        turned = packets([(*row, 0, 0) for row in path[:200]], "arrival,t,z,x,vz,vx,yaw,y,vy")
        upright = rows("track", "-", *AHEAD, "--up", "y", text=turned)
        self.assertAlmostEqual(float(upright[-1]["z"]), float(flat[-1]["x"]), delta=0.05)

    def test_an_empty_or_bad_yaw_is_the_last_one(self):
        path = list(wanderer(5))
        sparse = [(*row[:5], "" if i and row[5] == path[i - 1][5] else row[5]) for i, row in enumerate(path)]
        self.assertEqual(error(sparse), error(path))
        for cell in "north", "nan":
            spoilt = [(*row[:5], cell if row[5] == "" else row[5]) for row in sparse]
            self.assertEqual(error(spoilt), error(path))
            self.assertEqual(run("track", "-", *AHEAD, text=packets(spoilt)).stderr.count("yaw or pitch is not a number"), 1)

    def test_a_saved_model_starts_the_next_run_warm(self):
        run("track", "-", "--save-model", self.model, text=packets(wanderer(30)), check=True)
        path = list(wanderer(6, seed=2))
        self.assertLess(error(path, "--load-model", self.model), 0.75 * error(path))

    def test_a_bad_model_is_named_with_its_fault(self):
        run("track", "-", "--save-model", self.model, text=RUNNER, check=True)
        good = self.model.read_bytes()
        self.expect_fault(1, "check --up", "--load-model", self.model, "--up", "y")
        for content, cause in [(good[:-9], "cut short"), (b"", "cut short"), (WALL.encode(), "not a model"),
                               (good[:99] + bytes([good[99] ^ 1]) + good[100:], "has changed"),
                               (good[:4] + b"\x7f" + good[5:], "does not know")]:
            self.model.write_bytes(content)
            self.expect_fault(1, cause, "--load-model", self.model)
        self.expect_fault(1, "cannot open", "--load-model", self.folder / "absent")

    def test_no_input_is_overwritten_and_a_failed_run_leaves_nothing(self):
        self.expect_fault(1, "column x", "--save-model", self.model, text=RUNNER + "1,1,a,far,0,0,0,0,0\n")
        self.assertEqual(list(self.folder.iterdir()), [self.wall])
        run("track", "-", "--save-model", self.model, text=RUNNER, check=True)
        before = self.model.read_bytes()
        self.expect_fault(2, "is an input", "--load-model", self.model, "--save-model", self.model)
        self.expect_fault(2, "is an input", "--load-model", self.model, "-o", self.model)
        self.expect_fault(2, "is an input", "--level", self.wall, "--save-model", self.wall)
        self.expect_fault(2, "two outputs", "--save-model", self.model, "-o", self.model)
        self.expect_fault(2, "--model learned", "--save-model", self.model, "--model", "linear")
        self.expect_fault(2, "standard input", "--load-model", "-")
        self.assertEqual((self.model.read_bytes(), self.wall.read_text()), (before, WALL))

    def test_a_failed_run_leaves_an_older_model_as_it_was(self):
        self.model.write_bytes(b"older")
        self.expect_fault(1, "column x", "--save-model", self.model, text=RUNNER + "1,1,a,far,0,0,0,0,0\n")
        self.expect_fault(1, "not a model", "--save-model", self.model, "--load-model", self.wall)
        with open("/dev/full", "w") as full:
            result = subprocess.run([DEADEYE, "track", "-", "--save-model", self.model], input=RUNNER, text=True, stdout=full,
                                    stderr=subprocess.PIPE)
        self.assertEqual(result.returncode, 1)
        self.assertEqual(self.model.read_bytes(), b"older")
        self.assertEqual(sorted(self.folder.iterdir()), [self.model, self.wall])

    def test_the_rows_and_the_model_can_both_go_to_files(self):
        shown = self.folder / "rows.csv"
        run("track", "-", "--save-model", self.model, "-o", shown, text=RUNNER, check=True)
        self.assertEqual(shown.read_text(), run("track", "-", text=RUNNER).stdout)
        self.assertEqual(self.model.read_bytes()[:4], b"DEYM")

    def test_a_model_is_saved_even_if_the_rows_are_not_wanted(self):
        run("track", "-", "--save-model", self.model, "-o", "/dev/null", text=RUNNER, check=True)
        run("track", "-", "--load-model", self.model, text=RUNNER, check=True)

    def test_replay_tells_the_learner_of_the_walls(self):
        # It runs into the wall and stops, too soon for anything to have been learned.
        recording = "t,x,y\n" + "".join(f"{i / 20},{min(i / 2 - 1, 4.99)},0\n" for i in range(24))

        def tracking_error(*options):
            result = run("replay", "-", "--json", "--turret", "0,-9,0", "--latency", "0.3", *options, text=recording)
            return {s["name"]: s["tracking_rms"] for s in json.loads(result.stdout)["strategies"]}["expected"]

        self.assertLess(tracking_error("--level", self.wall), 0.8 * tracking_error())


if __name__ == "__main__":
    unittest.main()
