"""The C ABI, from which the C# and JavaScript packages are generated, keeps every line of c_abi.expected."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
HEADER = ROOT / "include/deadeye/deadeye.h"
sys.path.insert(0, str(ROOT / "bindings/generate"))

from header import read_header  # noqa: E402


def layouts():
    """Each struct's size, and each field's type and offset, as the C compiler has them on a 64-bit machine."""
    prints = []
    for struct in read_header(HEADER).structs.values():
        name = f"deadeye_{struct.name}"
        prints.append(f'printf("{struct.name}: %zu bytes\\n", sizeof({name}));')
        for field in struct.fields:
            if field.name != "reserved":
                prints.append(f'printf("{struct.name}.{field.name}: {field.type} at %zu\\n", offsetof({name}, {field.name}));')
    with tempfile.TemporaryDirectory() as folder:
        source = f'#include <stdio.h>\n#include "{HEADER}"\nint main(void) {{ {" ".join(prints)} }}'
        subprocess.run(["cc", "-x", "c", "-", "-o", f"{folder}/layouts"], input=source, text=True, check=True)
        return subprocess.check_output([f"{folder}/layouts"], text=True).splitlines()


def abi():
    enums = read_header(HEADER).enums
    values = [f"{name}.{value} = {i}" for name, (_, listed) in enums.items() for i, value in enumerate(listed)]
    text = re.sub(r"\s+", " ", HEADER.read_text()).replace("( ", "(")
    calls = re.findall(r"(?:DEADEYE_API|typedef) ([\w* ]+ (?:deadeye_\w+|\(\*\w+\))\(.*?\));", text)
    return values + layouts() + [call.replace("deadeye_", "") for call in calls]


class CAbi(unittest.TestCase):
    def test_nothing_was_removed_or_changed(self):
        self.assertEqual(set((HERE / "c_abi.expected").read_text().splitlines()) - set(abi()), set())

    def test_everything_new_is_pinned(self):
        self.assertEqual(set(abi()) - set((HERE / "c_abi.expected").read_text().splitlines()), set())


if __name__ == "__main__":
    unittest.main()
