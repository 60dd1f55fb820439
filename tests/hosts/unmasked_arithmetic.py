"""Fails if a public function can reach floating-point arithmetic without first passing DEADEYE_MASK_TRAPS.

Usage: unmasked_arithmetic.py OBJECT, where OBJECT is the whole library for x86-64, built by Clang with
-O0 -ffunction-sections. Nothing is inlined there, so a function masks traps exactly if it reads MXCSR. A function whose
address is taken counts as called.
"""

import re
import subprocess
import sys

ARITHMETIC = re.compile(r"\tv?((add|sub|mul|div|sqrt|min|max|round|u?comi|cmp\w*)[sp][sd]|cvt\w+)\s")
LIBM = {"sqrt", "sqrtf", "frexp", "ldexp"}
# The C API, and the C++ one without its private namespaces, `Access` and `operator==`.
PUBLIC = re.compile(r"deadeye_|_ZNK?7deadeye(?!6detail|4jobs|4avx2|1c|12_GLOBAL__N|.*6Access|.*eqERKS)")
# A Callback only stores its callable, for a call that masks traps to run.
HARMLESS = re.compile(r"_ZN7deadeye(8Callback|6detail12solid_extent)")


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def read_functions(path):
    """Each function's disassembly, and the names of the public ones."""
    listing = output_of("llvm-objdump-19", "--disassemble", "--reloc", "--no-show-raw-insn", path)
    bodies = dict(re.findall(r"^0+ <(\S+)>:\n(.*?)\n(?:\n|\Z)", listing, re.M | re.S))
    return bodies, [name for name in bodies if PUBLIC.match(name)]


def way_to_arithmetic(name, bodies, seen):
    """A chain of calls that ends in arithmetic and masks nothing, or None."""
    if name in LIBM:
        return [name]
    body = bodies.get(name, "")
    if name in seen or HARMLESS.match(name) or "stmxcsr" in body:
        return None
    seen.add(name)
    if ARITHMETIC.search(body):
        return [name]
    for callee in re.findall(r"R_X86_64_\w+\s+(?:\.text\.)?([\w$]+)", body):
        if way := way_to_arithmetic(callee, bodies, seen):
            return [name, *way]
    return None


def main():
    bodies, public = read_functions(sys.argv[1])
    masking = [name for name in public if "stmxcsr" in bodies[name]]
    computing = [name for name, body in bodies.items() if ARITHMETIC.search(body)]
    if len(masking) < 100 or len(computing) < 100:
        sys.exit("The disassembly was not understood.")
    leaks = [way for name in public if (way := way_to_arithmetic(name, bodies, set()))]
    for way in leaks:
        print("\n    ".join(output_of("c++filt", "--no-params", *way).splitlines()))
    if leaks:
        sys.exit(f"{len(leaks)} public functions do arithmetic with the host's traps on. See src/math/traps.hpp.")
    print(f"None of {len(public)} public functions does arithmetic with the host's traps on.")


if __name__ == "__main__":
    main()
