"""Runs the add-on's tests in a real engine. Usage: [JOBS=N] run.py GODOT ZIP [PART_OF_A_TEST'S_NAME...]

The engine keeps to about one core, so tests run at once: one for each of the JOBS cores, and one more, because some mostly wait.
"""

import os
import sys
import time
import unittest
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def tests_in(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for member in suite:
        if isinstance(member, unittest.TestSuite):
            yield from tests_in(member)
        else:
            yield member


def passes(test: unittest.TestCase) -> bool:
    start = time.monotonic()
    result = unittest.TestResult()
    test.run(result)
    verdict = "ok    " if result.wasSuccessful() else "FAILED"
    traces = "".join(trace for _, trace in result.failures + result.errors)
    print(f"{verdict} {time.monotonic() - start:5.1f} s  {test.id()}\n{traces}", end="", flush=True)
    return result.wasSuccessful()


if __name__ == "__main__":
    os.environ["DEADEYE_GODOT"] = sys.argv[1]
    os.environ["DEADEYE_ADDON"] = str(Path(sys.argv[2]).resolve())
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{part}*" for part in sys.argv[3:]] or None
    tests = tests_in(loader.discover(str(Path(__file__).parent), "*_test.py"))
    cores = int(os.environ.get("JOBS", os.cpu_count() or 1))
    with ThreadPoolExecutor(cores + 1) as pool:
        verdicts = list(pool.map(passes, tests))
    print(f"godot: {verdicts.count(True)} passed, {verdicts.count(False)} failed")
    sys.exit(not verdicts or not all(verdicts))
