#!/usr/bin/env python3
"""Print a made-up recording of players who run, strafe and jump. Usage: sample_match.py [SECONDS [PLAYERS]]"""

import math
import random
import sys
from collections.abc import Iterator

TICK = 1 / 60


def player(seed: int) -> Iterator[tuple[int, float, float, float]]:
    """Yields epoch, x, y and z at each tick. It patrols the corners of an arena, and respawns now and then."""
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
