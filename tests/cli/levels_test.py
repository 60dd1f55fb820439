"""Level files, and the commands that take them."""

import base64
import csv
import io
import json
import math
import os
import struct
import tempfile
import unittest
from pathlib import Path

from commands_test import ROOT, rows, run

WALL = "v 5 -1 -1\nv 5 1 -1\nv 5 1 1\nv 5 -1 1\nusemtl oak\nf 1 2 3 4\n"
RAY = "from_x,from_y,from_z,to_x,to_y,to_z\n0,0,0,10,0,0\n"
HIT = "status,fraction,x,y,z,normal_x,normal_y,normal_z,material\nhit,0.5,5,0,0,-1,0,0,oak\n"
CORNERS = struct.pack("<9f", 0, -1, -1, 0, 1, -1, 0, 0, 1)


def gltf(buffer):
    """One triangle, which its nodes put at x = 5, and a mirrored copy at x = -3."""
    return {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0, 2]}],
        "nodes": [
            {"translation": [1, 0, 0], "scale": [2, 2, 2], "rotation": [0, 0, 0.5**0.5, 0.5**0.5], "children": [1]},
            {"translation": [0, -2, 0], "rotation": [0, 0, -(0.5**0.5), 0.5**0.5], "mesh": 0},
            {"translation": [-3, 0, 0], "scale": [-1, 1, 1], "mesh": 0},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"name": "oak"}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, -1, -1], "max": [0, 1, 1]}],
        "bufferViews": [{"buffer": 0, "byteLength": len(CORNERS)}],
        "buffers": [{"byteLength": len(CORNERS), **buffer}],
    }


def glb():
    text = json.dumps(gltf({})).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(CORNERS), b"BIN") + CORNERS
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


class Levels(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def assert_refused(self, result, *words, status=1):
        self.assertEqual(result.returncode, status, result.stderr)
        for word in words:
            self.assertIn(word, result.stderr)

    def aim_in_yard(self, columns, *values):
        """A screen at x = 5 hides x = 10 from the origin, and there is a wall along y = 4."""
        level = self.write("yard.obj", WALL + "v -9 4 -9\nv 19 4 -9\nv 19 4 9\nv -9 4 9\nf 5 6 7 8\n")
        text = f"target_x,target_y,speed,{columns}\n" + "".join(f"{row}\n" for row in values)
        return run("aim", "-", "--level", level, "--plot", self.folder / "arcs.svg", text=text)

    def test_aim_refuses_what_the_level_blocks_and_banks_round_it(self):
        result = self.aim_in_yard(
            "bounces,restitution,radius,max_yaw,min_yaw",
            *("10,3,20,,,,,", "10,3,20,,,0.6,,", "10,0,20,0,,,,", "10,0,20,1,1,,,", "10,0,20,1,0.5,0.5,,", "10,0,20,1,1,,30,-30"),
        )
        shots = list(csv.DictReader(io.StringIO(result.stdout)))
        self.assertEqual([shot["status"] for shot in shots], ["hit", "unreachable", "unreachable", "hit", "hit", "unreachable"])
        self.assertEqual([shot["bounces"] for shot in shots], ["0", "0", "0", "1", "1", "0"])
        self.assertEqual(shots[2]["reason"], "blocked")
        # It goes 4 out and 4 back. At half the restitution, 3.5 out and then as if 7 back.
        for shot, sideways in ((shots[3], 8), (shots[4], 10.5)):
            self.assertAlmostEqual(float(shot["dir_y"]) / float(shot["dir_x"]), sideways / 10, places=3)
            self.assertAlmostEqual(float(shot["time"]), math.hypot(10, sideways) / 20, places=3)

    def test_aim_takes_a_turret_with_y_up_and_names_what_one_lacks(self):
        def status(columns, cells):
            return run("aim", "-", text=f"target_x,target_y,target_z,speed,{columns}\n9,0,9,20,{cells}\n")

        self.assertIn("outside_pitch_limits", status("max_pitch", "10").stdout)
        self.assertIn("\nhit,", status("max_pitch,turret_up_x,turret_up_y", "10,0,1").stdout)
        self.assert_refused(status("min_yaw", "-10"), "both min_yaw and max_yaw")
        self.assert_refused(status("yaw_rate", "10"), "turret_dir_x", "points in now")

    def test_aim_touches_a_target_that_lies_on_a_wall(self):
        (shot,) = csv.DictReader(io.StringIO(self.aim_in_yard("radius", "3,4,20,0.5").stdout))
        self.assertEqual((shot["status"], shot["bounces"]), ("hit", "0"))
        self.assertAlmostEqual(float(shot["hit_y"]), 3.5)

    def test_aim_names_the_column_of_a_bad_bounce(self):
        self.assert_refused(self.aim_in_yard("bounces", "10,0,20,-1"), "bounces", "line 2")
        self.assert_refused(self.aim_in_yard("restitution", "10,0,20,1.5"), "restitution", "line 2")
        self.assert_refused(self.aim_in_yard("radius", "10,0,20,-1"), "radius", "line 2")
        self.assert_refused(self.aim_in_yard("bounces,delay", "10,0,20,1,0.5"), "bounces", "delay")

    def test_cast_prints_the_first_contact_of_rays_and_spheres(self):
        rays = "from_x,from_y,from_z,to_x,to_y,to_z,radius\n0,0,0,10,0,0,\n10,0,0,0,0,0,1\n0,0,0,4,0,0,0\n"
        result = run("cast", self.write("wall.obj", WALL), "-", text=rays)
        self.assertEqual(result.stdout, HIT + "hit,0.4,5,0,0,1,0,0,oak\nmiss,,,,,,,,\n")
        self.assert_refused(run("cast", self.folder / "wall.obj", "-", text=rays + "0,0,0,1,0,0,-1\n"), "line 5", "radius")

    def test_an_obj_reads_the_same_however_it_was_saved(self):
        spellings = {
            "crlf": WALL.replace("\n", "\r\n"),
            "mark": "\ufeff" + WALL,
            "utf16": WALL.encode("utf-16"),
            "unended": WALL.rstrip(),
            "indented": "".join("\t " + line.replace(" ", "  ") + " \n" for line in WALL.splitlines()),
            "negative": WALL.replace("1 2 3 4", "-4 -3 -2 -1"),
            "textured": "mtllib gone.mtl\no wall\nvt 0 0\nvn 1 0 0\ns off\n" + WALL.replace("1 2 3 4", "1/1/1 2/1/1 3//1 4/1"),
            "coloured": WALL.replace("-1\n", "-1 0.5 0.5 0.5 # a corner\n") + "l 1 2\np 3\n",
            "continued": WALL.replace("2 3", "2 \\\n3"),
            "commas": WALL.replace("5 ", "5,0 "),
            "with space é": WALL,
        }
        for name, content in spellings.items():
            with self.subTest(name):
                result = run("cast", self.write(name + ".OBJ", content), "-", text=RAY)
                self.assertEqual((result.stdout, result.stderr), (HIT, ""))

    def test_polygons_are_covered_exactly(self):
        comb = [(0, 0), (3, 0), (6, 0), (7, 0), (7, 4), (6, 4), (6, 1), (4, 1), (4, 4), (3, 4), (3, 1), (1, 1), (1, 4), (0, 4), (0, 2)]
        shapes = {"comb": comb, "dart": [(0, 0), (7, 2), (0, 4), (3, 2)], "edged": [(0, 0), (2, 0), (5, 0), (7, 0), (7, 4), (3, 4), (0, 4)]}
        points = [(x / 2 + 0.13, y / 2 + 0.21) for x in range(-1, 15) for y in range(-1, 9)]
        rays = "from_x,from_y,from_z,to_x,to_y,to_z\n" + "".join(f"{x},{y},1,{x},{y},-1\n" for x, y in points)
        for name, shape in shapes.items():
            edges = list(zip(shape, shape[1:] + shape[:1], strict=True))
            crossings = [sum((b > y) != (d > y) and x < a + (c - a) * (y - b) / (d - b) for (a, b), (c, d) in edges) for x, y in points]
            inside = [count % 2 == 1 for count in crossings]
            for first in range(2 * len(shape)):
                order = [(first + i) % len(shape) + 1 for i in range(len(shape))][:: 1 if first < len(shape) else -1]
                text = "".join(f"v {x} {y} 0\n" for x, y in shape) + f"f {' '.join(map(str, order))}\n"
                with self.subTest(name, first=first):
                    self.assertEqual([row["status"] == "hit" for row in rows("cast", self.write("p.obj", text), "-", text=rays)], inside)

    def test_gltf_nodes_are_applied(self):
        self.write("corners.bin", CORNERS)
        inline = "data:application/octet-stream;base64," + base64.b64encode(CORNERS).decode()
        files = {"a.gltf": json.dumps(gltf({"uri": "corners.bin"})), "b.gltf": json.dumps(gltf({"uri": inline})), "c.glb": glb()}
        for name, content in files.items():
            with self.subTest(name):
                found = rows("cast", self.write(name, content), "-", text=RAY + "0,0,0,-10,0,0\n0,0,1.9,10,0,1.9\n")
                for row, x in zip(found, [5, -3, 5], strict=True):
                    self.assertTrue(math.isclose(float(row["x"]), x, abs_tol=1e-5), row)
                    self.assertEqual(row["material"], "oak")

    def test_a_gltf_reads_the_same_however_it_was_saved(self):
        (self.folder / "100%25 done").mkdir()
        self.write("100%25 done/my é.bin", CORNERS)
        plain = json.dumps(gltf({"uri": "my é.bin"}), indent=1)
        spellings = {"crlf": plain.replace("\n", "\r\n"), "mark": "\ufeff" + plain, "uri": json.dumps(gltf({"uri": "my%20%C3%A9.bin"}))}
        for name, content in spellings.items():
            with self.subTest(name):
                level = self.write(f"100%25 done/{name}.GLTF", content)
                (row,) = rows("cast", level, "-", text=RAY)
                self.assertAlmostEqual(float(row["x"]), 5, places=5)
                self.assert_refused(run("cast", level, "-", "-o", level.with_name("my é.bin"), text=RAY), "overwrite", status=2)

    def test_faces_before_the_first_material_have_none(self):
        level = self.write("a.obj", WALL.replace("usemtl oak\n", "") + WALL.replace("5 ", "-5 ").replace("1 2 3 4", "5 6 7 8"))
        self.assertEqual([row["material"] for row in rows("cast", level, "-", text=RAY + "0,0,0,-10,0,0\n")], ["", "oak"])

    def test_a_material_name_stays_text(self):
        found = rows("cast", self.write("a.obj", WALL.replace("oak", '=1+1, "é"')), "-", text=RAY)
        self.assertEqual(found[0]["material"], '\'=1+1, "é"')
        self.assertEqual(rows("cast", self.write("b.obj", WALL.replace("usemtl oak\n", "")), "-", text=RAY)[0]["material"], "")

    def test_a_bad_level_is_refused_with_its_name_and_the_cause(self):
        self.write("short.bin", CORNERS[:20])
        faults = {
            "empty.obj": ("", "no faces"),
            "points.obj": ("v 0 0 0\n", "no faces"),
            "flat.obj": ("v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "area"),
            "in_a_vertex.obj": (WALL[:14], "cut short"),
            "in_a_face.obj": (WALL[:-5], "cut short"),
            "after_a_corner.obj": (WALL[:-3], "cut short"),
            "beyond.obj": (WALL + "f 1 2 9\n", "line 7: a face uses vertex 9"),
            "before.obj": (WALL + "f 1 2 -9\n", "line 7: '-9'"),
            "nan.obj": (WALL.replace("5 1 1", "5 nan 1"), "line 3: 'nan'"),
            "cut.glb": (glb()[:-20], "cut short"),
            "cut.gltf": (json.dumps(gltf({}))[:200], "cut short"),
            "cut_buffer.gltf": (json.dumps(gltf({"uri": "short.bin"})), "cut short"),
            "no_buffer.gltf": (json.dumps(gltf({"uri": "gone.bin"})), "gone.bin"),
            "bare.gltf": (json.dumps({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{}]}), "no faces"),
            "packed.gltf": (json.dumps({**gltf({}), "extensionsRequired": ["KHR_mesh_quantization"]}), "KHR_mesh_quantization"),
            "shared.gltf": (json.dumps({**gltf({}), "nodes": [{"children": [1, 1]}, {}, {}]}), "two parents"),
            "loop.gltf": (json.dumps({**gltf({}), "nodes": [{"children": [1]}, {"children": [0]}, {}]}), "loop"),
            "level.fbx": (WALL, ".obj, .gltf or .glb"),
        }
        for name, (content, cause) in faults.items():
            with self.subTest(name):
                self.assert_refused(run("cast", self.write(name, content), "-", text=RAY), name, cause)
        self.assert_refused(run("cast", self.folder / "gone.obj", "-", text=RAY), "gone.obj", "No such file")
        os.truncate(self.write("huge.obj", WALL), 2**30 + 1)
        self.assert_refused(run("cast", self.folder / "huge.obj", "-", text=RAY), "huge.obj", "1 GiB")

    def recording(self, *places):
        lines = [f"{t / 20},{i},{x},{y + 0.3 * math.sin(t / 20)},0\n" for t in range(100) for i, (x, y) in enumerate(places)]
        return self.write("match.csv", "t,id,x,y,z\n" + "".join(lines))

    def replay(self, places, *arguments):
        options = ["--level", self.write("wall.obj", WALL), "--speed", "100", "--radius", "0.5", "--half-angle", "0", "--json"]
        return run("replay", self.recording(*places), *options, *arguments, check=True)

    def test_replay_shoots_from_those_who_can_see_and_walls_stop_shots(self):
        unseen = self.replay([(0, 0), (10, 0)])
        self.assertEqual(json.loads(unseen.stdout)["strategies"][0]["shots"], 0)
        self.assertIn("--turret", unseen.stderr)
        for strategy in json.loads(self.replay([(0, 0), (4, 0)]).stdout)["strategies"]:
            self.assertEqual((strategy["hits"] > 40, strategy["blocked"]), (True, 0))
        for strategy in json.loads(self.replay([(10, 0)], "--turret", "0,0,0", "--report", self.folder / "r.html").stdout)["strategies"]:
            self.assertEqual((strategy["shots"] > 20, strategy["hits"], strategy["blocked"]), (True, 0, strategy["shots"]))
        self.assertIn("The level and the shots", (self.folder / "r.html").read_text())

    def test_a_scenario_names_the_part_and_the_material(self):
        events = [row for row in rows("run", ROOT / "scenarios/yard.toml") if row["event"] in ("hit", "wall")]
        self.assertEqual([row["part"] or row["material"] for row in events], ["brick"] * 4 + ["head"] * 3 + ["brick"] * 3)

    def test_a_scenario_places_a_level_many_times(self):
        self.write("mur é.obj", WALL)
        text = 'tick_rate = 60\nduration = 1\n[[level]]\nfile = "mur é.obj"\nvelocity = [0, 4, 0]\n'
        text += '[[level]]\nfile = "mur é.obj"\nposition = [2, 0, 0]\nid = 7\n[[gun]]\naim = [1, 0, 0]\nspeed = inf\ninterval = 0.5\n'
        walls = [(float(row["x"]), row["target"]) for row in rows("run", self.write("s.toml", text)) if row["event"] == "wall"]
        self.assertEqual(walls, [(5, ""), (7, "7")])
        self.assert_refused(run("run", self.write("t.toml", text.replace("mur", "gone"))), "t.toml, line 4", "gone é.obj")

    def test_no_output_overwrites_an_input(self):
        match, level, rays = self.recording((0, 0)), self.write("wall.obj", WALL), self.write("rays.csv", RAY)
        scenario = self.write("s.toml", 'tick_rate = 60\nduration = 1\n[[level]]\nfile = "wall.obj"\n')
        buffer, model = self.write("corners.bin", CORNERS), self.write("a.gltf", json.dumps(gltf({"uri": "corners.bin"})))
        (self.folder / "link.csv").symlink_to(match)
        before = {path: path.read_bytes() for path in self.folder.iterdir()}
        for arguments in [
            ["replay", match, "--report", match],
            ["replay", match, "-o", self.folder / "link.csv"],
            ["replay", match, "--level", level, "--report", level],
            ["cast", level, rays, "-o", rays],
            ["cast", model, rays, "-o", buffer],
            ["run", scenario, "--plot", level],
        ]:
            with self.subTest(arguments):
                self.assert_refused(run(*arguments), "overwrite", status=2)
        self.assert_refused(run("replay", match, "-o", self.folder / "new", "--report", self.folder / "new"), "two outputs", status=2)
        self.assertEqual({path: path.read_bytes() for path in self.folder.iterdir()}, before)


if __name__ == "__main__":
    unittest.main()
