// All that stays the same from one shot to the next. The world is in metres, with z up and the shooter at its origin.
import type { Deadeye, Mesh, Quat, Vec3 } from 'deadeye';
import * as three from 'three';
import { uprightRotations, type UpAxis } from './axes';
import type { Level } from './level';
import type { Player } from './rig';

export interface Setup {
  /** With `scale` applied, in the axes of its file. */
  level: Level;
  up: UpAxis;
  /** Metres in one unit of the file. */
  scale: number;
  /** Where the level's origin is. */
  position: Vec3;
  /** Their ids count from 1. */
  players: Player[];
  /** For each material, the penetration that a metre of it uses up. */
  resistances: number[];
  /** The height above which the level is not drawn, so that one with a roof can be seen into. */
  cutaway: number;
}

/** A cutaway this many metres up hides nothing that a shot can reach. */
export const noCutaway = 1000;

/** Metres that a lone face counts as. Without it, a level of thin walls would stop nothing. */
export const sheetThickness = 0.05;

export function isGlass(materialName: string): boolean {
  return /glass/i.test(materialName);
}

export function isWood(materialName: string): boolean {
  return /wood|plank|crate|board/i.test(materialName);
}

/** With a penetration of 1, a shot gets through 50 cm of glass or 25 cm of wood, and not even a sheet of the rest. */
export function usualResistance(materialName: string): number {
  if (isGlass(materialName)) return 2;
  return isWood(materialName) ? 4 : 30;
}

export function placementOf({ up, position }: Pick<Setup, 'up' | 'position'>): { position: Vec3; rotation: Quat } {
  return { position, rotation: uprightRotations[up] };
}

/** The same placement, for three.js. */
export function levelToWorld({ up, position }: Pick<Setup, 'up' | 'position'>): three.Matrix4 {
  const { x, y, z, w } = uprightRotations[up];
  const rotation = new three.Quaternion(x, y, z, w).normalize();
  return new three.Matrix4().makeRotationFromQuaternion(rotation).setPosition(position.x, position.y, position.z);
}

export function meshOf(de: Deadeye, { corners, materials }: Level): Mesh {
  const indices = Uint32Array.from({ length: corners.length / 3 }, (_, i) => i);
  return de.createMesh(corners, indices, { materials });
}
