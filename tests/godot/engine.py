"""What the tests share: fresh projects with the add-on unzipped into them, and runs of the engine whose logs must be clean."""

import functools
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "scripts"))

from godot_run import install  # noqa: E402

GODOT = os.environ["DEADEYE_GODOT"]
SCRATCH = tempfile.TemporaryDirectory(prefix="deadeye godot ")
HEADLESS = ["--headless", "--fixed-fps", "60"]
ON_A_SCREEN = ["--rendering-driver", "opengl3", "--audio-driver", "Dummy"]
os.environ["DEADEYE_ROOT"] = str(ROOT)
# The editor's settings and caches stay out of the user's own.
os.environ |= {f"XDG_{kind}_HOME": f"{SCRATCH.name}/{kind.lower()}" for kind in ("CONFIG", "DATA", "CACHE")}


def complaints(log):
    """The lines of errors, warnings and leaks."""
    return re.findall(r"^.*(?:ERROR:|WARNING:|[Ll]eaked|still in use|Orphan StringName).*$", log, re.M)


@functools.cache
def project(source, settings=""):
    """A copy of a project's folder, made once. `settings` are as in project.godot, and override that."""
    copy = Path(tempfile.mkdtemp(dir=SCRATCH.name)) / "project"
    log = install(GODOT, Path(os.environ["DEADEYE_ADDON"]), ROOT / source, copy)
    assert not complaints(log), log
    (copy / "override.cfg").write_text(settings)
    return copy


def command(folder, *arguments, on_a_screen=False):
    start = ["xvfb-run", "-a", "-s", "-screen 0 1600x900x24", GODOT, *ON_A_SCREEN] if on_a_screen else [GODOT, *HEADLESS]
    return [*start, "--path", str(folder), *map(str, arguments)]


def run(folder, *arguments, on_a_screen=False, timeout=180):
    """Gives the log of a run that ended well."""
    line = command(folder, *arguments, on_a_screen=on_a_screen)
    done = subprocess.run(line, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=timeout)
    assert done.returncode == 0, f"exit code {done.returncode}\n{done.stdout}"
    return done.stdout
