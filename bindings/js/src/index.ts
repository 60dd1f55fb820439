import { classes, Deadeye, tables, type Status } from './api.js';
import { Runtime } from './runtime.js';

export type * from './api.js';
export type { Given } from './layout.js';
export { DeadeyeError } from './runtime.js';

/** The name of each number that a batch writes to its statuses. */
export const statusNames = tables.enums.status as readonly Status[];

async function bundledModule(): Promise<BufferSource> {
  const url = new URL('./deadeye.wasm', import.meta.url);
  if (url.protocol !== 'file:') return (await fetch(url)).arrayBuffer();
  // In a variable, so that bundlers for the browser leave it alone.
  const files = 'node:fs/promises';
  const { readFile } = (await import(/* @vite-ignore */ /* webpackIgnore: true */ files)) as {
    readFile(url: URL): Promise<BufferSource>;
  };
  return readFile(url);
}

/** Starts the library. Pass the bytes of deadeye.wasm if your bundler does not put it beside this module. */
export async function loadDeadeye(wasm?: BufferSource): Promise<Deadeye> {
  const runtime = new Runtime(tables, classes);
  await runtime.start(wasm ?? (await bundledModule()));
  return new Deadeye(runtime);
}
