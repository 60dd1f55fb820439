"""Runs the add-on's tests in a real engine. Usage: run.py GODOT ZIP [PART_OF_A_TEST'S_NAME]"""

import os
import sys
import unittest
from pathlib import Path

if __name__ == "__main__":
    os.environ["DEADEYE_GODOT"] = sys.argv[1]
    os.environ["DEADEYE_ADDON"] = str(Path(sys.argv[2]).resolve())
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{part}*" for part in sys.argv[3:]] or None
    result = unittest.TextTestRunner(verbosity=2).run(loader.discover(str(Path(__file__).parent), "*_test.py"))
    failed = len(result.failures) + len(result.errors)
    print(f"godot: {result.testsRun - failed} passed, {failed} failed")
    sys.exit(failed > 0 or result.testsRun == 0)
