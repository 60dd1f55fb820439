"""The deadeye program, as a user runs it."""

import csv
import io
import json
import math
import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
import unittest
import xml.etree.ElementTree as xml
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMPAT = ROOT / "tests/compat"
DEADEYE = Path(os.environ.get("DEADEYE_BUILD", ROOT / "build")) / "deadeye"
ENDLESS = ["spread", "--aim", "1,0,0", "--half-angle", "1", "--shots", "900000000"]


def run(*arguments, text="", **options):
    return subprocess.run([DEADEYE, *arguments], input=text, capture_output=True, text=True, cwd=COMPAT, **options)


def rows(*arguments, text=""):
    return list(csv.DictReader(io.StringIO(run(*arguments, text=text, check=True).stdout)))


def transcript(name):
    lines = (COMPAT / f"{name}.txt").read_text().splitlines()
    return "".join(f"$ deadeye {line}\n{run(*line.split(), check=True).stdout}" for line in lines)


class Commands(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_released_invocations_print_what_they_did(self):
        for name in "commands", "commands_1_1":
            with self.subTest(name):
                self.assertEqual(transcript(name), (COMPAT / f"{name}.expected").read_text())

    def test_aim_gives_known_answers_on_every_code_path(self):
        shots = rows("aim", "shots.csv")
        self.assertEqual([s["status"] for s in shots], ["hit", "unreachable", "hit", "hit", "hit"])
        self.assertAlmostEqual(float(shots[0]["time"]), 1.51916, 5)
        self.assertAlmostEqual(float(shots[2]["time"]), 2.09657, 5)
        many = "target_x,target_y,speed,gravity_y\n" + "".join(f"{i},3,40,-9.8\n" for i in range(1, 3000))
        self.assertEqual(rows("aim", "-", text=many), rows("aim", "-", "--simd", "scalar", text=many))
        self.assertAlmostEqual(float(rows("aim", "lobs.csv")[3]["speed"]), math.sqrt(30 * 9.81), 9)

    def test_path_wraps_angles_and_measures_length(self):
        turn = "t,x,y,rz,wz\n0,0,0,350,0\n1,3,4,10,0\n"
        self.assertAlmostEqual(float(rows("path", "-", "--at", "0.5", text=turn)[0]["rz"]) % 360, 0)
        self.assertAlmostEqual(float(rows("path", "-", "--length", text=turn)[0]["length"]), 5)

    def test_replay_leads_a_steady_runner_and_misses_without_a_lead(self):
        runner = "t,x,y\n" + "".join(f"{i / 20},{i / 2},0\n" for i in range(200))
        result = json.loads(run("replay", "-", "--json", "--half-angle", "0", text=runner).stdout)
        rates = {s["name"]: s["hits"] / s["shots"] for s in result["strategies"]}
        self.assertLess(rates["direct"], 0.1)
        self.assertGreater(rates["lead"], 0.85)

    def test_replay_with_rewinding_hits_what_was_shown_and_changes_no_other_way(self):
        match = subprocess.check_output([sys.executable, ROOT / "scripts/sample_match.py", "10"], text=True)
        hitscan = ("--json", "--speed", "1e7", "--latency", "0.45", "--half-angle", "0")
        plain = json.loads(run("replay", "-", *hitscan, text=match).stdout)["strategies"]
        *others, rewound = json.loads(run("replay", "-", *hitscan, "--rewind", text=match).stdout)["strategies"]
        self.assertEqual(others, plain)
        self.assertEqual(rewound["name"], "rewound")
        self.assertGreater(rewound["hits"], 0.98 * rewound["shots"])
        self.assertLess(max(way["hits"] / way["shots"] for way in others), 0.6)

    def test_replay_over_the_wire_counts_bytes_and_tracks_as_well(self):
        match = subprocess.check_output([sys.executable, ROOT / "scripts/sample_match.py", "20"], text=True)

        def replay(*options):
            return json.loads(run("replay", "-", "--json", *options, text=match).stdout)

        def error(result):
            return next(s["tracking_rms"] for s in result["strategies"] if s["name"] == "lead")

        plain, wired = replay(), replay("--wire")
        coarse = replay("--wire", "--position-step", "50", "--velocity-step", "50")
        self.assertNotIn("bytes_per_entity", plain)
        self.assertLess(coarse["bytes_per_entity"], wired["bytes_per_entity"])
        self.assertLess(wired["bytes_per_entity"], 10)
        self.assertAlmostEqual(error(wired) / error(plain), 1, delta=0.1)
        self.assertGreater(error(coarse), 2 * error(wired))
        self.assertEqual(run("replay", "-", "--angle-step", "1", text=match).returncode, 2)
        self.assertIn("--position-step", run("replay", "-", "--wire", "--position-step", "1e-12", text=match).stderr)

    def test_a_quake_player_takes_at_most_nine_bytes(self):
        match = ROOT.parent / "shared/data/matches/quake_dm2.csv"
        if not match.exists():
            self.skipTest("the matches are not beside this checkout")
        first_minute = "".join(match.read_text().splitlines(keepends=True)[:15000])
        steps = "--position-step", "0.125", "--velocity-step", "2", "--angle-step", "0.088"
        result = json.loads(run("replay", "-", "--json", "--wire", *steps, text=first_minute).stdout)
        self.assertLessEqual(result["bytes_per_entity"], 9)

    def test_learning_recovers_from_a_wild_first_fit_to_players_who_start_at_rest(self):
        match = subprocess.check_output([sys.executable, ROOT / "scripts/sample_match.py", "30"], text=True)
        result = json.loads(run("replay", "-", "--json", text=match).stdout)
        errors = {s["name"]: s["tracking_rms"] for s in result["strategies"]}
        self.assertLess(errors["expected"], 0.9 * errors["lead"])

    def test_run_fires_on_time_at_any_tick_rate(self):
        for rate in 20, 60, 144:
            scene = f"tick_rate = {rate}\nduration = 7.0\n[[target]]\nposition = [3, 0, 0]\nradius = 0.25\n"
            events = rows("run", "-", text=scene + "[[gun]]\naim = [1, 0, 0]\nspeed = 400\ninterval = 0.07\n")
            self.assertEqual([e["event"] for e in events], ["fire", "hit"] * 100)
            self.assertAlmostEqual(float(events[-1]["t"]), 6.93 + 0.006875, 12)

    def test_bad_input_names_its_cause_and_leaves_the_output_file(self):
        kept = self.folder / "kept.csv"
        kept.write_text("old")
        for arguments, text, status, message in [
            ("aim -", "target_x,target_y,speed,drag\n1,1,1,0\n1,1,1,-1\n", 1, "line 3, column drag"),
            ("aim -", "target_x,target_y,speed,engine\n1,1,1,frostbite\n", 1, "'frostbite' is not a preset"),
            ("aim -", "target_x,target_y,speed,tick_rate\n1,1,1,0\n", 1, "column tick_rate"),
            ("aim missing.csv", "", 1, "cannot open missing.csv"),
            ("run -", "tick_rate = 60\nduration = 1\n[[gun]]\nsped = 1\n", 1, "line 4, 'sped': unknown key; did you mean 'speed'"),
            ("track -", "arrival,t,x,y\n0,500,0,0\n1,501,0,0\n", 1, "--estimate-clock"),
            ("path waypoints.csv --rate 1e12", "", 2, "10^9 rows"),
            ("spread --aim 0,0,0 --half-angle 1", "", 2, "--aim"),
            ("spread --aim 1,0,0 --half-angle 1 --shots -1", "", 2, "--shots"),
            ("replay recording.csv --loss 5", "", 2, "--loss"),
        ]:
            result = run(*arguments.split(), "-o", kept, text=text)
            self.assertEqual(result.returncode, status, arguments)
            self.assertIn(message, result.stderr)
            self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["old"])

    def test_every_command_has_help_with_an_example(self):
        for command in "aim spread path replay track run selfcheck".split():
            self.assertIn("Example:", run(command, "--help", check=True).stdout)
        self.assertIn("(scalar)", run("--version", "--simd", "scalar").stdout)

    def test_text_from_a_file_stays_text(self):
        name = '=<script>alert("x")</script>'
        cell = '"' + name.replace('"', '""') + '"'
        run("replay", "-", "--report", self.folder / "r.html", text=f"t,id,x,y\n0,{cell},0,0\n1,{cell},1,0\n", check=True)
        self.assertNotIn("<script", (self.folder / "r.html").read_text())
        self.assertEqual(rows("track", "-", text=f"arrival,t,id,x,y\n0,0,{cell},0,0\n")[0]["id"], "'" + name)

    def test_plots_are_well_formed(self):
        for arguments in ["aim", "lobs.csv"], ["run", "../../scenarios/grenades.toml"], ["run", "../../scenarios/spiral.toml"]:
            run(*arguments, "--plot", self.folder / "p.svg", check=True)
            self.assertGreater(len(xml.parse(self.folder / "p.svg").findall(".//{*}path")), 20)
            self.assertNotIn("nan", (self.folder / "p.svg").read_text())

    def test_a_closed_pipe_ends_it_quietly(self):
        with subprocess.Popen([DEADEYE, *ENDLESS], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            process.stdout.close()
            self.assertEqual((process.stderr.read(), process.wait()), (b"", 0))

    def test_a_full_disk_or_an_interrupt_leaves_no_file(self):
        limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))  # noqa: E731
        result = run(*ENDLESS, "-o", self.folder / "out.csv", preexec_fn=limit)
        self.assertEqual(result.returncode, 1)
        self.assertIn("cannot write", result.stderr)
        heed = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
        with subprocess.Popen([DEADEYE, *ENDLESS, "-o", self.folder / "out.csv"], preexec_fn=heed) as process:
            while process.poll() is None and not any(self.folder.iterdir()):
                time.sleep(0.01)
            process.send_signal(signal.SIGINT)
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_real_recordings_replay_without_options(self):
        data = ROOT.parent / "shared/data"
        if not data.exists() or "asan" in str(DEADEYE):
            self.skipTest("needs the real recordings, and a release build")
        for path in [*data.glob("recordings/*.csv"), *data.glob("originals/*.txt")]:
            hits = {s["name"]: s["hits"] for s in json.loads(run("replay", path, "--json", check=True).stdout)["strategies"]}
            self.assertGreater(hits["likeliest"], hits["direct"], path)


if __name__ == "__main__":
    unittest.main()
