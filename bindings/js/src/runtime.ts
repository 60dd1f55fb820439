import { CallbackError, DeadeyeError } from './errors.js';
import { callbacksFor } from './generated/callbacks.js';
import { C } from './generated/exports.js';
import { statusDescriptions, statusNames, templatesSize, templateWords } from './generated/layout.js';
import { Heap, type Exports } from './heap.js';

declare global {
  interface SymbolConstructor {
    readonly dispose: unique symbol;
  }
}

/** Something that owns memory in the module. `dispose` frees it at once; otherwise the garbage collector does. */
export class Resource {
  /** @internal Whose callbacks it calls. The runtime holds them weakly, since they may refer to this object. */
  owner: Owner | undefined = undefined;

  /** @internal */
  constructor(
    /** @internal */ readonly runtime: Runtime,
    /** @internal */ readonly native: Native,
  ) {}

  dispose(): void {
    this.runtime.dispose(this);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal */
  addressAs(name: string): number {
    if (!this.native.address) throw new TypeError(`the ${name} has been disposed of`);
    return this.native.address;
  }
}

/** @internal An object in the module. Its address is 0 once it has been disposed of. */
export interface Native {
  destroyer: C;
  address: number;
  user: number;
}

/** @internal Who a callback belongs to. */
export interface Owner {
  /** The request or the options that it was given in, which is its `this`. */
  holder: object;
  /** The address of the world that it belongs to, or 0. */
  world: number;
}

/** What callbacks have thrown during the call at one depth. */
interface Failure {
  depth: number;
  errors: unknown[];
  outer: Failure | undefined;
}

const outcomes = ['unreachable', 'blocked', 'outside_pitch_limits', 'speed_capped', 'outside_yaw_limits', 'undecided'];
const isOutcomeByCode = statusNames.map((name) => outcomes.includes(name));

/** @internal Whether a status tells how aiming went, and not of bad input. */
export function isOutcome(status: number): boolean {
  return isOutcomeByCode[status];
}

/** The numbers below this name the requests of the calls under way. */
const firstKeptUser = 1 << 16;

type Class<T> = abstract new (runtime: Runtime, native: Native) => T;

/** @internal The lifetimes of objects, and the errors of calls. It computes nothing itself. */
export class Runtime {
  heap!: Heap;
  failure: Failure | undefined = undefined;
  private readonly owners = new Map<number, WeakRef<Owner>>();
  private readonly lenders: Owner[] = [];
  private readonly collected = new FinalizationRegistry<Native>((native) => this.destroy(native));
  /** Disposed of by a callback, while the module may still be using them. */
  private readonly doomed: Native[] = [];
  private nextUser = firstKeptUser;

  async start(module: WebAssembly.Module): Promise<void> {
    const host = { ...callbacksFor(this), grown: () => this.heap.makeViews() };
    const instance = await WebAssembly.instantiate(module, { host });
    this.heap = new Heap(instance.exports as Exports);
    this.heap.wasm._initialize();
    this.heap.setTemplates(templatesSize, templateWords);
  }

  leave(): void {
    if (this.hasFailed()) this.failure = this.failure?.outer;
    this.heap.leave();
    while (this.doomed.length > 0 && this.heap.depth === 0) this.destroy(this.doomed.pop() as Native);
  }

  /** Throws for a status, unless a callback's error was its cause. */
  refuse(status: number): never {
    this.rethrow();
    throw new DeadeyeError(statusNames[status], statusDescriptions[status]);
  }

  hasFailed(): boolean {
    return this.failure !== undefined && this.failure.depth === this.heap.depth;
  }

  fail(error: unknown, owner: Owner): void {
    if (!this.hasFailed()) this.failure = { depth: this.heap.depth, errors: [], outer: this.failure };
    this.failure?.errors.push(error);
    if (owner.world) this.heap.wasm[C.world_cancel_tick](owner.world);
  }

  /** Throws what this call's callbacks threw, if any did. A `result` that cannot be had again goes with it. */
  rethrow(result?: unknown): void {
    const errors = this.hasFailed() ? (this.failure as Failure).errors : [];
    if (errors.length === 0) return;
    const error = errors.length === 1 ? errors[0] : new AggregateError(errors, `${errors.length} callbacks threw`);
    throw result === undefined ? error : new CallbackError(error, result);
  }

  newUser(): number {
    return this.nextUser++;
  }

  ownerOf(user: number): Owner {
    if (user >= firstKeptUser) return this.owners.get(user)?.deref() as Owner;
    return (this.lenders[user] ??= new Lender(this.heap, user));
  }

  adopt<T extends Resource>(kind: Class<T>, destroyer: C, address: number, user = 0, holder?: object): T {
    const native = { destroyer, address, user };
    const resource = Reflect.construct(kind, [this, native]) as T;
    if (holder) {
      resource.owner = { holder, world: destroyer === C.world_destroy ? address : 0 };
      this.owners.set(user, new WeakRef(resource.owner));
    }
    this.collected.register(resource, native, native);
    return resource;
  }

  addressOf(given: unknown, kind: Class<Resource>, name: string): number {
    if (given === undefined || given === null) throw new TypeError(`the ${name} is missing`);
    if (!(given instanceof kind))
      throw new TypeError(`the ${name} must be a ${kind.name.replace('Base', ' or a World')}`);
    if (given.runtime !== this) throw new TypeError(`the ${name} belongs to another loadDeadeye()`);
    return given.addressAs(name);
  }

  writeAddresses(at: number, items: ArrayLike<unknown> | undefined, kind: Class<Resource>, name: string): void {
    Array.from(items ?? []).forEach((item, i) => {
      this.heap.view.setUint32(at + 4 * i, this.addressOf(item, kind, `${name}[${i}]`), true);
    });
  }

  dispose({ native }: Resource): void {
    if (!native.address) return;
    this.collected.unregister(native);
    const last = { ...native };
    native.address = 0;
    if (this.heap.depth > 0) this.doomed.push(last);
    else this.destroy(last);
  }

  private destroy({ destroyer, address, user }: Native): void {
    this.heap.wasm[destroyer](address);
    this.owners.delete(user);
  }
}

/** The owner of the callbacks in the request of the call at one depth. */
class Lender implements Owner {
  world = 0;
  constructor(
    private readonly heap: Heap,
    private readonly depth: number,
  ) {}

  get holder(): object {
    return this.heap.lent(this.depth);
  }
}
