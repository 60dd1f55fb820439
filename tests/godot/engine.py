"""What the tests share: fresh projects with the add-on unzipped into them, and runs of the engine whose logs must be clean."""

import functools
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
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
# All tests share those, so only one at a time may run the editor.
EDITOR = threading.Lock()
# By project: tests that need the same one wait for a single import.
IMPORTS: dict[str, threading.Lock] = {}


def complaints(log):
    """The lines of errors, warnings and leaks."""
    return re.findall(r"^.*(?:ERROR:|WARNING:|[Ll]eaked|still in use|Orphan StringName).*$", log, re.M)


@functools.cache
def imported(source: str) -> Path:
    """A project's folder, with the add-on, as the editor leaves it after a first look. That takes some seconds."""
    folder = Path(tempfile.mkdtemp(dir=SCRATCH.name)) / "project"
    with EDITOR:
        log = install(GODOT, Path(os.environ["DEADEYE_ADDON"]), ROOT / source, folder)
    assert not complaints(log), log
    return folder


def project(source: str, settings: str = "") -> Path:
    """A copy of a project's folder, for one test. `settings` are as in project.godot, and override that."""
    with IMPORTS.setdefault(source, threading.Lock()):
        original = imported(source)
    copy = shutil.copytree(original, Path(tempfile.mkdtemp(dir=SCRATCH.name)) / "project")
    (copy / "override.cfg").write_text(settings)
    return copy


def environment() -> dict[str, str]:
    """For one run. Games that run at once would otherwise rotate each other's logs."""
    return os.environ | {"XDG_DATA_HOME": tempfile.mkdtemp(dir=SCRATCH.name)}


def command(folder, *arguments, on_a_screen=False):
    start = ["xvfb-run", "-a", "-s", "-screen 0 1600x900x24", GODOT, *ON_A_SCREEN] if on_a_screen else [GODOT, *HEADLESS]
    return [*start, "--path", str(folder), *map(str, arguments)]


def run(folder, *arguments, on_a_screen=False, timeout=180):
    """Gives the log of a run that ended well."""
    line = command(folder, *arguments, on_a_screen=on_a_screen)
    done = subprocess.run(line, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=timeout, env=environment())
    assert done.returncode == 0, f"exit code {done.returncode}\n{done.stdout}"
    return done.stdout
