import { Deadeye } from './generated/api.js';
import { Runtime } from './runtime.js';

/** deadeye.wasm, in any of the forms that a bundler or another thread may hand it over in. */
export type ModuleSource = BufferSource | WebAssembly.Module | URL | string | Response | PromiseLike<Response>;

async function bytesOf(response: Response): Promise<BufferSource> {
  if (!response.ok) throw new Error(`could not load deadeye.wasm from ${response.url}: HTTP ${response.status}`);
  return response.arrayBuffer();
}

async function bytesAt(place: URL | string): Promise<BufferSource> {
  if (!String(place).startsWith('file:')) return bytesOf(await fetch(place));
  // In a variable, so that bundlers for the browser leave it alone.
  const files = 'node:fs/promises';
  const { readFile } = (await import(/* @vite-ignore */ /* webpackIgnore: true */ files)) as {
    readFile(url: URL): Promise<BufferSource>;
  };
  return readFile(new URL(place));
}

async function compiled(source: Exclude<ModuleSource, PromiseLike<Response>>): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  const isPlace = typeof source === 'string' || (source as unknown) instanceof URL;
  const isResponse = !isPlace && 'arrayBuffer' in source;
  const bytes = isPlace ? bytesAt(source as URL) : isResponse ? bytesOf(source as Response) : (source as BufferSource);
  try {
    return await WebAssembly.compile(await bytes);
  } catch (cause) {
    if (!(cause instanceof WebAssembly.CompileError)) throw cause;
    const what = isPlace ? String(source) : 'what loadDeadeye was given';
    throw new Error(`${what} is not deadeye.wasm, or this engine lacks WebAssembly SIMD`, { cause });
  }
}

/** Starts the library, from the URL of `deadeye/deadeye.wasm`, its bytes, a response, or a compiled module. */
export async function loadDeadeye(wasm: ModuleSource): Promise<Deadeye> {
  const source = await wasm;
  if (!source) throw new TypeError("the loadDeadeye of 'deadeye/slim' needs deadeye.wasm, or its URL");
  const runtime = new Runtime();
  await runtime.start(await compiled(source));
  return new Deadeye(runtime);
}
