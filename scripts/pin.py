#!/usr/bin/env python3
"""Pin the self-check to what build/deadeye computes now. Raise simulation_version in the same commit,
unless only the learner has changed."""

import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ROOT / "src/selfcheck/selfcheck.cpp"

text = SOURCE.read_text()
for line in subprocess.run([ROOT / "build/deadeye", "selfcheck"], capture_output=True, text=True).stdout.splitlines():
    name, digits = line.split()
    text = re.sub(rf'(\{{"{name}",.*?)0x[0-9a-f]+', rf"\g<1>0x{digits}", text, count=1, flags=re.DOTALL)
SOURCE.write_text(text)
