import type { Vec3 } from 'deadeye';

type Exports = Record<string, (...args: number[]) => number> & { memory: WebAssembly.Memory };
export interface Truth {
  position: Vec3;
  velocity: Vec3;
  epoch: number;
}
export interface Recording {
  ids: string[];
  duration: number;
  radius: number;
}

/** The command line's own recording reader and simulated link. */
export class Lab {
  private constructor(private readonly wasm: Exports) {}

  static async load(): Promise<Lab> {
    const bytes = await (await fetch(new URL('./lab.wasm', import.meta.url))).arrayBuffer();
    const { instance } = await WebAssembly.instantiate(bytes, {
      wasi_snapshot_preview1: new Proxy({}, { get: () => () => 0 }),
    });
    const wasm = instance.exports as Exports;
    wasm._initialize();
    return new Lab(wasm);
  }

  /** The message is the error if there is no recording, and otherwise any warnings. */
  async read(file: File): Promise<{ recording?: Recording; message: string }> {
    if (file.size > 200e6) return { message: `${file.name} is over 200 MB; use deadeye replay for it.` };
    const name = this.copy(new TextEncoder().encode(file.name));
    const bytes = this.copy(new Uint8Array(await file.arrayBuffer()));
    const isRead = this.wasm.read(name, bytes, file.size);
    [name, bytes].forEach((address) => this.wasm.free(address));
    const message = this.text(this.wasm.message());
    if (!isRead) return { message };
    const [count, duration, radius] = this.numbers(this.wasm.facts());
    return {
      recording: { ids: Array.from({ length: count }, (_, i) => this.text(this.wasm.id(i))), duration, radius },
      message,
    };
  }

  truth(entity: number, time: number): Truth {
    const [x, y, z, vx, vy, vz, epoch] = this.numbers(this.wasm.state(entity, time));
    return { position: { x, y, z }, velocity: { x: vx, y: vy, z: vz }, epoch };
  }

  resetLink(): void {
    this.wasm.reset_link();
  }

  /** NaN for a lost packet. */
  arrival(time: number, latency: number, jitter: number, loss: number): number {
    return this.wasm.arrival(time, latency, jitter, loss);
  }

  private copy(bytes: Uint8Array): number {
    const address = this.wasm.calloc(bytes.length + 1, 1);
    new Uint8Array(this.wasm.memory.buffer).set(bytes, address);
    return address;
  }

  private numbers(address: number): Float64Array {
    return new Float64Array(this.wasm.memory.buffer, address, 8);
  }

  private text(address: number): string {
    const bytes = new Uint8Array(this.wasm.memory.buffer, address);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }
}
