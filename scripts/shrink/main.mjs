// Usage: main.mjs <module.wat >shorter.wat
//
// Shortens the npm package's module where that costs little speed. It is first put to work on the self-check, on
// loading a game, and on the calls that a game makes in each frame. Code that repeats is then moved into functions only
// where it seldom ran.

import { readFileSync } from 'node:fs';
import { frameCalls } from '../../benchmarks/js/frame_calls.mjs';
import { C } from '../../bindings/js/dist/generated/exports.js';
import { loadDeadeye } from '../../bindings/js/dist/slim.js';
import { declared, node, parse, print } from './module.mjs';
import { outline, stackPointer } from './outline.mjs';
import { profile } from './profile.mjs';

const frames = 300;

async function start(bytes) {
  const de = await loadDeadeye(bytes);
  const repeated = (call) => () => Array.from({ length: frames }, call);
  const workloads = [() => de.selfcheck(), () => frameCalls(de), ...Object.values(frameCalls(de)).map(repeated)];
  return { memory: de.runtime.heap.wasm.memory, workloads };
}

const module = parse(readFileSync(0, 'utf8'));
for (const { immediates } of declared(module, 'export'))
  immediates[0] = immediates[0].replace(/deadeye_(\w+)/, (_, name) => C[name]);
module.children.push(node('export', ['"stack"'], [node('global', [stackPointer])]));
await profile(module, start);
outline(module);
process.stdout.write(print(module));
