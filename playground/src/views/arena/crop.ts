// A large level would bury the copied code in numbers, so the code gets only the faces that its shot comes near.
import type { Vec3 } from 'deadeye';
import * as three from 'three';
import { faceOf, type Level } from './level';
import type { Outcome } from './play';
import { levelToWorld, type Setup } from './setup';
import { endOfRange, muzzle, type Shot } from './weapons';

/** In metres. The margin covers a projectile's radius and the path's chords. */
const pathMargin = 0.2;
/** Metres of path in one box. A long box that lies askew would take in most of the level. */
const boxLength = 2;
/** Metres from a player's nearest point to their farthest, all of which a blast's cover is sampled at. */
const playerSize = 2;

function boxesAlong(path: Vec3[]): three.Box3[] {
  const points = path.map((point) => new three.Vector3().copy(point));
  return points.slice(1).flatMap((to, i) => {
    const from = points[i];
    const pieces = Math.ceil(from.distanceTo(to) / boxLength);
    return Array.from({ length: pieces }, (_, piece) => {
      const ends = [piece, piece + 1].map((end) => from.clone().lerp(to, end / pieces));
      return new three.Box3().setFromPoints(ends).expandByScalar(pathMargin);
    });
  });
}

function boxesAround(shot: Shot, { launch, path, happenings, last }: Outcome): three.Box3[] {
  // A wall's far side decides whether a rifle gets through, so the line goes on past where the shot stopped.
  if (shot.weapon === 'rifle') return boxesAlong([muzzle, endOfRange(launch)]);
  const burst = last?.point ?? muzzle;
  const victims = happenings.filter(({ kind }) => kind === 'splash');
  const sightLines = victims.map(({ point }) => {
    return new three.Box3().expandByPoint(new three.Vector3().copy(point)).expandByScalar(playerSize);
  });
  for (const box of sightLines) box.expandByPoint(new three.Vector3().copy(burst)).expandByScalar(pathMargin);
  return [...boxesAlong(path), ...sightLines];
}

function facesIn(level: Level, boxes: three.Box3[]): number[] {
  const whole = boxes.reduce((all, box) => all.union(box), new three.Box3());
  const triangle = new three.Triangle();
  const bounds = new three.Box3();
  return [...level.materials.keys()].filter((face) => {
    const { a, b, c } = faceOf(level, face, triangle);
    bounds.setFromPoints([a, b, c]);
    if (!whole.intersectsBox(bounds)) return false;
    return boxes.some((box) => box.intersectsBox(bounds) && box.intersectsTriangle(triangle));
  });
}

export function croppedSetup(setup: Setup, shot: Shot, outcome: Outcome): Setup {
  const { level } = setup;
  const toLevel = levelToWorld(setup).invert();
  const boxes = boxesAround(shot, outcome).map((box) => box.applyMatrix4(toLevel));
  const near = facesIn(level, boxes);
  // A mesh needs a face, even for a shot at the sky. The one under the shooter's feet is sure to have area.
  const underfoot = new three.Box3().expandByPoint(new three.Vector3()).expandByScalar(pathMargin);
  const faces = near.length > 0 ? near : facesIn(level, [underfoot.applyMatrix4(toLevel)]);

  const used = [...new Set(faces.map((face) => level.materials[face]))];
  const cropped = {
    fileName: level.fileName,
    corners: Float32Array.from(faces.flatMap((face) => [...level.corners.subarray(9 * face, 9 * face + 9)])),
    materials: faces.map((face) => used.indexOf(level.materials[face])),
    materialNames: used.map((material) => level.materialNames[material]),
  };
  return { ...setup, level: cropped, resistances: used.map((material) => setup.resistances[material]) };
}
