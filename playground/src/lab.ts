// The command line's own recording reader and replay, compiled from playground/lab.cpp.
import type { Vec3 } from 'deadeye';

// These three lists are in the order of the C++ enums.
export const blends = ['fade', 'projective', 'hermite'] as const;
const drawings = ['truth', 'lastKnown', 'delayed', 'deadReckoned', 'linear', 'quadratic', 'learned'] as const;
const strategies = ['direct', 'lead', 'lead_quadratic', 'expected', 'likeliest', 'rewound'] as const;
export type Drawing = (typeof drawings)[number];
export type Strategy = (typeof strategies)[number];

/** The options of `deadeye replay` that explain a file, in the order in which the module takes them. */
export const readerOptionNames = ['--columns', '--header', '--time-unit', '--frame-rate'] as const;
/** Each as it is typed. */
export type ReaderOptions = Partial<Record<(typeof readerOptionNames)[number], string>>;

export interface RecordingFile {
  name: string;
  bytes: Blob;
  options: ReaderOptions;
}

export interface Shots {
  turret: Vec3;
  /** The target's usual distance from the turret. */
  distance: number;
  speed: number;
  radius: number;
}

export interface Recording {
  ids: string[];
  duration: number;
  /** What `deadeye replay` guesses for it. */
  guesses: Shots;
  /** How far the motion ranges along these axes. */
  extent: { y: number; z: number };
  warnings: string;
}

/** Times are in seconds, and the loss is a share. */
export interface MatchOptions {
  link: { sendRate: number; latency: number; jitter: number; loss: number };
  blend: (typeof blends)[number];
  blendTime: number;
  shots: Shots;
}

export interface Drawn {
  position: Vec3;
  /** Where the entity was at the moment that is shown. */
  truth: Vec3;
  /** The seconds by which that moment is in the past. */
  delay: number;
  epoch: number;
}

export interface StrategyScore {
  shots: number;
  hits: number;
  /** Shots that are neither hits nor missed are still in flight. */
  missed: number;
  trackingError: number;
}

/** Errors and judder are root mean squares, in the recording's units. */
export interface Scores {
  strategies: Record<Strategy, StrategyScore>;
  drawings: Record<Drawing, { error: number; judder: number }>;
}

/** A part of one lab's memory, on its way to another. */
export interface MemoryPiece {
  offset: number;
  bytes: ArrayBuffer;
}

/** Bytes. WebAssembly's memory grows by pages, and a piece is few enough of them to be copied between two frames. */
const pageSize = 1 << 16;
const pieceSize = 64 * pageSize;
const tooLittleMemory = 'The page has too little memory for this recording; use deadeye replay for it.';

type Exports = Record<string, (...args: number[]) => number> & { memory: WebAssembly.Memory };

/** An address beyond 2 GB comes out of the module as a negative number. */
function unsigned(address: number): number {
  return address >>> 0;
}

/** Holds one recording, and plays one match at a time. What goes wrong is thrown as an error for the user to read. */
export class Lab {
  private constructor(private readonly wasm: Exports) {}

  static async load(): Promise<Lab> {
    const response = await fetch(new URL('./lab.wasm', import.meta.url));
    // The module links to the system interface, but does no input or output.
    const system = new Proxy({}, { get: () => () => 0 });
    const { instance } = await WebAssembly.instantiate(await response.arrayBuffer(), {
      wasi_snapshot_preview1: system,
    });
    const wasm = instance.exports as Exports;
    wasm._initialize();
    return new Lab(wasm);
  }

  /** It takes seconds for a large file, so call it in a worker. A lab that has thrown here is of no more use. */
  async read({ name, bytes, options }: RecordingFile): Promise<Recording> {
    const content = new Uint8Array(await bytes.arrayBuffer());
    const texts = [name, ...readerOptionNames.map((option) => options[option] ?? '')];
    const addresses = [content, ...texts.map((text) => new TextEncoder().encode(text))].map((part) => this.copy(part));
    const [contentAt, nameAt, ...optionsAt] = addresses;
    let isRead: boolean;
    try {
      isRead = Boolean(this.wasm.read(nameAt, contentAt, bytes.size, ...optionsAt));
    } catch {
      // The module has no exceptions, so it traps when it cannot allocate.
      throw new Error(tooLittleMemory);
    }
    for (const address of addresses) this.wasm.free(address);

    const message = this.text(this.wasm.message());
    if (!isRead) throw new Error(message);
    const [count, duration, radius, speed, distance, x, y, z, extentY, extentZ] = this.numbers(this.wasm.facts(), 10);
    return {
      ids: Array.from({ length: count }, (_, entity) => this.text(this.wasm.id(entity))),
      duration,
      guesses: { turret: { x, y, z }, distance, speed, radius },
      extent: { y: extentY, z: extentZ },
      warnings: message,
    };
  }

  /** Between calls all of a lab's state is in its memory. A new lab that pastes these in order becomes its twin. */
  *copyMemory(): Generator<MemoryPiece> {
    const { buffer } = this.wasm.memory;
    for (let offset = 0; offset < buffer.byteLength; offset += pieceSize) {
      yield { offset, bytes: buffer.slice(offset, offset + pieceSize) };
    }
  }

  pasteMemory({ offset, bytes }: MemoryPiece): void {
    const { memory } = this.wasm;
    const lacking = offset + bytes.byteLength - memory.buffer.byteLength;
    try {
      if (lacking > 0) memory.grow(lacking / pageSize);
    } catch {
      throw new Error(tooLittleMemory);
    }
    new Uint8Array(memory.buffer, offset).set(new Uint8Array(bytes));
  }

  /** Starts the match that `deadeye replay --rewind` plays. */
  startWhole(options: MatchOptions): void {
    this.configure(options);
    this.check(this.wasm.start_whole());
  }

  /** Starts a match with one of the recording's entities, from its first row. */
  startEntity(options: MatchOptions, entity: number): void {
    this.configure(options);
    this.check(this.wasm.start_entity(entity));
  }

  /** Starts a match with one target, which must be given to `steer` before each tick. */
  startSteered(options: MatchOptions, { x, y, z }: Vec3): void {
    this.configure(options);
    this.check(this.wasm.start_steered(x, y, z));
  }

  /** Says where the target is at the end of the next tick. */
  steer({ x, y, z }: Vec3): void {
    this.wasm.steer(x, y, z);
  }

  playTick(): void {
    this.check(this.wasm.play_tick());
  }

  /** The share of the match that has been played. */
  progress(): number {
    return this.wasm.progress();
  }

  /** A match's only entity in the last tick. Undefined if this way of drawing does not show it. */
  drawn(drawing: Drawing): Drawn | undefined {
    const address = this.wasm.drawn(drawings.indexOf(drawing));
    if (address === 0) return undefined;
    const [x, y, z, trueX, trueY, trueZ, delay, epoch] = this.numbers(address, 8);
    return { position: { x, y, z }, truth: { x: trueX, y: trueY, z: trueZ }, delay, epoch };
  }

  /** Of the match so far. */
  scores(): Scores {
    const ofStrategies = strategies.map((name, i) => {
      const [shots, hits, missed, trackingError] = this.numbers(this.wasm.strategy_score(i), 4);
      return [name, { shots, hits, missed, trackingError }];
    });
    const ofDrawings = drawings.map((name, i) => {
      const [error, judder] = this.numbers(this.wasm.drawing_score(i), 2);
      return [name, { error, judder }];
    });
    return { strategies: Object.fromEntries(ofStrategies), drawings: Object.fromEntries(ofDrawings) };
  }

  /** The packets that have arrived in a match of one entity, as a file for `deadeye track`. */
  packets(): string {
    const columns = ['arrival', 't', 'epoch', 'x', 'y', 'z', 'vx', 'vy', 'vz'];
    const count = this.wasm.packet_count();
    const rows = Array.from({ length: count }, (_, i) => this.numbers(this.wasm.packet(i), columns.length));
    return [columns, ...rows].map((row) => `${row.join()}\n`).join('');
  }

  private configure({ link, blend, blendTime, shots }: MatchOptions): void {
    this.wasm.set_link(link.sendRate, link.latency, link.jitter, link.loss);
    this.wasm.set_blend(blends.indexOf(blend), blendTime);
    this.wasm.set_shots(shots.turret.x, shots.turret.y, shots.turret.z, shots.distance, shots.speed, shots.radius);
  }

  private check(status: number): void {
    if (status !== 0) throw new Error(`The match cannot be played: ${this.text(this.wasm.describe(status))}.`);
  }

  /** Puts bytes in the module's memory, with a zero after them. */
  private copy(bytes: Uint8Array): number {
    const address = this.wasm.calloc(bytes.length + 1, 1);
    if (address === 0) throw new Error(tooLittleMemory);
    new Uint8Array(this.wasm.memory.buffer).set(bytes, unsigned(address));
    return address;
  }

  private numbers(address: number, count: number): number[] {
    return [...new Float64Array(this.wasm.memory.buffer, unsigned(address), count)];
  }

  private text(address: number): string {
    const bytes = new Uint8Array(this.wasm.memory.buffer, unsigned(address));
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }
}
