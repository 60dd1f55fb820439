"""Retakes the manual's pictures of the Godot add-on. Usage: pictures.py GODOT ZIP [PART_OF_A_PICTURE'S_NAME...]"""

import os
import shutil
import struct
import sys
import zlib
from collections import Counter
from pathlib import Path

os.environ |= {"DEADEYE_GODOT": sys.argv[1], "DEADEYE_ADDON": str(Path(sys.argv[2]).resolve())}

import engine  # noqa: E402
import tutorial  # noqa: E402


def colour_groups(counts):
    """Median cut: 256 groups of like colours. Counts are damped, so that small bright things keep their colours."""
    def measured(colours):
        spans = [max(channel) - min(channel) for channel in zip(*colours)]
        return max(spans) * sum(counts[colour] for colour in colours) ** 0.4, spans.index(max(spans)), colours

    groups = [measured(list(counts))]
    while len(groups) < 256 and max(groups)[0] > 0:
        groups.sort()
        _, channel, colours = groups.pop()
        middle = (min(colour[channel] for colour in colours) + max(colour[channel] for colour in colours)) / 2
        groups += [measured([colour for colour in colours if (colour[channel] > middle) == side]) for side in (False, True)]
    return [colours for _, _, colours in groups]


def write_png(path, raw):
    """With a palette, which takes a third of the room. `raw` is the width, the height, and three bytes for each pixel."""
    width, height = struct.unpack_from("<II", raw)
    pixels = list(struct.iter_unpack("BBB", raw[8:]))
    counts = Counter(pixels)
    groups = colour_groups(counts)
    index_of = {colour: index for index, colours in enumerate(groups) for colour in colours}
    palette = bytes(round(sum(c[channel] * counts[c] for c in colours) / sum(counts[c] for c in colours))
                    for colours in groups for channel in range(3))
    rows = b"".join(b"\0" + bytes(index_of[pixel] for pixel in pixels[y * width:(y + 1) * width]) for y in range(height))
    chunks = [b"IHDR" + struct.pack(">II5B", width, height, 8, 3, 0, 0, 0), b"PLTE" + palette, b"IDAT" + zlib.compress(rows, 9), b"IEND"]
    body = b"".join(struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + body)


def game(folder, scene, ticks):
    return folder, "--fixed-fps", 60, "--script", tutorial.DRIVERS / "picture.gd", "--", scene, ticks


def demo(name, ticks):
    return game(engine.project("bindings/godot/demo"), f"res://{name}/{name}.tscn", ticks)


def editor():
    folder = tutorial.project(4)
    shutil.copytree(engine.ROOT / "tests/godot/editor", folder, dirs_exist_ok=True)
    shutil.copy(tutorial.DRIVERS / "editor_picture.gd", folder / "addons/editor_test/plugin.gd")
    return folder, "--editor", "--"


PICTURES = {
    "tutorial_hit": lambda: game(tutorial.project(3), "res://range.tscn", 150),
    "tutorial_wall": lambda: game(tutorial.project(4), "res://range.tscn", 170),
    "tutorial_editor": editor,
    "tower_defence": lambda: demo("tower_defence", 1427),
    "bullet_hell": lambda: demo("bullet_hell", 340),
    "shooter": lambda: (engine.project("bindings/godot/demo"), "--fixed-fps", 60, "--script", tutorial.DRIVERS / "shooter_picture.gd",
                        "--", "--host", "--bind=127.0.0.1", "--port=0", "--lag=80"),
}

if __name__ == "__main__":
    for name, arguments in PICTURES.items():
        if any(part in name for part in sys.argv[3:] or [""]):
            raw = Path(engine.SCRATCH.name, name)
            log = engine.run(*arguments(), raw, on_a_screen=True, timeout=120)
            print(name, *(line for line in engine.complaints(log) if "V-Sync" not in line), sep="\n")
            write_png(engine.ROOT / f"docs/images/godot_{name}.png", raw.read_bytes())
