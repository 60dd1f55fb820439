#!/usr/bin/env python3
"""Print a made-up recording of players who run, strafe and jump. Usage: sample_match.py [SECONDS [PLAYERS]]"""

import math
import random
import sys
from collections.abc import Iterator

from sample_level import BLOCKS

TICK = 1 / 60
GIRTH = 0.5


def is_in_a_wall(x: float, y: float) -> bool:
    return any(abs(x - b.x) < b.half_x + GIRTH and abs(y - b.y) < b.half_y + GIRTH for b in BLOCKS)


def player(seed: int) -> Iterator[tuple[int, float, float, float]]:
    """Yields epoch, x, y and z at each tick. It patrols the corners of sample_level.py's arena, and respawns now and then."""
    dice = random.Random(seed)
    corners = [(18, 12), (-18, 12), (-6, 0), (-18, -12), (18, -12), (6, 0)]
    for epoch in range(sys.maxsize):
        goal = dice.randrange(len(corners))
        x, y = map(float, corners[goal])
        z = vx = vy = vz = 0.0
        strafe = 1
        for tick in range(dice.randrange(1200, 3000)):
            if math.dist((x, y), corners[goal]) < 3:
                goal = (goal + 1) % len(corners)
            if tick % 30 == 0 and dice.random() < 0.7:
                strafe = -strafe
            heading = math.atan2(corners[goal][1] - y, corners[goal][0] - x) + 0.7 * strafe
            grip = 8 * TICK if z == 0 else TICK
            vx, vy = vx + (7 * math.cos(heading) - vx) * grip, vy + (7 * math.sin(heading) - vy) * grip
            vz = vz - 20 * TICK if z > 0 else 6.0 * (dice.random() < 0.008)
            if is_in_a_wall(x + vx * TICK, y):
                vx = 0
            if is_in_a_wall(x + vx * TICK, y + vy * TICK):
                vy = 0
            x, y, z = x + vx * TICK, y + vy * TICK, max(z + vz * TICK, 0)
            yield epoch, x, y, z


def main() -> None:
    seconds, count = [*map(int, sys.argv[1:]), *(90, 4)[len(sys.argv) - 1 :]]
    players = [player(seed) for seed in range(count)]
    print("t,id,epoch,x,y,z")
    for tick in range(seconds * 60):
        for number, (epoch, x, y, z) in enumerate([next(states) for states in players]):
            print(f"{tick * TICK:.6f},{number},{epoch},{x:.3f},{y:.3f},{z:.3f}")


if __name__ == "__main__":
    main()
