import { instant, type Deadeye } from 'deadeye/slim';
import type { Settings } from './settings';

export interface Chance {
  /** That any one pellet hits, from 0 to 1. */
  pellet: number;
  /** That at least one pellet of a shot hits. */
  shot: number;
}

/** The chances of hitting the target, a disc that faces the muzzle, from this range with a cone of these radians. */
export function chanceAt(de: Deadeye, values: Settings, range: number, halfAngle: number): Chance {
  const { pattern, pellets, radius } = values;
  // The library's target is a ball. This one has the disc's outline, as seen from the muzzle.
  const ballRadius = range * Math.sin(Math.atan2(radius, range));
  const request = { target: { position: { x: range } }, speed: instant };
  const pellet = de.hitChance(request, de.aim(request), { pattern, halfAngle }, ballRadius, pellets);
  // A fan is the same at every shot, and a ring about the centre is all in or all out. Other pellets are independent.
  const isCertain = pattern === 'fan' || pattern === 'ring';
  const shot = isCertain ? Number(pellet > 0) : 1 - (1 - pellet) ** pellets;
  return { pellet, shot };
}
