import * as check from './checks.js';
import { DeadeyeError } from './errors.js';

export type Exports = Record<string, (...args: number[]) => number> & {
  memory: WebAssembly.Memory;
  stack: WebAssembly.Global;
};
export type Numbers = { [index: number]: number };

/** Scratch memory for one call. A call that a callback makes has the next frame. */
interface Frame {
  address: number;
  size: number;
  /** The request whose callbacks this call may ask. */
  holder: object | undefined;
  /** The objects that its pure callbacks are given each time. */
  reused: Record<string, unknown>;
  /** The module's stack pointer before it, if a callback made it. */
  stack: number;
}

/** The module's stack has room for this many calls of any kind. */
const deepestCall = 8;
const smallestFrame = 1 << 16;
/** A larger frame was for a level or a saved world, and is freed again. */
const largestKeptFrame = 1 << 25;

/** The module's memory, and the frames in it that arguments and results pass through. */
export class Heap {
  view!: DataView;
  bytes!: Uint8Array;
  shorts!: Uint16Array;
  words!: Uint32Array;
  floats!: Float32Array;
  doubles!: Float64Array;
  /** How many calls are under way. */
  depth = 0;
  private readonly frames: Frame[] = [];
  private templates = 0;

  constructor(readonly wasm: Exports) {
    this.makeViews();
  }

  makeViews(): void {
    const { buffer } = this.wasm.memory;
    this.view = new DataView(buffer);
    this.bytes = new Uint8Array(buffer);
    this.shorts = new Uint16Array(buffer);
    this.words = new Uint32Array(buffer);
    this.floats = new Float32Array(buffer);
    this.doubles = new Float64Array(buffer);
  }

  setTemplates(size: number, words: number[][]): void {
    this.templates = this.allocate(size);
    for (const [offset, word] of words) this.view.setUint32(this.templates + offset, word, true);
  }

  /** Gives a struct its defaults. */
  reset(address: number, template: number, size: number): void {
    this.wasm.bridge_copy(address, this.templates + template, size);
  }

  /** Starts a call, and gives the address of at least so many bytes. */
  enter(size: number): number {
    const frame = (this.frames[this.depth] ??= { address: 0, size: 0, holder: undefined, reused: {}, stack: 0 });
    if (this.depth >= deepestCall) throw new RangeError(`callbacks may call the library at most ${deepestCall} deep`);
    if (this.depth > 0) frame.stack = this.wasm.stack.value;
    if (frame.size < size) {
      const wanted = Math.max(size, Math.min(2 * size, largestKeptFrame), smallestFrame);
      this.free(frame);
      frame.address = this.allocate(wanted);
      frame.size = wanted;
    }
    this.depth++;
    return frame.address;
  }

  leave(): void {
    const frame = this.frames[--this.depth];
    frame.holder = undefined;
    // An exception of the engine's own, such as a stack overflow, unwinds the module without putting this back.
    if (this.depth > 0) this.wasm.stack.value = frame.stack;
    if (frame.size > largestKeptFrame) this.free(frame);
  }

  /** Where the present call's frame ends. */
  get end(): number {
    const frame = this.frames[this.depth - 1];
    return frame.address + frame.size;
  }

  get reused(): Record<string, unknown> {
    return this.frames[this.depth - 1].reused;
  }

  /** Keeps the holder of a callback for the present call, and gives the number to find it by. */
  lend(holder: object): number {
    this.frames[this.depth - 1].holder = holder;
    return this.depth;
  }

  lent(number: number): object {
    return this.frames[number - 1].holder as object;
  }

  differ(first: number, second: number, size: number): boolean {
    for (let i = 0; i < size; i += 4) {
      if (this.view.getInt32(first + i) !== this.view.getInt32(second + i)) return true;
    }
    return false;
  }

  /** Each bigint is an allocation, but for a constant. */
  readBig(address: number): bigint {
    const isZero = (this.view.getInt32(address) | this.view.getInt32(address + 4)) === 0;
    return isZero ? 0n : this.view.getBigUint64(address, true);
  }

  writeBig(address: number, value: unknown, depth: number, key: string): void {
    if (typeof value === 'number' && value === value >>> 0) {
      this.view.setUint32(address, value, true);
      this.view.setUint32(address + 4, 0, true);
    } else {
      this.view.setBigUint64(address, typeof value === 'bigint' ? value : check.big(value, depth, key), true);
    }
  }

  text(address: number): string {
    return new TextDecoder().decode(this.bytes.subarray(address, this.bytes.indexOf(0, address)));
  }

  private allocate(size: number): number {
    const address = size < 2 ** 31 ? this.wasm.calloc(size, 1) >>> 0 : 0;
    if (!address) throw new DeadeyeError('out_of_memory', 'the module has no room for an array that long');
    return address;
  }

  private free(frame: Frame): void {
    this.wasm.free(frame.address);
    frame.address = frame.size = 0;
  }
}
