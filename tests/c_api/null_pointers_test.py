"""Every function of the shared library refuses each pointer that is null and may not be."""

import ctypes
import os
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADER = " ".join(re.sub(r"\n \* ", " ", (ROOT / "include/deadeye/deadeye.h").read_text()).split())
LIBRARY = ctypes.CDLL(str(Path(os.environ.get("DEADEYE_BUILD", ROOT / "build")) / "src/libdeadeye.so"))
FUNCTIONS = re.findall(r"/\*\*((?:(?!\*/).)*)\*/ DEADEYE_API deadeye_status (\w+)\((.*?)\);", HEADER)
NULL_POINTER = int(re.search(r"DEADEYE_STATUS_NULL_POINTER = (\d+)", HEADER)[1])


class NullPointers(unittest.TestCase):
    def test_each_is_refused_before_any_other_is_read(self):
        self.assertEqual(len(FUNCTIONS), HEADER.count("DEADEYE_API deadeye_status "))
        # No process can read this address, so a function that used another argument first would crash.
        unreadable = ctypes.c_void_p(8)
        for doc, name, listed in FUNCTIONS:
            parameters = [parameter.strip() for parameter in listed.split(",")]
            given = [unreadable if "*" in p else ctypes.c_double(1) if p.startswith("double") else ctypes.c_size_t(1) for p in parameters]
            for i, parameter in enumerate(parameters):
                if "*" in parameter and f"`{parameter.split()[-1]}` may be null" not in doc:
                    with self.subTest(f"{name}: {parameter}"):
                        self.assertEqual(getattr(LIBRARY, name)(*given[:i], None, *given[i + 1 :]), NULL_POINTER)


if __name__ == "__main__":
    unittest.main()
