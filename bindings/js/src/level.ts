// The host's level is asked about every projectile in every tick, so its rays are objects that are used again, and
// only those that report a hit are read back.

import * as check from './checks.js';
import { trail } from './checks.js';
import { rayLayout } from './generated/callbacks.js';
import { writeVec3 } from './generated/layout.js';
import type { LevelRay, Vec3 } from './generated/types.js';
import type { Heap } from './heap.js';

/** A ray with its own vectors, which it gets back if the callback has put others in their place. */
interface Pooled {
  ray: LevelRay;
  from: Vec3;
  to: Vec3;
  normal: Vec3;
}

interface Pool {
  all: Pooled[];
  /** An array of rays for each length that has been asked for. */
  batches: LevelRay[][];
}

function newRay(): Pooled {
  // Fractions, so that engines keep these fields as doubles from the start.
  const [from, to, normal] = [0, 1, 2].map(() => ({ x: 0.5, y: 0.5, z: 0.5 }));
  return { ray: { from, to, radius: 0.5, mask: 0.5, fraction: 0.5, normal, id: 0.5 }, from, to, normal };
}

/** A key that is added to a ray comes after these. */
const rayFields = Object.keys(newRay().ray);

function readRay(view: DataView, at: number, { ray, from, to, normal }: Pooled): LevelRay {
  from.x = view.getFloat64(at + rayLayout.from, true);
  from.y = view.getFloat64(at + rayLayout.from + 8, true);
  from.z = view.getFloat64(at + rayLayout.from + 16, true);
  to.x = view.getFloat64(at + rayLayout.to, true);
  to.y = view.getFloat64(at + rayLayout.to + 8, true);
  to.z = view.getFloat64(at + rayLayout.to + 16, true);
  normal.x = normal.y = normal.z = 0;
  if (ray.from !== from || ray.to !== to) Object.assign(ray, { from, to });
  if (ray.normal !== normal) ray.normal = normal;
  ray.radius = view.getFloat64(at + rayLayout.radius, true);
  ray.mask = view.getUint32(at + rayLayout.mask, true);
  ray.fraction = 1;
  ray.id = view.getUint32(at + rayLayout.id, true);
  return ray;
}

function writeAnswer(heap: Heap, at: number, ray: LevelRay): void {
  trail[0] = 'a ray';
  if (typeof ray.fraction !== 'number') check.failNumber(1, 'fraction');
  heap.view.setFloat64(at + rayLayout.fraction, ray.fraction, true);
  heap.view.setUint32(at + rayLayout.id, check.whole(ray.id, 0, 0xffffffff, 1, 'id'), true);
  trail[1] = 'normal';
  writeVec3(heap, at + rayLayout.normal, ray.normal, 2);
}

function checkKeys(ray: LevelRay): void {
  let count = 0;
  for (const key in ray) {
    if (++count <= rayFields.length) continue;
    trail[0] = 'a ray';
    check.strayKey(ray, key, 1, rayFields.join(', '));
  }
}

/** Rays that get no answer must not pass through walls, or a referee would confirm their hits. */
export function blockRays({ view }: Heap, address: number, count: number): void {
  for (let at = address; at < address + count * rayLayout.size; at += rayLayout.size) {
    const coordinate = (vector: number, axis: number) => view.getFloat64(at + vector + 8 * axis, true);
    const back = [0, 1, 2].map((axis) => coordinate(rayLayout.from, axis) - coordinate(rayLayout.to, axis));
    back.forEach((part, axis) => view.setFloat64(at + rayLayout.normal + 8 * axis, part / Math.hypot(...back), true));
    view.setFloat64(at + rayLayout.fraction, 0, true);
  }
}

export function answerRays(heap: Heap, address: number, count: number, holder: object): void {
  // The pool is put back only if all goes well, so that no stray key stays on a ray.
  const pool = (heap.reused.rays as Pool | undefined) ?? { all: [], batches: [] };
  heap.reused.rays = undefined;
  while (pool.all.length < count) pool.all.push(newRay());
  const rays = (pool.batches[count] ??= []);
  for (let i = 0; i < count; i++) rays[i] = readRay(heap.view, address + i * rayLayout.size, pool.all[i]);

  (holder as { level(rays: LevelRay[]): void }).level(rays);

  for (let i = 0; i < count; i++) {
    const ray = rays[i];
    checkKeys(ray);
    if (ray.fraction !== 1) writeAnswer(heap, address + i * rayLayout.size, ray);
  }
  heap.reused.rays = pool;
}
