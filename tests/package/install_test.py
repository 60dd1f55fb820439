"""The library as another project gets it: installed, or fetched from a git URL."""

import math
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("DEADEYE_BUILD", ROOT / "build"))


def program(source):
    name = Path(source).stem
    return f"add_executable({name} {source})\ntarget_link_libraries({name} deadeye::deadeye)\n"


class Package(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def shell(self, command):
        # Where a compiler cache is in use, this lets it recognise the files in a new temporary folder.
        environment = os.environ | {"CCACHE_BASEDIR": str(self.folder)}
        result = subprocess.run(command, shell=True, cwd=self.folder, env=environment, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def build_game(self, finding, flags):
        """The top folder enables only C. The programs in C++ have a project of their own below it."""
        cpp = self.folder / "cpp"
        cpp.mkdir()
        shutil.copy(ROOT / "tests/hosts/c_project/game.c", self.folder)
        shutil.copy(ROOT / "examples/tower_defence.cpp", cpp)
        self.shell(f"'{sys.executable}' '{ROOT}/scripts/samples.py' cpp cpp/readme.cpp '{ROOT}/README.md'")
        (cpp / "CMakeLists.txt").write_text("project(in_cpp CXX)\n" + program("tower_defence.cpp") + program("readme.cpp"))
        (self.folder / "CMakeLists.txt").write_text(
            f"cmake_minimum_required(VERSION 3.21)\nproject(game C)\n{finding}\n{program('game.c')}add_subdirectory(cpp)\n"
        )
        self.shell(f"cmake -G Ninja -B out {flags} && cmake --build out && out/game")
        self.assertIn("0 creeps got through", self.shell("out/cpp/tower_defence"))

        # The README's shot leaves at 25, and leads a target that is ahead and running towards +y.
        x, y, z = map(float, self.shell("out/cpp/readme").removeprefix("Launch at ").split())
        self.assertAlmostEqual(math.hypot(x, y, z), 25, places=3)
        self.assertTrue(x > 0 and y / x > 5 / 30 and z > 0, (x, y, z))

    def test_installed(self):
        self.shell(f"cmake --install '{BUILD}' --prefix prefix && prefix/bin/deadeye selfcheck")
        self.build_game("find_package(deadeye 1.0 REQUIRED)", "-DCMAKE_PREFIX_PATH=prefix")

        # In this project C++ is never enabled at all.
        shutil.copytree(ROOT / "tests/hosts/c_project", self.folder / "c_project")
        self.shell("cmake -G Ninja -S c_project -B c_out -DCMAKE_PREFIX_PATH=$PWD/prefix && cmake --build c_out && c_out/game")

        self.shell(f"'{sys.executable}' '{ROOT}/scripts/samples.py' c quick.c")
        (library,) = self.folder.glob("prefix/**/libdeadeye.so")
        flags = f"$(PKG_CONFIG_PATH={library.parent}/pkgconfig pkg-config --cflags --libs deadeye)"
        self.assertIn("1.519", self.shell(f"cc -std=c99 -pedantic-errors quick.c {flags} && LD_LIBRARY_PATH={library.parent} ./a.out"))
        exported = self.shell(f"nm -D --defined-only -j {library}").split()
        self.assertEqual(len(exported), (ROOT / "include/deadeye/deadeye.h").read_text().count("\nDEADEYE_API "))
        self.assertEqual([name for name in exported if not name.startswith("deadeye_")], [])

    def test_fetched_builds_only_the_core_and_needs_no_package(self):
        for part in "include", "src", "cmake":
            shutil.copytree(ROOT / part, self.folder / "origin" / part)
        shutil.copy(ROOT / "CMakeLists.txt", self.folder / "origin")
        self.shell("cd origin && git init -qb main && git add . && git -c user.name=test -c user.email= commit -qm test")
        fetch = f"FetchContent_Declare(deadeye GIT_REPOSITORY file://{self.folder}/origin GIT_TAG main)"
        self.build_game(f"include(FetchContent)\n{fetch}\nFetchContent_MakeAvailable(deadeye)", "-DDEADEYE_WERROR=ON")


if __name__ == "__main__":
    unittest.main()
