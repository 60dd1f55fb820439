// The checks on arguments. Each error names its place, such as `request.target.position`, by the first `depth` steps of
// the trail and a key.

/** The keys and indices that lead to what is being written. Keeping these makes no garbage, as building paths would. */
export const trail: (string | number)[] = new Array<string>(16).fill('');

/** In place of a struct that was left out. */
export const nothing = Object.freeze({});

function place(depth: number, ...keys: string[]): string {
  const steps = [...trail.slice(0, depth), ...keys];
  return steps.map((step, i) => (typeof step === 'number' ? `[${step}]` : i > 0 ? `.${step}` : step)).join('');
}

export function failNumber(depth: number, key: string): never {
  throw new TypeError(`${place(depth, key)} must be a number`);
}

export function failObject(depth: number, fields: string): never {
  throw new TypeError(`${place(depth)} must be an object with the fields ${fields}`);
}

export function callable(value: unknown, depth: number, key: string): void {
  if (typeof value !== 'function') throw new TypeError(`${place(depth, key)} must be a function`);
}

export function whole(value: unknown, least: number, most: number, depth: number, key: string): number {
  if (typeof value !== 'number') failNumber(depth, key);
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new RangeError(`${place(depth, key)} must be a whole number from ${least} to ${most}`);
}

export function big(value: unknown, depth: number, key: string): bigint {
  try {
    return BigInt(value as number);
  } catch {
    throw new TypeError(`${place(depth, key)} must be a whole number or a bigint`);
  }
}

export function codesOf(names: readonly string[]): Map<unknown, number> {
  return new Map(names.map((name, code) => [name, code]));
}

/** The number of an enum's value. One that is left out is the first. */
export function choice(value: unknown, codes: Map<unknown, number>, depth: number, key: string): number {
  const code = value === undefined || value === null ? 0 : codes.get(value);
  if (code === undefined) throw new RangeError(`${place(depth, key)} must be one of ${[...codes.keys()].join(', ')}`);
  return code;
}

export function length(items: unknown, depth: number, key: string, most = 0xffffffff): number {
  const count = typeof items === 'object' ? (items as ArrayLike<unknown> | null)?.length : undefined;
  if (typeof count !== 'number' || count !== count >>> 0) throw new TypeError(`${place(depth, key)} must be an array`);
  if (count > most) throw new RangeError(`${place(depth, key)} has ${count} items, and may have at most ${most}`);
  return count;
}

/** A key that the struct does not have. What an object only inherits is its class's own business. */
export function strayKey(value: object, key: string, depth: number, fields: string): void {
  if (Object.hasOwn(value, key)) throw new TypeError(`${place(depth)} has no field ${key}; it has ${fields}`);
}

/** A field that is itself a list is not read from the items of a batch. */
export function notInList(key: string, depth: number): void {
  if (typeof trail[depth - 1] === 'number')
    throw new TypeError(`${place(depth, key)} is not read in a batch; pass ${key} once, as an argument`);
}

/** For a field that this call has no use for. */
export function absent(value: unknown, name: string): void {
  if (value !== undefined) throw new TypeError(`${name} is not read by this call, which has a target of its own`);
}

/**
 * For a vector that lacks a coordinate. It may be another library's object, with members of its own, so only a
 * coordinate in capitals, or members with no coordinate among them, are taken for a mistake.
 */
export function coordinates(value: object, depth: number, fields: string): void {
  if ('isEuler' in value && fields.endsWith('w'))
    throw new TypeError(`${place(depth)} must be a quaternion, not Euler angles`);
  let hasMembers = false;
  for (const key in value) {
    if (key === 'X' || key === 'Y' || key === 'Z' || key === 'W') {
      if (!(key.toLowerCase() in value)) strayKey(value, key, depth, fields);
    }
    hasMembers ||= Object.hasOwn(value, key);
  }
  if (hasMembers && !('x' in value || 'y' in value || 'z' in value || 'w' in value)) failObject(depth, fields);
}
