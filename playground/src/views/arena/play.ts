// Plays one shot in a fresh world, tick by tick from time 0, in the order that `deadeye run` does.
import type { ColliderHandle, Deadeye, Event, Mesh, Vec3, World } from 'deadeye';
import { bodyParts, stanceAt, type Player } from './rig';
import { placementOf, sheetThickness, type Setup } from './setup';
import * as weapons from './weapons';
import { muzzle, tickRate, type Launch, type Shot } from './weapons';

/** One row of what `deadeye run` prints. */
export interface Happening {
  kind: Event['kind'] | 'splash';
  point: Vec3;
  /** The id of the player whom it happened to, and the index of their part. */
  victim?: { player: number; part: number };
  /** Of the level's face that was met. */
  material?: number;
  /** For a splash: the metres from the blast, and the share of the player that walls hide from it. */
  blast?: { distance: number; cover: number };
}

export interface Outcome {
  launch: Launch;
  /** Whether `aimBank` found a way to the target. It is asked only for a grenade. */
  isBanked: boolean;
  happenings: Happening[];
  /** The line that the shot followed. */
  path: Vec3[];
  /** Where a projectile was after each tick of its flight. */
  flight: Vec3[];
  /** The event that ended it. */
  last?: Event;
}

/** Enough for a smooth curve. Its corners are put in besides. */
const previewPoints = 80;

/** A world with the level in it. The players come in later, so that a throw is aimed by the walls alone. */
export function levelWorld(de: Deadeye, setup: Setup, mesh: Mesh, shot: Shot): World {
  const options = {
    maxProjectiles: 1,
    maxColliders: setup.players.length + 1,
    maxParts: setup.players.length * bodyParts.length,
    maxRewind: weapons.maxRewind,
    materials: setup.resistances.map((resistance) => ({ resistance, sheetThickness })),
  };
  const world = de.createWorld(options, [weapons.projectileType(shot)]);
  world.addMesh(mesh, placementOf(setup));
  return world;
}

/** Moves a world's players, and so fills its history. */
export class Match {
  tick = 0;
  private readonly rigs: ColliderHandle[];

  constructor(
    private readonly world: World,
    private readonly players: Player[],
  ) {
    const parts = bodyParts.map(({ box }) => box);
    this.rigs = players.map((player, i) => world.addRig({ parts, id: i + 1 }, this.poseOf(player)));
  }

  advanceTo(tick: number): void {
    while (this.tick < tick) this.advance(() => {});
  }

  /** Events are reported before the players are posed again, because a pose changes the last tick's history. */
  advance(report: (event: Required<Event>) => void): void {
    this.tick += 1;
    this.world.advance(this.tick / tickRate).forEach(report);
    this.rigs.forEach((rig, i) => this.world.pose(rig, this.poseOf(this.players[i])));
  }

  private poseOf(player: Player) {
    const { bones, velocity } = stanceAt(player, this.tick / tickRate);
    return { bones, velocity };
  }
}

/** A grenade's fuse is timed to its arrival. If it has no way there, the nearest throw is taken. */
function aimShot(world: World, shot: Shot): Pick<Outcome, 'launch' | 'isBanked'> {
  if (shot.weapon === 'grenade') {
    const request = { shooter: { position: muzzle }, target: { position: shot.aim }, speed: weapons.speeds.grenade };
    const { status, velocity, time } = world.aimBank({ ...request, ...weapons.bankSearch }).shot;
    const hasThrow = Number.isFinite(time) && Math.hypot(velocity.x, velocity.y, velocity.z) > 0;
    if (hasThrow) return { launch: { velocity, lifetime: time + weapons.fuseDelay }, isBanked: status === 'ok' };
  }
  return { launch: weapons.straightLaunch(shot), isBanked: false };
}

function happeningOf({ kind, point, id, part, material }: Required<Event>): Happening {
  if (kind === 'hit') return { kind, point, victim: { player: id, part } };
  return kind === 'expire' ? { kind, point } : { kind, point, material };
}

function splashesOf(world: World, { point, time, normal }: Event, radius: number): Happening[] {
  return world.splash({ centre: point, radius, time, normal }).map((victim) => ({
    kind: 'splash',
    point: victim.point,
    victim: { player: victim.id, part: victim.part },
    blast: { distance: victim.distance, cover: victim.cover },
  }));
}

/** The points of a preview that spans a whole lifetime, with the events put in, up to the last of those. */
function flownPath(preview: Vec3[], launchTime: number, { lifetime }: Launch, events: Event[]): Vec3[] {
  const endTime = events.at(-1)?.time ?? Infinity;
  const samples = preview
    .map((point, i) => ({ point, time: launchTime + (lifetime * i) / (preview.length - 1) }))
    .filter(({ time }) => time <= endTime);
  return [...samples, ...events].sort((a, b) => a.time - b.time).map(({ point }) => point);
}

function playIn(world: World, players: Player[], shot: Shot): Outcome {
  const aimed = aimShot(world, shot);
  const projectile = { position: muzzle, ...aimed.launch };
  const isHitscan = shot.weapon === 'rifle';
  const preview = isHitscan ? [] : world.preview(projectile, projectile.lifetime, previewPoints);

  const events: Event[] = [];
  const happenings: Happening[] = [];
  const report = (event: Required<Event>) => {
    events.push(event);
    happenings.push(happeningOf(event));
    if (event.isFinal && shot.blastRadius) happenings.push(...splashesOf(world, event, shot.blastRadius));
  };
  const match = new Match(world, players);
  match.advanceTo(shot.tick);
  const time = world.time() - shot.latency;

  if (isHitscan) {
    world.hitscan({ ...projectile, time }, weapons.rifleRange).forEach(report);
    const last = events.find(({ isFinal }) => isFinal);
    const path = [muzzle, ...events.map(({ point }) => point)];
    if (!last) path.push(weapons.endOfRange(aimed.launch));
    return { ...aimed, happenings, path, flight: [], last };
  }

  const handle = world.spawn({ ...projectile, time });
  const flight: Vec3[] = [];
  while (world.projectileCount() > 0) {
    flight.push(world.body(handle).position);
    match.advance(report);
  }
  return { ...aimed, happenings, path: flownPath(preview, time, aimed.launch, events), flight, last: events.at(-1) };
}

export function play(de: Deadeye, setup: Setup, mesh: Mesh, shot: Shot): Outcome {
  const world = levelWorld(de, setup, mesh, shot);
  try {
    return playIn(world, setup.players, shot);
  } finally {
    world.dispose();
  }
}
