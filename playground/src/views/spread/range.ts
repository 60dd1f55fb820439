import type { Deadeye, Vec3, Weapon, WeaponState } from 'deadeye';
import type { Point } from '../../sketch';
import { tick } from '../../view';
import { weaponOf, type Settings } from './settings';

/** Pellets that show the pattern before the trigger is first pulled. */
const previewPellets = 150;
/** Older holes are dropped, so that the board does not fill up. */
const mostHoles = 500;

/** One weapon, fired along +x at a board. */
export class FiringRange {
  /** Metres right of and above the board's centre, oldest first. */
  holes: Point[] = [];
  shotsFired = 0;
  /** Those with at least one pellet on the target. */
  shotsOnTarget = 0;
  private readonly weapon: Weapon;
  private readonly state: WeaponState;
  private inputs: { kind: 'press' | 'release' }[] = [];
  private ticks = 0;

  constructor(
    de: Deadeye,
    private readonly values: Settings,
  ) {
    const definition = weaponOf(values);
    this.weapon = de.createWeapon(definition);
    this.state = this.weapon.initialState();
    const { spread, pellets: count, seed } = definition;
    for (let shot = 0; shot * count < previewPellets; shot++) {
      for (let index = 0; index < count; index++) {
        const direction = de.spreadDirection(spread, { forward: { x: 1 } }, { seed, shot, index, count });
        this.holes.push(this.onBoard(direction));
      }
    }
  }

  setTrigger(isHeld: boolean): void {
    this.inputs.push({ kind: isHeld ? 'press' : 'release' });
  }

  step(): void {
    const start = this.ticks * tick;
    this.ticks += 1;
    const shots = this.weapon.operate(this.state, { start, end: this.ticks * tick }, this.inputs);
    this.inputs = [];
    for (const shot of shots) {
      const pellets = Array.from({ length: this.values.pellets }, (_, index) => this.weapon.pellet(shot, index));
      const made = pellets.map(({ velocity }) => this.onBoard(velocity));
      const earlier = this.shotsFired === 0 ? [] : this.holes;
      this.holes = [...earlier, ...made].slice(-mostHoles);
      this.shotsFired += 1;
      if (made.some((hole) => this.isOnTarget(hole))) this.shotsOnTarget += 1;
    }
  }

  /** The half-angle that a shot would have now, in radians. */
  cone(): number {
    const shooterSpeed = 0;
    const stance = 1;
    return this.weapon.halfAngle(this.state, this.ticks * tick, shooterSpeed, stance);
  }

  isOnTarget([right, up]: Point): boolean {
    return Math.hypot(right, up) <= this.values.radius;
  }

  dispose(): void {
    this.weapon.dispose();
  }

  private onBoard({ x, y, z }: Vec3): Point {
    return [(-y / x) * this.values.range, (z / x) * this.values.range];
  }
}
