// Usage: main.mjs <module.wat >shorter.wat
//
// Shortens the npm package's module where that costs no speed. It is first put to work on the self-check and on the
// calls that a game makes in each frame, and code that repeats is then moved into functions only where it seldom ran.

import { readFileSync } from 'node:fs';
import { frameCalls } from '../../benchmarks/js/frame_calls.mjs';
import { loadDeadeye } from '../../bindings/js/dist/index.js';
import { parse, print } from './module.mjs';
import { outline } from './outline.mjs';
import { profile } from './profile.mjs';

const frames = 300;

async function train(bytes) {
  const de = await loadDeadeye(bytes);
  de.selfcheck();
  for (const call of Object.values(frameCalls(de))) {
    for (let frame = 0; frame < frames; frame++) call();
  }
  return de.runtime.heap.wasm.memory;
}

const module = parse(readFileSync(0, 'utf8'));
await profile(module, train);
outline(module);
process.stdout.write(print(module));
