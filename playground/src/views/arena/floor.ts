// Asks Deadeye's casts where in a level a player can stand and walk.
import type { Contact, Deadeye, Scene } from 'deadeye';
import * as three from 'three';
import type { UpAxis } from './axes';
import { faceOf, type Level } from './level';
import { vec } from './rig';
import { levelToWorld, meshOf, placementOf } from './setup';

export interface Spot {
  feet: three.Vector3;
  /** Whether the faces' winding puts it outside every solid. Not every level is wound with care. */
  isOutside: boolean;
}

/** The upward share of the normal of a 45 degree slope, which is the steepest that is floor. */
const leastFloorNormal = 0.7;
/** A standing player, as a sphere that goes from knee to head. */
const body = { radius: 0.35, bottom: 0.55, top: 1.5 };
/** In metres. A walk is checked at these intervals, and may be this far off the floor. */
const walkCheck = { interval: 0.25, tolerance: 0.05 };
/** Metres up to which a ceiling is looked for. */
const highestCeiling = 100;

export function raised(point: three.Vector3, height: number): three.Vector3 {
  return point.clone().setZ(point.z + height);
}

/** A level that is turned upright about its own origin. */
export class Floor {
  private readonly scene: Scene;
  private readonly toWorld: three.Matrix4;

  constructor(
    de: Deadeye,
    private readonly level: Level,
    up: UpAxis,
  ) {
    const upright = { up, position: vec(0, 0, 0) };
    const mesh = meshOf(de, level);
    this.scene = de.createScene({ maxColliders: 1, maxParts: 0, history: 0 });
    this.scene.addMesh(mesh, placementOf(upright));
    mesh.dispose();
    this.toWorld = levelToWorld(upright);
  }

  dispose(): void {
    this.scene.dispose();
  }

  face(index: number): three.Triangle {
    const triangle = faceOf(this.level, index);
    for (const corner of [triangle.a, triangle.b, triangle.c]) corner.applyMatrix4(this.toWorld);
    return triangle;
  }

  isClear(from: three.Vector3, to: three.Vector3, radius = 0): boolean {
    return !this.scene.castAny({ from, to, radius });
  }

  ceilingOver(feet: three.Vector3): Contact | undefined {
    return this.scene.cast({ from: raised(feet, body.top), to: raised(feet, highestCeiling) });
  }

  /** The first surface within `depth` below a point, if a player can stand on it. */
  spotUnder(point: three.Vector3, depth: number): Spot | undefined {
    const ground = this.scene.cast({ from: point, to: raised(point, -depth) });
    if (!ground || ground.normal.z < leastFloorNormal) return undefined;
    const feet = new three.Vector3().copy(ground.point);
    if (!this.isClear(raised(feet, body.bottom), raised(feet, body.top), body.radius)) return undefined;
    const ceiling = this.ceilingOver(feet);
    return { feet, isOutside: this.isFront(ground) && (!ceiling || this.isFront(ceiling)) };
  }

  /** Whether there is floor, and room, all along a straight line. */
  canWalk(from: three.Vector3, to: three.Vector3): boolean {
    const checks = Math.ceil(from.distanceTo(to) / walkCheck.interval);
    for (let i = 0; i <= checks; i++) {
      const feet = from.clone().lerp(to, i / checks);
      if (!this.spotUnder(raised(feet, walkCheck.tolerance), 2 * walkCheck.tolerance)) return false;
    }
    return true;
  }

  private isFront({ part, normal }: Contact): boolean {
    return this.face(part).getNormal(new three.Vector3()).dot(normal) > 0;
  }
}
