#!/usr/bin/env python3
"""Print the arena of sample_match.py as a Wavefront OBJ, in metres with z up."""

from typing import NamedTuple


class Block(NamedTuple):
    """A box that stands on the floor."""

    x: float
    y: float
    half_x: float
    half_y: float
    height: float
    material: str


FLOOR = -0.9  # A recording follows the middle of each player.
OUTER_WALLS = [Block(x, 0, 0.5, 17, 5, "brick") for x in (-23.5, 23.5)] + [
    Block(0, y, 23, 0.5, 5, "brick") for y in (-16.5, 16.5)
]
COVER = [
    Block(0, 0, 0.5, 5, 4, "brick"),
    *[Block(x, 0, 3, 1.5, 3, "brick") for x in (-17, 17)],
    *[Block(x, y, 1, 1, 4, "stone") for x in (-5, 5) for y in (-7, 7)],
    *[Block(0, y, 1.2, 0.6, 1.4, "wood") for y in (-14.5, 14.5)],
]
BLOCKS = OUTER_WALLS + COVER
# The corners of each side of a block, counter-clockwise from outside and counted back from its last vertex.
SIDES = ["-8 -7 -5 -6", "-4 -2 -1 -3", "-8 -4 -3 -7", "-6 -5 -1 -2", "-8 -6 -2 -4", "-7 -3 -1 -5"]


def main() -> None:
    print("usemtl ground")
    for corner in [(-24, -17), (24, -17), (24, 17), (-24, 17)]:
        print("v", *corner, FLOOR)
    print("f 1 2 3 4")
    for block in BLOCKS:
        print("usemtl", block.material)
        for x in (block.x - block.half_x, block.x + block.half_x):
            for y in (block.y - block.half_y, block.y + block.half_y):
                for z in (FLOOR, FLOOR + block.height):
                    print(f"v {x:g} {y:g} {z:g}")
        for side in SIDES:
            print("f", side)


if __name__ == "__main__":
    main()
