// Measuring and checking the arrays that calls are given. `depth` and `key` name an argument, as in checks.ts.

import * as check from './checks.js';
import { DeadeyeError } from './errors.js';
import type { Bytes } from './given.js';
import type { Heap } from './heap.js';

/** The bytes that an array takes in a frame, where each starts at a multiple of 8. */
export function room(count: number, size: number): number {
  return Math.ceil((count * size) / 8) * 8;
}

/** An array that is left out is empty. */
export function countOf(items: unknown, depth: number, key: string): number {
  return items === undefined || items === null ? 0 : check.length(items, depth, key);
}

/** Whether a list of vectors or transforms is given as their numbers in turn. */
export function isPacked(items: unknown): items is Float32Array | Float64Array {
  return items instanceof Float32Array || items instanceof Float64Array;
}

export function countOfPacked(items: unknown, numbers: number, depth: number, key: string): number {
  if (!isPacked(items)) return countOf(items, depth, key);
  if (items.length % numbers !== 0) throw new RangeError(`${key} must have ${numbers} numbers for each item`);
  return items.length / numbers;
}

/** The points of a line: so many, or as many as a typed array has room for. */
export function countToDraw(points: unknown, depth: number, key: string): number {
  return isPacked(points) ? countOfPacked(points, 3, depth, key) : check.whole(points, 0, 0xffffffff, depth, key);
}

export function bytesOf(bytes: Bytes): ArrayLike<number> {
  if (typeof bytes !== 'object' || bytes === null || 'length' in bytes) return bytes;
  if (bytes instanceof DataView) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  // What has no byteLength, such as a Blob, is left for the check on arrays to refuse.
  return 'byteLength' in bytes ? new Uint8Array(bytes) : bytes;
}

/** A typed array would wrap a number that does not fit it. */
export function checkWhole(items: ArrayLike<number> | undefined, bits: number, depth: number, key: string): void {
  if (!items || items instanceof Uint16Array || (bits === 32 && items instanceof Uint32Array)) return;
  for (let i = 0; i < items.length; i++) check.whole(items[i], 0, 2 ** bits - 1, depth, key);
}

export function writeDoubles(heap: Heap, at: number, items: unknown, count: number, depth: number): void {
  for (let i = 0; i < count; i++) {
    const item = (items as unknown[])[i];
    if (typeof item !== 'number') check.failNumber(depth, String(i));
    heap.view.setFloat64(at + 8 * i, item, true);
  }
}

/** Whether numbers are to be written to the caller's array. */
export function takes<T extends ArrayLike<number>>(into: T | undefined, kind: new () => T, count: number): into is T {
  if (typeof into !== 'object') return false;
  const holdsThem = (into as unknown) instanceof kind || into instanceof Float64Array || Array.isArray(into);
  if (!holdsThem) throw new TypeError(`into must be a ${kind.name}`);
  const capacity = check.length(into, 0, 'into');
  if (capacity < count) throw new DeadeyeError('full', `into has room for ${capacity} numbers, and needs ${count}`);
  return true;
}

type Entity = { readonly snapshot?: { readonly values?: ArrayLike<number | undefined> } } | undefined;
const gathered: number[] = [];

/** The game's values of each entity in turn, in an array that the next call uses again. */
export function valuesOfEach(entities: ArrayLike<Entity>): number[] {
  const count = countOf(entities, 0, 'entities');
  const each = count > 0 ? (entities[0]?.snapshot?.values?.length ?? 0) : 0;
  gathered.length = count * each;
  for (let i = 0; i < count; i++) {
    const values = entities[i]?.snapshot?.values;
    if ((values?.length ?? 0) !== each)
      throw new RangeError(`entities[${i}].snapshot.values must have ${each} numbers, as the first has`);
    for (let k = 0; k < each; k++) gathered[i * each + k] = (values as number[])[k];
  }
  return gathered;
}
