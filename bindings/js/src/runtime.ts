import { Layout, type Exports, type Parameter, type Tables } from './layout.js';

/** Thrown for every status but a shot's outcome. */
export class DeadeyeError extends Error {
  override readonly name = 'DeadeyeError';
  constructor(
    /** Such as 'bad_drag'. */
    readonly status: string,
    description: string,
  ) {
    super(`${status}: ${description}`);
  }
}

/** Something that owns memory in the module. `dispose` frees it at once; otherwise the garbage collector does. */
export class Resource {
  constructor(protected readonly runtime: Runtime) {}
  dispose(): void {
    this.runtime.dispose(this);
  }
}

type Callbacks = Record<string, (argument: unknown) => unknown>;
type Classes = Record<string, new (runtime: Runtime) => Resource>;
interface Owned {
  type: string;
  address: number;
  callbacks: number[];
}

const typedArrays = { double: Float64Array, float: Float32Array, uint8_t: Uint8Array, status: Int32Array };
type Numeric = keyof typeof typedArrays;
const isNumeric = (type: string): type is Numeric => type in typedArrays;
const outcomes = new Set([
  'ok',
  'unreachable',
  'blocked',
  'outside_pitch_limits',
  'speed_capped',
  'outside_yaw_limits',
  'undecided',
]);

/** What one call has allocated, and how to read its results. */
interface Frame {
  raw: number[];
  blocks: number[];
  readers: (() => unknown)[];
  needed?: () => number;
}

/** Calls the C API by the generated tables. It computes nothing itself. */
export class Runtime {
  private wasm!: Exports;
  private layout!: Layout;
  private readonly owned = new WeakMap<Resource, Owned>();
  private readonly collected = new FinalizationRegistry<Owned>((owned) => this.release(owned));
  private readonly callbacks = new Map<number, Callbacks>();
  private readonly capacities = new Map<string, number>();
  private registered: number[] = [];
  private nextCallback = 1;
  private thrown?: { error: unknown };

  constructor(
    private readonly tables: Tables,
    private readonly classes: Classes,
  ) {}

  async start(bytes: BufferSource): Promise<void> {
    // An exception must not unwind through the module, so it waits until the call has returned.
    const guarded =
      (run: (...args: number[]) => unknown) =>
      (...args: number[]) => {
        try {
          return this.thrown ? 0 : run(...args);
        } catch (error) {
          this.thrown = { error };
          return 0;
        }
      };
    const owner = (user: number) => this.callbacks.get(user) as Callbacks;
    const host = {
      path_fn: guarded((ahead, position, user) =>
        this.layout.write('vec3', position >>> 0, owner(user).path(ahead), 'the result of path'),
      ),
      line_of_fire_fn: guarded((shot, user) => (owner(user).lineOfFire(this.layout.read('shot', shot >>> 0)) ? 1 : 0)),
      level_fn: guarded((address, count, user) => {
        const rays = this.layout.readList('level_ray', address >>> 0, count);
        owner(user).level(rays);
        rays.forEach((ray, i) =>
          this.layout.write('level_ray', (address >>> 0) + i * this.layout.sizeOf('level_ray'), ray, 'a ray'),
        );
      }),
    };
    // The C library imports a few system calls for its abort message, which is never reached.
    const system = new Proxy({}, { get: () => () => 0 });
    const { instance } = await WebAssembly.instantiate(bytes, { host, wasi_snapshot_preview1: system });
    this.wasm = instance.exports as Exports;
    this.wasm._initialize();
    this.layout = new Layout(this.tables, this.wasm, (struct) => {
      this.callbacks.set(this.nextCallback, struct as Callbacks);
      this.registered.push(this.nextCallback);
      return this.nextCallback++;
    });
  }

  dispose(resource: Resource): void {
    const owned = this.owned.get(resource);
    if (!owned) return;
    this.owned.delete(resource);
    this.collected.unregister(owned);
    this.release(owned);
  }

  call(name: string, given: unknown[]): unknown {
    const [result, parameters] = this.tables.functions[name];
    const frame: Frame = { raw: [], blocks: [], readers: [] };
    const outer = this.registered;
    this.registered = [];
    try {
      const pending = [...given];
      for (const parameter of parameters) this.pass(name, parameter, pending, frame);
      const returned = this.wasm[`deadeye_${name}`](...frame.raw);
      const thrown = this.thrown;
      this.thrown = undefined;
      if (thrown) throw thrown.error;
      if (result === 'char') return this.text(returned);
      const value = this.layout.fromScalar(result, returned);
      if (result !== 'status') return value;

      if (value === 'full' && frame.needed) {
        this.capacities.set(name, Math.max(2 * this.capacityOf(name), frame.needed()));
        return this.call(name, given);
      }
      const isAiming = parameters.some(([role, type]) => type === 'shot' && role !== 'in');
      if (value === 'ok' || (isAiming && outcomes.has(value as string)))
        return frame.readers.map((read) => read()).find((read) => read !== undefined);
      if (value === 'unreachable') return undefined;
      throw new DeadeyeError(value as string, this.text(this.wasm.deadeye_status_description(returned)));
    } finally {
      frame.blocks.forEach((block) => this.wasm.free(block));
      this.registered.forEach((id) => this.callbacks.delete(id));
      this.registered = outer;
    }
  }

  private capacityOf(name: string): number {
    return this.capacities.get(name) ?? 64;
  }

  private allocate(frame: Frame, type: string, count = 1): number {
    const bytes = Math.max(count * this.layout.sizeOf(type), 1);
    const address = bytes < 2 ** 31 ? this.wasm.calloc(bytes, 1) >>> 0 : 0;
    if (!address) throw new DeadeyeError('out_of_memory', 'the module has no room for an array that long');
    frame.blocks.push(address);
    return address;
  }

  private numbers(type: Numeric, address: number, count: number) {
    return new typedArrays[type](this.wasm.memory.buffer, address, count);
  }

  /** Adds one parameter to the frame, and takes its argument from `pending` if it has one. */
  private pass(functionName: string, [role, type, name]: Parameter, pending: unknown[], frame: Frame): void {
    const { layout } = this;
    const given = role === 'new' || role === 'out' || role === 'collect' ? undefined : pending.shift();
    if (role === 'value') {
      frame.raw.push(layout.scalar(type, given, name));
    } else if (role === 'self' || role === 'handle') {
      const owned = this.owned.get(given as Resource);
      if (owned?.type !== type) throw new TypeError(`the ${type} is missing, or has been disposed of`);
      frame.raw.push(owned.address);
    } else if (role === 'list' || role === 'fill' || role === 'collect') {
      this.passArray(functionName, [role, type, name], given, frame);
    } else {
      const address = this.allocate(frame, type);
      frame.raw.push(address);
      if (role === 'in' || role === 'inout') layout.create(type, address, given, name);
      if (role === 'inout') frame.readers.push(() => void Object.assign(given as object, layout.read(type, address)));
      if (role === 'out') frame.readers.push(() => layout.read(type, address));
      if (role === 'new') frame.readers.push(() => this.adopt(type, layout.read('uint32_t', address) as number));
    }
  }

  private passArray(functionName: string, [role, type, name]: Parameter, given: unknown, frame: Frame): void {
    const { layout } = this;
    const items = (given ?? []) as ArrayLike<number>;
    const wanted =
      role === 'collect' ? this.capacityOf(functionName) : role === 'fill' && !isNumeric(type) ? given : items.length;
    const count = layout.scalar('uint32_t', wanted, `the length of ${name}`);
    const address = this.allocate(frame, type, count);
    frame.raw.push(address, count);
    if (role === 'list') {
      if (isNumeric(type)) this.numbers(type, address, count).set(items);
      else
        for (let i = 0; i < count; i++)
          layout.create(type, address + i * layout.sizeOf(type), items[i], `${name}[${i}]`);
    } else if (role === 'fill') {
      frame.readers.push(() =>
        isNumeric(type)
          ? (given as Float64Array).set(this.numbers(type, address, count))
          : layout.readList(type, address, count),
      );
    } else {
      const written = this.allocate(frame, 'uint32_t');
      const needed = (frame.needed = () => layout.read('uint32_t', written) as number);
      frame.raw.push(written);
      frame.readers.push(() =>
        isNumeric(type) ? this.numbers(type, address, needed()).slice() : layout.readList(type, address, needed()),
      );
    }
  }

  private adopt(type: string, address: number): Resource {
    const resource = new this.classes[type](this);
    const owned = { type, address, callbacks: this.registered.splice(0) };
    this.owned.set(resource, owned);
    this.collected.register(resource, owned, owned);
    return resource;
  }

  private release({ type, address, callbacks }: Owned): void {
    this.wasm[`deadeye_${type}_destroy`](address);
    callbacks.forEach((id) => this.callbacks.delete(id));
  }

  private text(address: number): string {
    const bytes = new Uint8Array(this.wasm.memory.buffer, address);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }
}
