// Guesses which way is up in a level, and how long its unit is. The user can correct both.
import type { Quat } from 'deadeye';
import * as three from 'three';
import { faceOf, type Level } from './level';

/** For each axis that may be up in a file, the rotation that turns it to +z. Deadeye takes them at any length. */
export const uprightRotations = {
  x: { x: 0, y: -1, z: 0, w: 1 },
  y: { x: 1, y: 0, z: 0, w: 1 },
  z: { x: 0, y: 0, z: 0, w: 1 },
  '-x': { x: 0, y: 1, z: 0, w: 1 },
  '-y': { x: -1, y: 0, z: 0, w: 1 },
  '-z': { x: 1, y: 0, z: 0, w: 0 },
} satisfies Record<string, Quat>;
export type UpAxis = keyof typeof uprightRotations;

export interface Guesses {
  /** The likeliest comes first. */
  upAxes: UpAxis[];
  /** Metres in one unit of the file. */
  scale: number;
}

/** The bounds of a scenario's `scale`. */
export const scaleLimits = { min: 1e-9, max: 1e9 };

const axisNames = ['x', 'y', 'z'] as const;
/** glTF and most exporters have y up, and hardly any has x. */
const axisOdds = { x: 0.3, y: 1.2, z: 1 };
/** The share of vertices at each end of an axis that is left out of a size, such as a sky box's or a ground plane's. */
const outlierShare = 0.05;
/** In metres. A level of this size in its own units is taken to be in metres. */
const plausibleSize = { least: 3, usual: 50, most: 300 };
const metresInInch = 0.0254;

function sizeAlong({ corners }: Level, axis: number): number {
  const sorted = corners.filter((_, i) => i % 3 === axis).sort();
  const outliers = Math.floor(outlierShare * sorted.length);
  return sorted[sorted.length - 1 - outliers] - sorted[outliers];
}

/** A level is mostly floor, and is lower than it is wide. */
function likelyUpAxes(level: Level, sizes: number[]): UpAxis[] {
  const areaFacing = new three.Vector3();
  const triangle = new three.Triangle();
  const normal = new three.Vector3();
  for (let face = 0; face < level.materials.length; face++) {
    faceOf(level, face, triangle).getNormal(normal);
    areaFacing.addScaledVector(normal.multiply(normal), triangle.getArea());
  }
  // A flat level would otherwise divide by zero.
  const leastSize = Math.max(...sizes) / 100;
  const scored = axisNames.map((name, axis) => {
    return { name, score: (axisOdds[name] * areaFacing[name]) / (sizes[axis] + leastSize) };
  });
  return scored.sort((a, b) => b.score - a.score).map(({ name }) => name);
}

/** Metres in a unit: 1 if that is plausible, or else the inch or the power of ten that is nearest to a usual size. */
function likelyScale(size: number): number {
  if (size === 0 || (size >= plausibleSize.least && size <= plausibleSize.most)) return 1;
  const ideal = Math.log10(plausibleSize.usual / size);
  const exponent = Math.round(ideal);
  const isInches = Math.abs(Math.log10(metresInInch) - ideal) < Math.abs(exponent - ideal);
  return isInches ? metresInInch : three.MathUtils.clamp(Number(`1e${exponent}`), scaleLimits.min, scaleLimits.max);
}

export function guessesFor(level: Level): Guesses {
  const sizes = axisNames.map((_, axis) => sizeAlong(level, axis));
  return { upAxes: likelyUpAxes(level, sizes), scale: likelyScale(Math.max(...sizes)) };
}
