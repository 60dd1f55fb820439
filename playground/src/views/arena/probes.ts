// The casts that the drawing needs: what is under the pointer, and where walls stop a blast.
import type { Event, Vec3, World } from 'deadeye';
import * as three from 'three';
import { aimReach } from './settings';
import { toMillimetres } from './spawns';
import { rifleRange, type WeaponName } from './weapons';

/** In metres. A grenade is aimed off a wall, where its centre can get to, and a straight shot just into a player. */
const aimOffset = { grenade: 0.15, player: 0.02 };
/** Metres at which a ray that meets nothing is aimed. */
const skyDistance = 60;
/** Metres by which a blast's outline is lifted off the surface that it is on. */
const blastLift = 0.05;
const blastRays = 240;

export interface Pointing {
  ray: three.Ray;
  weapon: WeaponName;
  /** The times at which players are drawn there, with the one that is drawn on top first. */
  times: number[];
  /** The height above which walls are not drawn. Absent if none is. */
  cutaway?: number;
}

function wallUnder(world: World, { ray, cutaway }: Pointing) {
  if (cutaway === undefined) return undefined;
  const cut = new three.Plane(new three.Vector3(0, 0, -1), cutaway);
  const crossing = ray.intersectPlane(cut, new three.Vector3());
  const far = ray.at(10 * rifleRange, new three.Vector3());
  const [from, to] = ray.origin.z > cutaway ? [crossing, far] : [ray.origin, crossing ?? far];
  return from ? world.cast({ from, to, filter: { targets: false } }) : undefined;
}

function pointUnder(world: World, pointing: Pointing): three.Vector3 {
  const { ray, weapon, times } = pointing;
  const to = ray.at(10 * rifleRange, new three.Vector3());
  // Players are drawn through walls, so they are picked through walls.
  for (const time of times) {
    const player = world.cast({ from: ray.origin, to, time, filter: { walls: false } });
    if (player) return new three.Vector3().copy(player.point).addScaledVector(ray.direction, aimOffset.player);
  }
  const wall = wallUnder(world, pointing);
  if (!wall) return ray.at(skyDistance, new three.Vector3());
  const offset = weapon === 'grenade' ? aimOffset.grenade : 0;
  return new three.Vector3().copy(wall.normal).multiplyScalar(offset).add(wall.point);
}

export function aimUnder(world: World, pointing: Pointing): Vec3 {
  return toMillimetres(pointUnder(world, pointing).clampLength(0, aimReach));
}

/** A level slice through a blast: its centre, and then a closed outline with a shadow behind each wall. */
export function blastFan(world: World, { point, normal }: Event, radius: number): Vec3[] {
  const from = new three.Vector3().copy(normal).multiplyScalar(blastLift).add(point);
  const outline = Array.from({ length: blastRays + 1 }, (_, i) => {
    const angle = (2 * Math.PI * i) / blastRays;
    const to = new three.Vector3(Math.cos(angle), Math.sin(angle), 0).multiplyScalar(radius).add(from);
    return world.cast({ from, to, filter: { targets: false } })?.point ?? to;
  });
  return [from, ...outline];
}
