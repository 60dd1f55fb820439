"""The C ABI keeps every line of c_abi.expected: each enum's values, each struct's size and offsets, and each function.

The numbers come from the C compiler, and nothing here uses the generator that writes the header.
"""

import platform
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from pinned import complaints

HERE = Path(__file__).resolve().parent
HEADER = (HERE.parent.parent / "include/deadeye/deadeye.h").read_text()
IS_X86 = platform.machine() == "x86_64"
EXPECTED = {line for line in (HERE / "c_abi.expected").read_text().splitlines() if IS_X86 or "i386" not in line}


def prints(code):
    for name, body in re.findall(r"typedef int32_t deadeye_(\w+); enum \{(.*?)\}", code):
        for constant, value in re.findall(rf"(DEADEYE_{name.upper()}_(\w+))", body):
            yield f'printf("{name}.{value.lower()} = %d\\n", (int){constant});'
    for name, body in re.findall(r"typedef struct deadeye_(\w+) \{(.*?)\}", code):
        yield f'printf("{name}: %zu bytes\\n", sizeof(deadeye_{name}));'
        for kind, field in re.findall(r"(?:deadeye_)?(\w+)\*? (\w+)(?:\[\d+\])?;", body):
            if not re.fullmatch(r"reserved|unused\d+", field):
                yield f'printf("{name}.{field}: {kind} at %zu\\n", offsetof(deadeye_{name}, {field}));'


def sizes_on_i386(header, code):
    """There, pointers are shorter and doubles are aligned less. Only an x86 compiler can say; it need not run anything."""
    names = re.findall(r"typedef struct deadeye_(\w+) \{", code)
    source = f"{header}\nint sizes[] = {{{', '.join(f'sizeof(deadeye_{name})' for name in names)}}};"
    assembly = subprocess.check_output(["cc", "-m32", "-ffreestanding", "-S", "-x", "c", "-", "-o", "-"], input=source, text=True)
    return [f"{name} on i386: {size} bytes" for name, size in zip(names, re.findall(r"\.long\s+(\d+)", assembly))]


def abi(header):
    """As a 64-bit machine has it."""
    code = " ".join(re.sub(r"/\*.*?\*/", "", header, flags=re.S).split()).replace("( ", "(")
    with tempfile.TemporaryDirectory() as folder:
        source = f'#include <stdio.h>\n{header}\nint main(void) {{ {" ".join(prints(code))} }}'
        subprocess.run(["cc", "-x", "c", "-", "-o", f"{folder}/abi"], input=source, text=True, check=True)
        numbers = subprocess.check_output([f"{folder}/abi"], text=True).splitlines()
    calls = re.findall(r"(?:DEADEYE_API|typedef) ([\w* ]+ (?:deadeye_\w+|\(\*\w+\))\(.*?\));", code)
    return numbers + (sizes_on_i386(header, code) if IS_X86 else []) + [call.replace("deadeye_", "") for call in calls]


class CAbi(unittest.TestCase):
    def test_nothing_was_removed_or_changed(self):
        """The generator's test runs this alone, on a header that has gained a field."""
        self.assertEqual(EXPECTED - set(abi(HEADER)), set())

    def test_nothing_was_changed_and_everything_new_is_pinned(self):
        self.assertEqual(complaints(EXPECTED, abi(HEADER)), [])

    def test_a_changed_value_or_a_moved_field_is_noticed(self):
        changed = HEADER.replace("DEADEYE_ARC_HIGH = 1", "DEADEYE_ARC_HIGH = 2")
        changed = changed.replace("deadeye_goal_kind kind;", "double first; deadeye_goal_kind kind;")
        self.assertLessEqual({"arc.high = 1", "goal.value: double at 8"}, EXPECTED - set(abi(changed)))


if __name__ == "__main__":
    unittest.main()
