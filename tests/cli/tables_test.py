"""Other people's tables, on every command that reads one."""

import json
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

from commands_test import DEADEYE, rows, run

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
        for names, warning in [
            ("VelY,a,b", "not reading 'VelY' as vy"),
            ("RotX,RotY,RotZ", "not reading 'RotX' as qx, 'RotY' as qy, 'RotZ' as qz"),
            ("AngularVelX,AngularVelY,c", "ignoring 3 unknown columns"),
            ("vx (km/h),vy (km/h),c", "not reading 'vx (km/h)', 'vy (km/h)', since a speed must be per second"),
        ]:
            result = run("path", "-", "--at", "0.25", text=f"t,x,y,{names}\n0,0,0,7,7,7\n1,3,4,9,9,9\n")
            self.assertEqual(result.stdout, plain, names)
            self.assertIn(warning, result.stderr)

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

    def assert_as_plain(self, command: str, plain: str, export: str, warning: str, options: str = "") -> None:
        with self.subTest(export):
            result = run(*command.split(), *options.split(), text=export)
            self.assertEqual(result.stdout, run(*command.split(), text=plain, check=True).stdout, result.stderr)
            self.assertIn(warning, result.stderr)

    def test_rates_follow_a_position_whose_axes_are_swapped(self) -> None:
        body = "\n0,0,0,7,0,3,1,4\n1,1,3,8,4,3,1,4\n"
        for command in "path - --at 2", "track - --method expected --model linear --ahead 1 --rate 1":
            for z, names in ("z", "x,y,z,vx,vy,vz"), ("PosZ", "PosX,PosY,PosZ,VelX,VelY,VelZ"):
                export = f"arrival,t,{names}{body}"
                y = names.split(",")[1]
                self.assert_as_plain(command, "arrival,t,x,a,y,vx,b,vy" + body, export, "as vy", f"--columns y={z}")
                self.assert_as_plain(command, "arrival,t,x,z,y,vx,vz,vy" + body, export, "as vz", f"--columns y={z},z={y}")
                self.assert_as_plain(command, "arrival,t,x,y,a,vx,vy,b" + body, export, "not reading", "--columns z=")
        turning = run("path", "-", "--at", "0", "--columns", "y=z", text="t,x,z,rx,ry\n0,0,0,0,0\n")
        self.assertIn("but not those of 'ry'", turning.stderr)

    def test_a_muzzle_velocity_is_not_the_shooters(self) -> None:
        for names in "muzzle_velocity_x,muzzle_velocity_y", "muzzle_vx,muzzle_vy":
            export = f"target_x,target_y,{names},speed\n100,0,30,40,50\n"
            self.assert_as_plain("aim -", "target_x,target_y,speed\n100,0,50\n", export, "unknown columns")

    def test_doubtful_columns_leave_the_plain_result(self) -> None:
        for names, first, second, warning in [
            ("AccelerationX,AccelerationY", "0,9.8", "0,9.8", "ignoring the acceleration"),
            ("VelX,VelY", "NaN,NaN", "3,", "count as empty"),
            ("vx (m/s),vy (m/s)", "3.4e38,1", "n/a,1", "count as empty"),
            ("RotX,RotY,RotZ,RotW", "0,0,0,1", "0,0,0,0", "ignoring the quaternion"),
            ("RotX,RotY,RotZ,RotW", ",,,", "0,0,1,0", "ignoring the quaternion"),
            ("q_x,q_y,q_z", "1,0,0", "1,0,0", "ignoring the quaternion"),
            ("vehicle", "none", "jeep", "labels"),
        ]:
            self.assert_as_plain("path - --at 3", "t,x,y\n0,0,0\n1,3,4\n", f"t,x,y,{names}\n0,0,0,{first}\n1,3,4,{second}\n", warning)
        for plain, names, cells, warning in [
            ("t,x,y,z{0}\n0,0,0,0{1}\n1,3,4,2{1}\n", ",VelX,VelY", ",3,4", "not reading 'VelX'"),
            ("t,x,y,vx,vy{0}\n0,0,0,3,4{1}\n1,3,4,3,4{1}\n", ",AccX,AccY", ",0,9.8", "ignoring the acceleration"),
            ("t,x,y,rx,ry,rz{0}\n0,0,0,0,0,0{1}\n1,3,4,0,0,9{1}\n", ",RotX,RotY,RotZ,RotW", ",0,0,0,1", "ignoring the quaternion"),
        ]:
            self.assert_as_plain("path - --at 3", plain.format("", ""), plain.format(names, cells), warning)
        falling = "\n0,0,0,1,0,0,-2\n1,1,-1,1,-2,0,-2\n"
        self.assert_as_plain("path - --at 3", "t,x,y,vx,vy,ax,ay" + falling, "t,x,y,VelX,VelY,AccX,AccY" + falling, "")

    def test_a_uuid_for_each_packet_is_no_entity(self) -> None:
        body = "".join(f"{i / 20},{i / 20},{i},0,p{i}\n" for i in range(20))
        self.assert_as_plain("track -", "arrival,t,x,y,other\n" + body, "arrival,t,x,y,uuid\n" + body, "labels")

    def test_advice_for_rays_keeps_z_and_takes_no_direction_for_a_point(self) -> None:
        def advice(names: str) -> str:
            return run("cast", self.wall, "-", text=names + "\n").stderr.split("as with --columns ")[1].strip()

        self.assertEqual(advice("x1,y1,z1,x2,y2,z2"), "from_x=x1,from_y=y1,from_z=z1,to_x=x2,to_y=y2,to_z=z2")
        for direction in "dir_x,dir_y,dir_z", "dx,dy,dz":
            self.assertEqual(advice("origin_x,origin_y,origin_z," + direction), "to_x=NAME,to_y=NAME")

    def test_an_id_is_found_with_or_without_a_zero_fraction(self) -> None:
        text = "t,id,x,y\n0,1.0,0,0\n0,2.0,0,0\n1,1.0,3,4\n"
        for wanted in "1", "1.0":
            self.assertAlmostEqual(float(rows("path", "-", "--length", "--id", wanted, text=text)[0]["length"]), 5)

    def test_no_piece_of_an_id_is_a_formula(self) -> None:
        for given, written in ("a;=1+1", "a;'=1+1"), ("a\t@b;+c", "a\t'@b;'+c"), ("a;-1", "a;-1"):
            self.assertEqual(rows("track", "-", text=f'arrival,t,id,x,y\n0,0,"{given}",0,0\n')[0]["id"], written)

    def test_a_very_long_output_is_announced(self) -> None:
        packets = self.folder / "day.csv"
        packets.write_text("arrival_s,time_s,id,x,y\n" + "".join(f"{t},{t},{i},0,0\n" for t in (0, 86400) for i in range(1000)))
        with subprocess.Popen([DEADEYE, "track", packets, "--rate", "10"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as job:
            job.stdout.close()
            self.assertIn(b"864 million rows", job.stderr.read())

    def test_named_waypoints_are_one_path_and_named_players_are_not(self) -> None:
        self.assertEqual(run("path", "-", "--length", text="t,x,y,name\n0,0,0,gate\n1,3,4,door\n").returncode, 0)
        players = "t,x,y,name\n0,0,0,a\n0,9,9,b\n1,3,4,a\n"
        for header in "t,x,y,id", "t,PosX,PosY,name":
            refused = run("path", "-", "--length", text=players.replace("t,x,y,name", header))
            self.assertEqual(refused.returncode, 1, header)
            self.assertIn("--id", refused.stderr)
        self.assertAlmostEqual(float(rows("path", "-", "--length", "--id", "a", text=players)[0]["length"]), 5)

    def test_a_column_that_version_1_0_ignored_may_have_too_many_ids(self) -> None:
        turns = "0,0,0,a\n0,9,9,b\n1,3,4,a\n1,6,5,b\n"
        for name in "name", "player", "entity_id":
            self.assert_as_plain("path - --length", "t,x,y,other\n" + turns, f"t,x,y,{name}\n" + turns, "--id")
        crowd = "".join(f"{t},{t},0,{i}\n" for t in (0, 1) for i in range(1001))
        self.assert_as_plain("replay - --json", "t,x,y,other\n" + crowd, "t,x,y,player\n" + crowd, "1,000 ids")
        crowd = "".join(f"0,0,1,2,{i}\n" for i in range(100_001))
        self.assert_as_plain("track -", "arrival,t,x,y,other\n" + crowd, "arrival,t,x,y,player\n" + crowd, "100,000 ids")

    def test_a_column_that_version_1_0_ignored_may_be_doubled_or_missing_or_count_frames(self) -> None:
        for command, header, body, extras in [
            ("replay - --json", "t,x,y", "0,0,0\n1,3,4\n", ["yaw", "pitch,pitch"]),
            ("track -", "arrival,t,x,y", "0,0,0,0\n1,1,3,4\n", ["pitch", "yaw,yaw"]),
            ("aim -", "target_x,target_y,speed", "3,4,5\n", ["delay_frames", "max_time_ticks"]),
        ]:
            plain = run(*command.split(), text=f"{header}\n{body}", check=True).stdout
            for extra in extras:
                result = run(*command.split(), text=f"{header},{extra}\n{body}")
                self.assertEqual((result.returncode, result.stdout), (0, plain), result.stderr)

    def test_a_recording_with_an_id_for_each_row_is_read_with_a_warning(self) -> None:
        result = run("replay", "-", text="id,t,x,y\n1,0,1,2\n2,1,4,6\n")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("--columns id=", result.stderr)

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
