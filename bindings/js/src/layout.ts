/** A value as it may be given: anything left out takes its default, and a 64-bit integer may be a number. */
export type Given<T> = T extends bigint
  ? bigint | number
  : T extends (...args: never[]) => unknown
    ? T
    : T extends object
      ? { readonly [K in keyof T]?: Given<T[K]> }
      : T;

export type Role = 'value' | 'self' | 'handle' | 'new' | 'in' | 'inout' | 'out' | 'list' | 'fill' | 'collect';
export type Parameter = [role: Role, type: string, name: string];

export interface Tables {
  enums: Record<string, string[]>;
  /** `flag` is the offset of an optional field's `has_`, or -1. */
  structs: Record<
    string,
    { size: number; hasDefault: boolean; fields: Record<string, [type: string, offset: number, flag: number]> }
  >;
  functions: Record<string, [result: string, parameters: Parameter[]]>;
}

export type Exports = Record<string, (...args: number[]) => number> & { memory: WebAssembly.Memory };
type Fields = Record<string, unknown>;

const sizes: Record<string, number> = { double: 8, uint64_t: 8, uint8_t: 1 };
/** These may be another library's objects, with members of their own. */
const foreign = new Set(['vec2', 'vec3', 'quat']);

/** Moves values between JavaScript and the module's memory. */
export class Layout {
  private cached = new DataView(new ArrayBuffer(0));

  constructor(
    private readonly tables: Tables,
    private readonly wasm: Exports,
    /** Keeps a struct that has callbacks, and gives the number to find it by. */
    private readonly register: (owner: Fields) => number,
  ) {}

  /** Growing the memory replaces its buffer. */
  private get view(): DataView {
    if (this.cached.buffer !== this.wasm.memory.buffer) this.cached = new DataView(this.wasm.memory.buffer);
    return this.cached;
  }

  sizeOf(type: string): number {
    return this.tables.structs[type]?.size ?? sizes[type] ?? 4;
  }

  /** A number, boolean or enum name as the module takes it. */
  scalar(type: string, value: unknown, name: string): number {
    if (type === 'bool') return value ? 1 : 0;
    const names = this.tables.enums[type];
    if (names) {
      const index = names.indexOf((value ?? names[0]) as string);
      if (index < 0) throw new RangeError(`${name} must be one of ${names.join(', ')}`);
      return index;
    }
    if (typeof value !== 'number') throw new TypeError(`${name} must be a number`);
    if (type.endsWith('32_t') && value !== (type === 'int32_t' ? value | 0 : value >>> 0))
      throw new RangeError(`${name} must be a whole number that fits ${type}`);
    return value;
  }

  fromScalar(type: string, value: number): unknown {
    return type === 'bool' ? value !== 0 : (this.tables.enums[type]?.[value] ?? value);
  }

  /** Writes a value over its type's defaults, in zeroed memory. */
  create(type: string, address: number, value: unknown, name: string): void {
    if (this.tables.structs[type]?.hasDefault) this.wasm[`deadeye_${type}_default`](address);
    this.write(type, address, value ?? {}, name);
  }

  write(type: string, address: number, value: unknown, name: string): void {
    const fields = this.tables.structs[type]?.fields;
    if (!fields) {
      if (type === 'uint64_t') this.view.setBigUint64(address, BigInt(value as number), true);
      else if (type === 'double') this.view.setFloat64(address, this.scalar(type, value, name), true);
      else this.view.setUint32(address, this.scalar(type, value, name), true);
      return;
    }
    if (
      typeof value !== 'object' ||
      value === null ||
      Array.isArray(value) ||
      (foreign.has(type) &&
        !('x' in value) &&
        !('y' in value) &&
        !('z' in value) &&
        !('w' in value) &&
        Object.keys(value).length > 0)
    ) {
      throw new TypeError(`${name} must be an object with the fields ${Object.keys(fields).join(', ')}`);
    }
    for (const key of Object.keys(foreign.has(type) ? fields : value)) {
      if (!Object.hasOwn(fields, key))
        throw new TypeError(`${name} has no field ${key}; it has ${Object.keys(fields).join(', ')}`);
      const [fieldType, offset, flag] = fields[key];
      const given = (value as Fields)[key];
      if (given === undefined) continue;
      if (flag >= 0) this.view.setInt32(address + flag, 1, true);
      if (fieldType.endsWith('_fn')) {
        if (typeof given !== 'function') throw new TypeError(`${name}.${key} must be a function`);
        this.view.setUint32(address + offset, this.wasm[`bridge_${fieldType}`](), true);
        this.view.setUint32(address + fields.$user[1], this.register(value as Fields), true);
      } else {
        this.write(fieldType, address + offset, given, `${name}.${key}`);
      }
    }
  }

  read(type: string, address: number): unknown {
    const fields = this.tables.structs[type]?.fields;
    if (!fields) {
      if (type === 'uint64_t') return this.view.getBigUint64(address, true);
      if (type === 'double') return this.view.getFloat64(address, true);
      return this.fromScalar(
        type,
        type === 'int32_t' ? this.view.getInt32(address, true) : this.view.getUint32(address, true),
      );
    }
    const value: Fields = {};
    for (const key in fields) {
      const [fieldType, offset, flag] = fields[key];
      if (flag < 0 || this.view.getInt32(address + flag, true)) value[key] = this.read(fieldType, address + offset);
    }
    return value;
  }

  readList(type: string, address: number, count: number): unknown[] {
    return Array.from({ length: count }, (_, i) => this.read(type, address + i * this.sizeOf(type)));
  }
}
