"""No output takes the place of an input or of another output, by any name."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from commands_test import COMPAT, DEADEYE, ROOT


class Outputs(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name in "recording.csv", "packets.csv", "trace.csv", "shots.csv", "waypoints.csv":
            shutil.copy(COMPAT / name, self.folder)
        for name in "yard.toml", "yard.obj":
            shutil.copy(ROOT / "scenarios" / name, self.folder)
        (self.folder / "sub").mkdir()
        (self.folder / "here").symlink_to(".")
        (self.folder / "soft.csv").symlink_to("recording.csv")
        (self.folder / "ahead").symlink_to("new")
        os.link(self.folder / "recording.csv", self.folder / "hard.csv")

    def shell(self, arguments: str) -> "subprocess.CompletedProcess[str]":
        command = ["sh", "-c", f'"$0" {arguments}', str(DEADEYE)]
        return subprocess.run(command, cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True, text=True)

    def contents(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def assert_all_refused(self, cause: str, *commands: str) -> None:
        before = self.contents()
        for command in commands:
            with self.subTest(command):
                result = self.shell(command)
                self.assertEqual(result.returncode, 2, result.stderr)
                self.assertIn(cause, result.stderr)
                self.assertEqual(self.contents(), before)

    def test_an_input_is_never_overwritten(self) -> None:
        self.assertEqual(self.shell("track packets.csv --save-model model").returncode, 0)
        names = "./recording.csv", "sub/../recording.csv", "here/recording.csv", '"$PWD/recording.csv"', "soft.csv", "hard.csv"
        self.assert_all_refused(
            "overwrite",
            *(f"replay recording.csv --report {name}" for name in names),
            "replay soft.csv -o recording.csv",
            "replay - -o recording.csv <recording.csv",
            "replay recording.csv >>recording.csv",
            "replay recording.csv --network trace.csv --report trace.csv",
            "path waypoints.csv --length -o waypoints.csv",
            "aim shots.csv --plot shots.csv",
            "aim shots.csv --level yard.obj --plot yard.obj",
            "run yard.toml -o yard.obj",
            "run yard.toml --plot yard.toml",
            "track packets.csv --save-model packets.csv",
            "track packets.csv --level yard.obj --save-model yard.obj",
            "track packets.csv --load-model model --save-model here/model",
            "track packets.csv --load-model model -o model",
        )

    def test_two_outputs_never_share_a_file(self) -> None:
        self.assert_all_refused(
            "two outputs",
            "aim shots.csv -o new --plot here/new",
            "aim shots.csv -o new --plot ahead",
            "aim shots.csv --plot trace.csv >>trace.csv",
            "run yard.toml -o soft.csv --plot recording.csv",
            "track packets.csv -o new --save-model sub/../new",
        )

    def test_two_inputs_never_share_standard_input(self) -> None:
        self.assert_all_refused("standard input", "aim - --level - <shots.csv", "replay - --network - <recording.csv")

    def test_a_link_to_a_new_file_is_followed(self) -> None:
        self.assertEqual(self.shell("aim shots.csv -o ahead").returncode, 0)
        self.assertEqual((self.folder / "new").read_text(), self.shell("aim shots.csv").stdout)


if __name__ == "__main__":
    unittest.main()
