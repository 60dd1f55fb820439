"""The tutorial's files and commands, in an empty folder, print what it says. Only its first step is replaced, by this build."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("DEADEYE_BUILD", ROOT / "build")).resolve()
sys.path.insert(0, str(ROOT / "scripts"))

from samples import HEADERS, TUTORIAL, program, samples_of  # noqa: E402

PLACE_OF_STEPS = "    // Each step's code goes here, after that of the step before.\n"


def block(label: str) -> str:
    return program(label, [TUTORIAL])


class Tutorial(unittest.TestCase):
    maxDiff = None

    def follow_with(self, commands: str) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "deadeye").mkdir()
        (folder / "deadeye/include").symlink_to(ROOT / "include")
        (folder / "deadeye/build").symlink_to(BUILD)

        steps = samples_of(TUTORIAL, "cpp")
        (folder / "main.cpp").write_text(block("cpp main.cpp").replace(PLACE_OF_STEPS, "".join(step.code for step in steps)))
        (folder / "CMakeLists.txt").write_text(block("cmake CMakeLists.txt"))

        result = subprocess.run(["sh", "-ec", commands], cwd=folder, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(result.stdout, "".join(step.output for step in steps))
        self.assertIn("hits player", result.stdout.splitlines()[-1])

    def test_with_one_compiler_command(self) -> None:
        self.follow_with(block("sh compiler"))

    def test_with_cmake(self) -> None:
        self.follow_with(block("sh cmake"))

    def test_its_program_has_the_headers_that_the_guides_are_compiled_with(self) -> None:
        self.assertEqual(tuple(re.findall(r"#include <(.*)>", block("cpp main.cpp"))), HEADERS)


if __name__ == "__main__":
    unittest.main()
