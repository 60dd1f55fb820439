// Places the shooter and the players in the user's level. Spots for the shooter are tried beside a sample of its
// faces, and ranked by the floor in sight and the walls around. The players then go on rings about the chosen spot.
import type { Deadeye, Vec3 } from 'deadeye';
import * as three from 'three';
import type { UpAxis } from './axes';
import { Floor, raised, type Spot } from './floor';
import type { Level } from './level';
import { headHeight, patrolSeconds, vec, type Player } from './rig';
import { noCutaway, type Setup } from './setup';

/** Enough to find the main rooms of a deathmatch level within a fraction of a second. */
const sampledFaces = 120;
/** Metres from the shooter, with the best for a first player first. */
const ringRadii = [9, 12, 6, 15, 4, 2.5, 1.5];
const compass = Array.from({ length: 12 }, (_, i) => {
  return new three.Vector3(Math.cos((Math.PI * i) / 6), Math.sin((Math.PI * i) / 6), 0);
});
/** In metres: how far from a face or over the shooter's floor a search starts, and how far down it goes. */
const search = { offset: 1.5, depth: 3 };
/** Metres within which a wall counts as being around the shooter. */
const wallReach = 20;
/** A room must beat a bare roof even if it is wound inside out, and the ground beside a block must beat its inside. */
const merits = { mostSeen: 12, mostWalls: 4, wall: 3, outside: 10 };
/** Whether each player should be in the shooter's sight. The third is hidden, for a bank shot. */
const wantsSight = [true, true, false, true];
/** Metres between players, the most first, and the lengths of walk that are tried. */
const spacings = [4, 1];
const walkLengths = [6, 4, 2, 1];
/** Metres of wall that a cutaway leaves, and its gap below a lower ceiling. */
const cutaway = { height: 2.6, gap: 0.05 };

interface Neighbour {
  feet: three.Vector3;
  isSeen: boolean;
}

interface Site {
  feet: three.Vector3;
  neighbours: Neighbour[];
  merit: number;
}

function* shooterSpots(floor: Floor, faceCount: number): Generator<Spot> {
  const samples = Math.min(sampledFaces, faceCount);
  for (let i = 0; i < samples; i++) {
    const face = floor.face(Math.floor((i * faceCount) / samples));
    const normal = face.getNormal(new three.Vector3());
    for (const offset of [search.offset, -search.offset]) {
      const beside = face.getMidpoint(new three.Vector3()).addScaledVector(normal, offset);
      const spot = floor.spotUnder(beside, search.depth);
      if (spot) yield spot;
    }
  }
}

function siteAt(floor: Floor, { feet, isOutside }: Spot): Site {
  const eye = raised(feet, search.offset);
  const towards = (direction: three.Vector3, metres: number) => eye.clone().addScaledVector(direction, metres);
  const neighbours = ringRadii
    .flatMap((radius) => compass.map((direction) => floor.spotUnder(towards(direction, radius), search.depth)))
    .filter((spot): spot is Spot => spot?.isOutside === isOutside)
    .map((spot) => ({ feet: spot.feet, isSeen: floor.isClear(eye, raised(spot.feet, headHeight)) }));
  const seen = neighbours.filter(({ isSeen }) => isSeen).length;
  const walls = compass.filter((direction) => !floor.isClear(eye, towards(direction, wallReach))).length;
  const forSight = Math.min(seen, merits.mostSeen);
  const forWalls = merits.wall * Math.min(walls, merits.mostWalls);
  // Of sites that are otherwise equal, the one with more in sight is the better.
  const tieBreak = seen / (ringRadii.length * compass.length);
  return { feet, neighbours, merit: forSight + forWalls + (isOutside ? merits.outside : 0) + tieBreak };
}

/** The ends of the longest walk through a spot, along a direction. */
function walkAlong(floor: Floor, feet: three.Vector3, direction: three.Vector3): three.Vector3[] | undefined {
  for (const length of walkLengths) {
    const [from, to] = [-length / 2, length / 2].map((offset) => {
      return floor.spotUnder(raised(feet, search.offset).addScaledVector(direction, offset), search.depth)?.feet;
    });
    if (from && to && floor.canWalk(from, to)) return [from, to];
  }
  return undefined;
}

/** Lag shows best on a player who crosses the shooter's line of sight. */
function walkAcross(floor: Floor, feet: three.Vector3, shooter: three.Vector3): three.Vector3[] | undefined {
  return walkAlong(floor, feet, new three.Vector3(shooter.y - feet.y, feet.x - shooter.x, 0).normalize());
}

function chooseNeighbours(floor: Floor, site: Site): three.Vector3[] {
  const chosen: three.Vector3[] = [];
  for (const isWantedSeen of wantsSight) {
    const free = spacings.flatMap((spacing) => {
      return site.neighbours.filter(({ feet }) => chosen.every((other) => other.distanceTo(feet) >= spacing));
    });
    const wanted = free.filter(({ isSeen }) => isSeen === isWantedSeen);
    const best = wanted.find(({ feet }) => walkAcross(floor, feet, site.feet)) ?? wanted[0] ?? free[0];
    if (best) chosen.push(best.feet);
  }
  return chosen;
}

/** Keeps the numbers in the code and the scenario short. */
export function toMillimetres({ x, y, z }: Vec3): Vec3 {
  const rounded = (metres: number) => Number(metres.toFixed(3));
  return vec(rounded(x), rounded(y), rounded(z));
}

function playerAt(floor: Floor, feet: three.Vector3, shooter: three.Vector3): Player {
  const [from, to] = walkAcross(floor, feet, shooter) ?? [feet, feet];
  const velocity = toMillimetres(to.clone().sub(from).divideScalar(patrolSeconds));
  const heading = Number(Math.atan2(velocity.y, velocity.x).toFixed(3));
  return { position: toMillimetres(from.clone().sub(shooter)), velocity, heading };
}

export type Spawns = Pick<Setup, 'position' | 'players' | 'cutaway'>;

/** Uses the site of this rank, where 0 is the best. Gives nothing if the level has no floor with room for two. */
export function findSpawns(de: Deadeye, level: Level, up: UpAxis, rank: number): Spawns | undefined {
  const floor = new Floor(de, level, up);
  try {
    const sites = Array.from(shooterSpots(floor, level.materials.length), (spot) => siteAt(floor, spot))
      .filter(({ neighbours }) => neighbours.length > 0)
      .sort((a, b) => b.merit - a.merit);
    if (sites.length === 0) return undefined;
    const site = sites[rank % sites.length];
    const ceiling = floor.ceilingOver(site.feet);
    const headroom = ceiling ? ceiling.point.z - site.feet.z : Infinity;
    return {
      position: toMillimetres(site.feet.clone().negate()),
      players: chooseNeighbours(floor, site).map((feet) => playerAt(floor, feet, site.feet)),
      cutaway: Math.min(ceiling ? cutaway.height : noCutaway, Number((headroom - cutaway.gap).toFixed(2))),
    };
  } finally {
    floor.dispose();
  }
}
