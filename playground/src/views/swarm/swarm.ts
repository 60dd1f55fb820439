import type { ColliderHandle, Deadeye, Vec3, Weapon, WeaponState, World } from 'deadeye';
import { degree, tick } from '../../view';
import { fillTick, interval, lifetime, mostProjectiles, pierce, schema, type Settings } from './settings';

/** All that the page needs to show one moment. */
export interface Frame {
  /** The x, y and z of each projectile in turn. */
  projectiles: Float32Array;
  /** `flash` is 1 for a target that has just been hit, and fades to 0. */
  targets: { position: Vec3; flash: number }[];
  radius: number;
  hits: number;
  /** How far the sky has been filled, from 0 to 1. */
  filled: number;
  /** The mean time that the world takes for a tick. It is 0 before the first one. */
  milliseconds: number;
}

/** Targets turn back at this distance from the centre, in metres, which is the edge of the drawn ground. */
const fence = 70;
/** The share of a flash that is left after each tick. */
const flashDecay = 0.8;
/** The newest tick's weight in the mean time, which then follows the last third of a second. */
const timingWeight = 0.05;

/** Emitters stand in a zigzag row. */
function emitterAt(index: number, count: number): Vec3 {
  return { x: 16 * index - 8 * (count - 1), y: 14 * (index % 2) - 7, z: 1 };
}

/** Targets are strewn by whole-number arithmetic, which is the same in each language of the code panel. */
function targetAt(index: number): { position: Vec3; velocity: Vec3 } {
  return {
    position: { x: ((index * 37) % 121) - 60, y: ((index * 53) % 81) - 40, z: 1 },
    velocity: { x: (index % 7) - 3, y: (index % 5) - 2, z: 0 },
  };
}

/** Spiral emitters among moving targets. */
export class Swarm {
  private readonly world: World;
  private readonly weapon: Weapon;
  private readonly emitters: WeaponState[];
  private readonly targets: ColliderHandle[];
  private flashes: number[];
  private hits = 0;
  private milliseconds = 0;

  constructor(
    de: Deadeye,
    private readonly values: Settings,
  ) {
    const options = { maxProjectiles: mostProjectiles, maxColliders: schema.targets.max, history: 0 };
    this.world = de.createWorld(options, [{ lifetime, pierce }]);
    this.weapon = de.createWeapon(de.spiralEmitter(values.arms, values.twist * degree, values.speed, interval));
    this.emitters = Array.from({ length: values.emitters }, () => ({ ...this.weapon.initialState(), held: true }));
    this.targets = Array.from({ length: values.targets }, (_, id) =>
      this.world.addCollider({ ...targetAt(id), radius: values.radius, id }),
    );
    this.flashes = this.targets.map(() => 0);
  }

  /** Runs one long tick towards a full sky. */
  fill(): void {
    this.advance(fillTick);
    this.flashes.fill(0);
  }

  step(): void {
    this.flashes = this.flashes.map((flash) => flash * flashDecay);
    const took = this.advance(tick);
    const weight = this.milliseconds === 0 ? 1 : timingWeight;
    this.milliseconds += (took - this.milliseconds) * weight;
    for (const handle of this.targets) this.turnAtFence(handle);
  }

  frame(): Frame {
    const { world, hits, milliseconds } = this;
    const targets = this.targets.map((handle, id) => ({
      position: world.collider(handle).position,
      flash: this.flashes[id],
    }));
    const filled = Math.min(world.time() / lifetime, 1);
    return { projectiles: world.positions(), targets, radius: this.values.radius, hits, filled, milliseconds };
  }

  dispose(): void {
    this.world.dispose();
    this.weapon.dispose();
  }

  /** Fires and flies for some seconds. Gives the milliseconds that the world took. */
  private advance(seconds: number): number {
    const { world, weapon, emitters } = this;
    const start = world.time();
    const end = start + seconds;
    emitters.forEach((state, index) => {
      const muzzle = { position: emitterAt(index, emitters.length) };
      for (const shot of weapon.operate(state, { start, end, muzzle })) world.fire(weapon, shot);
    });
    const before = performance.now();
    const events = world.advance(end);
    const took = performance.now() - before;
    for (const { kind, id } of events) {
      if (kind !== 'hit') continue;
      this.hits += 1;
      this.flashes[id] = 1;
    }
    return took;
  }

  private turnAtFence(handle: ColliderHandle): void {
    const target = this.world.collider(handle);
    const { position, velocity } = target;
    const isOutside = Math.hypot(position.x, position.y) >= fence;
    const isLeaving = position.x * velocity.x + position.y * velocity.y > 0;
    if (!isOutside || !isLeaving) return;
    this.world.updateCollider(handle, { ...target, velocity: { x: -velocity.x, y: -velocity.y } });
  }
}
