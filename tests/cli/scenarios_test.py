"""The scenario keys for materials, flights, moving walls and control."""

import math
import resource
import tempfile
import unittest
from pathlib import Path

from commands_test import DEADEYE, ROOT, rows, run

PLANK = '[[wall]]\nmin = [5, -1, -1]\nmax = [5.25, 1, 1]\nmaterial = "wood"\n'
FAR_WALL = "[[wall]]\npoint = [50, 0, 0]\nnormal = [-1, 0, 0]\n"
GUN = "[[gun]]\naim = [1, 0, 0]\nammo = 1\n"


def play(tables, rate=60, top=""):
    events = rows("run", "-", "--all-events", text=f"tick_rate = {rate}\nduration = 4\n{top}\n{tables}")
    return [event for event in events if event["event"] != "dry_fire"]


def story(events):
    return " ".join(event["event"] for event in events)


class Scenarios(unittest.TestCase):
    def test_penetration_and_thrust_give_the_analytic_answer(self):
        for rate in (20, 60, 144):
            events = play(f'{PLANK}{FAR_WALL}[[material]]\nname = "wood"\nresistance = 3\n{GUN}speed = 100\npenetration = 1', rate)
            self.assertEqual(story(events), "fire enter exit wall")
            self.assertEqual([float(event["x"]) for event in events], [0, 5, 5.25, 50])
            self.assertAlmostEqual(float(events[3]["t"]), 0.05 + 44.75 / 50)
            events = play(f"{FAR_WALL}{GUN}speed = 10\nthrust = 40\nmax_speed = 50", rate)
            self.assertAlmostEqual(float(events[1]["t"]), 1 + 20 / 50)

    def test_a_material_decides(self):
        for keys, expected in {
            "": "wall",
            "resistance = 5": "wall",
            "sticks = true": "stick",
            "one_way = [1, 0, 0]": "",
            "one_way = [-1, 0, 0]": "wall",
            'reaction = "bounce"': "bounce",
        }.items():
            events = play(f'{PLANK}[[material]]\nname = "wood"\n{keys}\n{GUN}speed = 9\npenetration = 1')
            self.assertEqual(story(events[1:]), expected, keys)

    def test_a_level_s_materials_are_described_by_name(self):
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "pane.obj").write_text("v 5 -1 -1\nv 5 1 -1\nv 5 0 1\nusemtl glass\nf 1 2 3\n")
            level = f'[[level]]\nfile = "{folder}/pane.obj"\n[[material]]\nname = "glass"\nresistance = 1\nsheet_thickness = 0.75\n'
            events = play(f"{level}{FAR_WALL}{GUN}speed = 100\npenetration = 1")
        self.assertEqual([event["material"] for event in events], ["", "glass", "glass", ""])
        self.assertAlmostEqual(float(events[3]["t"]), 0.05 + 45 / 50)

    def test_one_level_is_placed_at_two_scales(self):
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "pane.obj").write_text("v 8 -1 -1\nv 8 1 -1\nv 8 0 1\nf 1 2 3\n")
            levels = "".join(f'[[level]]\nfile = "{folder}/pane.obj"\nscale = {scale}\n' for scale in (1, 0.25, 3))
            events = play(f'{levels}[[material]]\nname = ""\nresistance = 1\n{GUN}speed = 100\npenetration = 1')
        self.assertEqual([float(event["x"]) for event in events if event["event"] == "enter"], [2, 8, 24])

    def test_a_rig_on_patrol_turns_about_and_walks_back(self):
        # Its nose is a metre ahead of it, and it goes 3 m each way.
        rig = "[[rig]]\nposition = [10, 0, 0]\nvelocity = [2, 0, 0]\npatrol = 1.5\n[[rig.part]]\nposition = [1, 0, 0]\nradius = 0.5\n"
        for time, nose in {0.51: 12.02, 2.01: 10.98, 3.26: 11.52}.items():
            hit = play(f"{rig}{GUN}speed = inf\ntrigger = [[{time}, 4]]")[1]
            self.assertAlmostEqual(float(hit["x"]), nose - 0.5, places=5)

    def test_a_blast_gives_each_target_s_distance_and_cover(self):
        places = ("[1, 3, 0]", "[7, 0, 0]", "[0, -9, 0]")  # In the open, behind the plank, and out of reach.
        targets = "".join(f"[[target]]\nposition = {place}\nradius = 0.5\n" for place in places)
        for speed in ("inf", "100"):
            events = play(f"{PLANK}{targets}{GUN}speed = {speed}\nblast_radius = 6")
            self.assertEqual(story(events), "fire wall splash splash")
            self.assertEqual((events[1]["distance"], events[1]["cover"]), ("", ""))
            for event, (target, distance, cover) in zip(events[2:], (("2", 1.5, 1), ("1", 4.5, 0))):
                self.assertEqual((event["target"], float(event["cover"])), (target, cover))
                self.assertAlmostEqual(float(event["distance"]), distance)

    def test_a_blast_meets_a_runner_where_it_is_at_that_moment(self):
        runner = "[[target]]\nposition = [5, 2, 0]\nvelocity = [0, 4, 0]\nradius = 0.5\n"
        splash = play(f"{runner}{GUN}speed = 10\nlifetime = 0.5\nblast_radius = 9", rate=7)[2]
        self.assertAlmostEqual(float(splash["distance"]), 3.5)

    def test_a_shot_curves_and_is_changed_in_flight(self):
        end = play(f"{GUN}speed = {math.pi}\ncurve = 90\nlifetime = 2")[1]
        self.assertLess(math.dist((float(end["x"]), float(end["y"])), (0, 4)), 1e-6)
        parry = "[[gun.change]]\nafter = 0.5\nvelocity = [-20, 0, 0]\nowner = 2\n"
        hit = play(f"[[target]]\nposition = [0, 0, 0]\nradius = 1\n{GUN}speed = 10\nowner = 1\n{parry}")[1]
        self.assertEqual((hit["event"], hit["target"]), ("hit", "1"))
        self.assertAlmostEqual(float(hit["t"]), 0.7)

    def test_a_gun_changes_its_rate_and_cancels_a_reload(self):
        gun = "[[gun]]\naim = [1, 0, 0]\nspeed = 1\ninterval = 0.5\nmagazine = 4\nreload_time = 1\n"
        events = play(f"{gun}intervals = [[0.6, 0.25]]\ncancel_reload_at = [1.5]")
        self.assertEqual(story(events), "fire fire fire fire reload_started reload_cancelled")
        self.assertEqual([float(event["t"]) for event in events], [0, 0.5, 0.75, 1, 1, 1.5])

    def test_a_grenade_rides_a_lift_and_falls_when_that_is_removed(self):
        lift = "[[wall]]\nmin = [-9, -9, -2]\nmax = [9, 9, -1]\nvelocity = [0, 0, 2]\nmove_at = 2\nremove_at = 3\n"
        end = play(f"{lift}{GUN}speed = 1\nrestitution = 0.2\nfriction = 1\nlifetime = 3.5", top="gravity = [0, 0, -10]")[-1]
        self.assertAlmostEqual(float(end["z"]), -1 + 2 + 2 * 0.5 - 5 * 0.25)

    def test_the_range_has_every_event_and_is_the_same_after_a_save(self):
        text = (ROOT / "scenarios/range.toml").read_text()
        events = rows("run", "-", "--all-events", text=text)
        self.assertLessEqual({"enter", "exit", "wall", "bounce", "hit", "stick", "rest", "proximity"}, set(story(events).split()))
        self.assertEqual(rows("run", "-", "--all-events", text="save_at = [0.02, 0.7, 2.9]\n" + text), events)

    def test_slips_are_named(self):
        def limit_memory():
            # The sanitizer reserves terabytes.
            if "asan" not in str(DEADEYE):
                resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))

        cloud = "[[cloud]]\ncount = 9000000\nmin = [0, 0, 0]\nmax = [1, 1, 1]\n"
        wood = '[[material]]\nname = "wood"\n'
        for tables, cause in {
            cloud * 2: "at most 10000000",
            PLANK + wood * 2: "the same name",
            PLANK + wood + "resistance = -1": "'resistance'",
            wood: "warning: ",
            PLANK + PLANK.replace("wood", "Wood") + wood: "case counts",
            f"{GUN}speed = 1\nspeed_curve = [[1, 1], [0, 2]]": "rising times",
            f"{GUN}speed = 1\nguidance = 'smart'": "pursuit, lead",
        }.items():
            self.assertIn(cause, run("run", "-", text=f"tick_rate = 60\nduration = 1\n{tables}", preexec_fn=limit_memory).stderr)


if __name__ == "__main__":
    unittest.main()
