// The three weapons, described once for the page, the scenario and the code.
import type { Vec3 } from 'deadeye';
import { distance } from '../../view';
import { vec } from './rig';

export type WeaponName = 'rifle' | 'grenade' | 'rocket';

/** One pull of the trigger. */
export interface Shot {
  weapon: WeaponName;
  aim: Vec3;
  /** The server's tick when the shot gets there. */
  tick: number;
  /** Seconds by which the server rewinds it. */
  latency: number;
  /** Of the rifle. */
  penetration: number;
  blastRadius?: number;
}

/** How a shot leaves the muzzle. */
export interface Launch {
  /** For the rifle, only its direction counts. */
  velocity: Vec3;
  /** Seconds until it bursts. */
  lifetime: number;
}

export const tickRate = 60;
/** Seconds. It is more than the longest lag. */
export const maxRewind = 0.5;
export const muzzle = vec(0, 0, 1.5);
/** In metres. */
export const rifleRange = 200;
/** Metres a second. */
export const speeds = { rifle: 900, grenade: 18, rocket: 30 };
/** Seconds. */
export const longestFlight = 4;
/** How a grenade's throw is searched for. */
export const bankSearch = { maxBounces: 3, within: 0.3 };
/** Seconds from when a grenade gets to its target until it bursts. A grenade with no time at all would be refused. */
export const fuseDelay = 0.01;

/** The fields of its projectile type, in the order of the C++ struct. */
export function projectileType({ weapon, penetration }: Shot) {
  if (weapon === 'rifle') return { penetration };
  if (weapon === 'rocket') return { radius: 0.05, lifetime: longestFlight };
  const flight = { gravity: vec(0, 0, -9.81) };
  return { flight, radius: 0.07, lifetime: longestFlight, bounces: 65535, restitution: 0.6, friction: 0.1 };
}

export function straightLaunch({ weapon, aim }: Shot): Launch {
  const range = distance(muzzle, aim);
  const speed = speeds[weapon];
  if (range === 0) return { velocity: vec(speed, 0, 0), lifetime: longestFlight };
  const along = (axis: keyof Vec3) => ((aim[axis] - muzzle[axis]) / range) * speed;
  return { velocity: vec(along('x'), along('y'), along('z')), lifetime: longestFlight };
}

/** Where a rifle's shot ends if nothing stops it. */
export function endOfRange({ velocity }: Launch): Vec3 {
  const seconds = rifleRange / speeds.rifle;
  return vec(muzzle.x + velocity.x * seconds, muzzle.y + velocity.y * seconds, muzzle.z + velocity.z * seconds);
}
