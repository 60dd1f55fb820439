"""Includes point one way, and the core includes only the standard library."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LAYERS = [
    ["math"],
    ["motion", "spread"],
    ["scene"],
    ["aim", "weapon", "track"],
    ["world"],
    ["net"],
    ["selfcheck", "c_api"],
]
PUBLIC = {
    "math": "allocator callback handle simd status vec version",
    "motion": "flight kinematics trajectory snapshot",
    "spread": "spread",
    "scene": "cast collider mesh rig scene",
    "aim": "aim lead line_of_fire",
    "weapon": "weapon projectile",
    "track": "tracker history send_filter",
    "world": "bank_shot event material projectile_type world",
    "net": "claim codec reconciler referee stream",
    "selfcheck": "selfcheck",
}
MODULE_OF = {header: module for module, headers in PUBLIC.items() for header in headers.split()}
LEVEL = {module: level for level, modules in enumerate(LAYERS) for module in modules}
PLATFORM = {"immintrin.h", "intrin.h", "cpuid.h", "arm_neon.h", "wasm_simd128.h", "stddef.h", "stdint.h"}


def includes(*folders):
    for folder in folders:
        for path in (ROOT / folder).rglob("*"):
            if path.suffix in (".cpp", ".hpp", ".h"):
                for bracket, name in re.findall(r'^#include ([<"])(.+)[>"]', path.read_text(), re.M):
                    yield path.relative_to(ROOT), bracket, Path(name)


class Structure(unittest.TestCase):
    def test_each_module_includes_only_itself_and_lower_layers(self):
        for path, bracket, name in includes("src", "include"):
            if bracket == "<":
                self.assertTrue(name.suffix == "" or str(name) in PLATFORM, f"{path} includes {name}")
            elif path.stem != "deadeye":
                own = path.parts[1] if path.parts[0] == "src" else MODULE_OF[path.stem]
                public = {**MODULE_OF, "deadeye": own if LEVEL[own] == len(LAYERS) - 1 else "c_api"}
                other = public[name.stem] if name.parts[0] == "deadeye" else name.parts[0]
                self.assertTrue(other == own or LEVEL[other] < LEVEL[own], f"{path} includes {name}")

    def test_only_tests_reach_into_the_sources(self):
        for path, _, name in includes("include", "lab", "cli", "examples", "benchmarks", "bindings", "playground"):
            self.assertFalse((ROOT / "src" / name).is_file(), f"{path} includes {name}")


if __name__ == "__main__":
    unittest.main()
