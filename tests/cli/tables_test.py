"""Other people's tables, on every command that reads one."""

import json
import shlex
import tempfile
import unittest
from pathlib import Path

from commands_test import rows, run

WALL = "v 5 -1 -1\nv 5 1 -1\nv 5 1 1\nv 5 -1 1\nf 1 2 3 4\n"


class Tables(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.wall = self.folder / "wall.obj"
        self.wall.write_text(WALL)

    def test_exports_give_what_the_plain_table_does(self) -> None:
        path = ["path", "-", "--at", "0.25"]
        track = ["track", "-", "--method", "smooth", "--model", "linear"]
        cast = ["cast", str(self.wall), "-"]
        moving = "t,x,y,vx,vy\n0,0,0,1,0\n1,3,4,0,2\n"
        packets = "arrival,t,id,x,y\n0.125,0,a,0,0\n1.125,1,a,3,4\n"
        shot = "target_x,target_y,target_vy,speed,gravity_z,launch_angle\n30,0,2,50,-9.8,\n"
        ray = "from_x,from_y,to_x,to_y\n0,0,10,0.5\n"
        for command, plain, export, options in [
            (path, moving, "TimestampMS,PositionX,PositionY,VelocityX,VelocityY\n0,0,0,1,0\n1000,3,4,0,2\n", ""),
            (path, moving, "time (s),x [m],y [m],vx [m/s],vel_y_mps\n0,0,0,1,0\n1,3,4,0,2\n", ""),
            (path, moving, "0,0,0,1,0\n50,3,4,0,2\n", "--header t,x,y,vx,vy --frame-rate 50"),
            (path, "t,x,y,qx,qy,qz,qw\n0,0,0,0,0,1,0\n", "Time,PosX,PosY,RotX,RotY,RotZ,RotW\n0,0,0,0,0,1,0\n", ""),
            (track, packets, "arrival_ms,t,player,x,y\n125,0,a,0,0\n1125,1,a,3,4\n", ""),
            (track, packets, "RecvTime,ServerTime,EntityId,PosX,PosY\n125,0,a,0,0\n1125,1000,a,3,4\n", "--time-unit ms"),
            (track, packets, "arrival,tick,id,x,y\n0.125,0,a,0,0\n1.125,64,a,3,4\n", "--frame-rate 64"),
            (["aim", "-"], shot, "TargetPosX,TargetPosY,Target Vel Y,Speed (m/s),GravityZ,LaunchAngle\n30,0,2,50,-9.8,\n", ""),
            (["aim", "-"], "target_x,target_y,speed\n3,4,5\n", "a,b,c\n3,4,5\n", "--columns target_x=a,target_y=b --columns speed=c"),
            (["aim", "-"], "target_x,target_y,flight_time\n3,4,2\n", "3,4,2000\n", "--header target_x,target_y,flight_time --time-unit ms"),
            (cast, ray, "StartX,StartY,EndX,EndY\n0,0,10,0.5\n", ""),
            (cast, ray, "origin.x,origin.y,target.x,target.y\n0,0,10,0.5\n", ""),
            (cast, ray, "0 0 10 0.5\n", "--header from_x,from_y,to_x,to_y"),
            (["replay", "-", "--json"], "t,id,x,y\n0,a,0,0\n1,a,3,4\n", "player,frame,x,y\na,0,0,0\na,60,3,4\n", "--frame-rate 60"),
        ]:
            with self.subTest(export):
                result = run(*command, *options.split(), text=export)
                self.assertEqual((result.stdout, result.stderr), (run(*command, text=plain, check=True).stdout, ""))

    def test_the_option_in_a_refusal_can_be_pasted(self) -> None:
        for text in "0,0,0\n1,3,4\n", "Zeit,Ost's (m),$Nord\n0,0,0\n1,3,4\n", "frame,x,y\n0,0,0\n60,3,4\n", "t,PosX,PosZ\n0,0,0\n1,3,4\n":
            with self.subTest(text):
                refusal = run("path", "-", "--length", text=text)
                self.assertEqual(refusal.returncode, 1)
                options = shlex.split(refusal.stderr.split("as with ")[1])
                self.assertAlmostEqual(float(rows("path", "-", "--length", *options, text=text)[0]["length"]), 5)

    def test_what_is_not_a_whole_velocity_or_a_quaternion_is_not_read(self) -> None:
        plain = run("path", "-", "--at", "0.25", text="t,x,y\n0,0,0\n1,3,4\n").stdout
        for names in "VelY,a,b", "RotX,RotY,RotZ", "AngularVelX,AngularVelY,c", "vx (km/h),vy (km/h),c":
            result = run("path", "-", "--at", "0.25", text=f"t,x,y,{names}\n0,0,0,7,7,7\n1,3,4,9,9,9\n")
            self.assertEqual(result.stdout, plain, names)
            self.assertIn("ignoring 3 unknown columns", result.stderr)

    def test_a_velocity_in_the_cars_own_frame_is_not_used(self) -> None:
        def drive(names: str, cells: str) -> str:
            return f"arrival,t,x,y,z,{names}\n" + "".join(f"{i / 20},{i / 20},{0.15 * i},{0.2 * i},0,{cells}\n" for i in range(21))

        velocity = "VelocityX,VelocityY,VelocityZ"
        for command in ["path", "-", "--at", "0.51"], ["track", "-", "--method", "smooth", "--model", "linear"]:
            local = run(*command, text=drive(velocity, "0,0,5"))
            self.assertIn("does not fit how the position changes", local.stderr)
            self.assertEqual(local.stdout, run(*command, text=drive("a,b,c", "0,0,5")).stdout)
            forced = run(*command, "--columns", "vx=VelocityX", text=drive(velocity, "0,0,5"))
            self.assertEqual(forced.stdout, run(*command, text=drive("vx,vy,vz", "0,0,5")).stdout)
            self.assertNotEqual(forced.stdout, local.stdout)
            self.assertNotIn("does not fit", run(*command, text=drive(velocity, "3,4,0")).stderr)

    def test_named_waypoints_are_one_path_and_named_players_are_not(self) -> None:
        self.assertEqual(run("path", "-", "--length", text="t,x,y,name\n0,0,0,gate\n1,3,4,door\n").returncode, 0)
        players = "t,x,y,name\n0,0,0,a\n0,9,9,b\n1,3,4,a\n"
        self.assertIn("--id", run("path", "-", "--length", text=players).stderr)
        self.assertAlmostEqual(float(rows("path", "-", "--length", "--id", "a", text=players)[0]["length"]), 5)

    def test_milliseconds_in_a_plain_column_are_noticed_by_every_command(self) -> None:
        minute = "arrival,t,x,y\n" + "".join(f"{50 * i},{50 * i},{i},0\n" for i in range(1200))
        for command, status in (["replay"], 1), (["track"], 1), (["path", "--length"], 0):
            result = run(*command, "-", text=minute)
            self.assertEqual(result.returncode, status, command)
            self.assertIn("--time-unit ms", result.stderr)

    def test_a_network_trace_has_options_of_its_own(self) -> None:
        def replay(trace: str, *options: str) -> object:
            return json.loads(run("replay", "recording.csv", "--json", "--network", "-", *options, text=trace, check=True).stdout)

        plain = replay("t,round_trip\n0,0.25\n1,0.5\n")
        self.assertEqual(replay("Time,Ping (ms)\n0,250\n1,500\n"), plain)
        self.assertEqual(replay("0,250\n1000,500\n", "--network-header", "t,round_trip", "--network-time-unit", "ms"), plain)
        self.assertIn("--network-columns round_trip=ping", run("replay", "recording.csv", "--network", "-", text="t,ping\n0,30\n").stderr)

    def test_a_wrong_option_is_bad_usage(self) -> None:
        for option in "--columns=Zeit=t", "--columns=t", "--header=t,x", "--time-unit=days", "--frame-rate=-1":
            result = run("replay", "recording.csv", option)
            self.assertEqual(result.returncode, 2, option)
            self.assertIn(option.split("=")[0], result.stderr)


if __name__ == "__main__":
    unittest.main()
