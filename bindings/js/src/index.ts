// The module is held as JavaScript, because that is the one kind of file that every bundler finds. It is not imported
// lazily, as Vite 7 cannot split the code of a worker.

import embedded from './embedded.js';
import type { Deadeye } from './generated/api.js';
import { loadDeadeye as loadFrom, type ModuleSource } from './load.js';

export * from './slim.js';

function embeddedBytes(): BufferSource {
  const text = atob(embedded);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/**
 * Starts the library. It needs no argument, but takes the URL of `deadeye/deadeye.wasm`, its bytes, a response, or a
 * compiled module. If you pass one, import this from 'deadeye/slim', which leaves out the package's own copy.
 */
export function loadDeadeye(wasm?: ModuleSource): Promise<Deadeye> {
  return loadFrom(wasm ?? embeddedBytes());
}
