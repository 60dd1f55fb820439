"""The generator, on a copy of the project whose C++ API is changed as a maintainer would change it."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TYPE_HEADER = "include/deadeye/projectile_type.hpp"
LAST_FIELD = "    std::span<const SpeedKey> speed_curve{};\n"


class Generator(unittest.TestCase):
    def setUp(self):
        self.copy = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for part in "include", "src", "bindings", "tests/compat":
            shutil.copytree(ROOT / part, self.copy / part, ignore=shutil.ignore_patterns("dist"))
        for part in ".clang-format", "LICENSE":
            shutil.copy(ROOT / part, self.copy)

    def add_after(self, name, line, added):
        text = (self.copy / name).read_text()
        self.assertIn(line, text)
        (self.copy / name).write_text(text.replace(line, line + added))

    def run_python(self, script, *arguments):
        return subprocess.run([sys.executable, "-B", self.copy / script, *arguments], capture_output=True, text=True)

    def generate(self, *arguments):
        return self.run_python("bindings/generate/main.py", *arguments)

    def test_a_new_field_reaches_every_language_by_one_edit_and_moves_nothing(self):
        self.add_after(TYPE_HEADER, LAST_FIELD, "    double wobble_rate = 2.5;  ///< Wobbles a second.\n")
        self.assertIn("out of date", self.generate("--check").stderr)
        self.assertEqual(self.generate().stderr, "")
        expected = {
            "include/deadeye/deadeye.h": "/** Wobbles a second. Default: 2.5. */\n    double wobble_rate;",
            "src/c_api/generated/conversions.hpp": "carry_in(c.wobble_rate, p.wobble_rate);",
            "src/world/widen_type.hpp": ".wobble_rate = type.wobble_rate",
            "bindings/csharp/Runtime/Gameplay/Generated/Types.cs": "value.WobbleRate = 2.5;",
            "bindings/js/src/generated/types.ts": "/** Wobbles a second. Default: 2.5. */\n  wobbleRate?: number;",
        }
        for name, text in expected.items():
            self.assertTrue(text in (self.copy / name).read_text(), f"{name} lacks {text}")
        unchanged = self.run_python("tests/compat/c_abi_test.py", "CAbi.test_nothing_was_removed_or_changed")
        self.assertEqual(unchanged.returncode, 0, unchanged.stderr)

    def test_a_field_needs_documentation(self):
        self.add_after(TYPE_HEADER, LAST_FIELD, "    double wobble_rate = 0;\n")
        self.assertIn("needs documentation for wobble_rate", self.generate().stderr)

    def test_a_public_name_needs_a_binding_or_a_reason(self):
        self.add_after(TYPE_HEADER, LAST_FIELD, "    std::span<const double> wobbles{};  ///< Any number.\n")
        self.add_after("include/deadeye/world.hpp", "    Status remove(ProjectileHandle handle);\n", "    Status remove_all();\n")
        self.add_after("include/deadeye/version.hpp", "const char* version();\n", "struct Build { int year; };\nint age();\n")
        refusal = self.generate().stderr
        for name in "give a reason", "ProjectileType::wobbles", "World::remove_all", "Build::year", " age":
            self.assertIn(name, refusal)


if __name__ == "__main__":
    unittest.main()
