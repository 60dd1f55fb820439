// Usage: main.mjs FILE. Times JavaScript's calls beside their baselines, and writes case,ours_ns,baseline_ns,ratio.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { loadDeadeye } from 'deadeye';
import { C } from '../../bindings/js/dist/generated/exports.js';
import { frameCalls } from './frame_calls.mjs';

const repetitions = 15;
const wasm = await WebAssembly.compile(readFileSync(new URL(import.meta.resolve('deadeye/deadeye.wasm'))));

/** The median nanoseconds of each function's call. They take turns, so that they share any noise. */
function medians(...functions) {
  const calls = functions.map((run) => {
    const start = performance.now();
    let count = 0;
    for (; performance.now() - start < 100; count++) run();
    return count;
  });
  const times = functions.map(() => []);
  for (let repetition = 0; repetition < repetitions; repetition++) {
    functions.forEach((run, i) => {
      const start = performance.now();
      for (let k = 0; k < calls[i]; k++) run();
      times[i].push(((performance.now() - start) * 1e6) / calls[i]);
    });
  }
  return times.map((list) => list.sort((a, b) => a - b)[repetitions >> 1]);
}

/** Plain objects in and a new one out, beside the module's own function on requests that are in its memory already. */
async function aimCase() {
  const de = await loadDeadeye(wasm);
  const count = 256;
  const requests = Array.from({ length: count }, (_, i) => ({
    shooter: { position: { x: 0.25 * i, y: 1.5, z: 0.5 } },
    target: { position: { x: 100.5 + i, y: 0.37 * i - 40, z: 2.5 }, velocity: { x: -3.5, y: (i % 13) - 6.5, z: 0.25 } },
    speed: 50.5,
  }));

  // A call leaves its request at the start of its frame, from where the baseline's copies are taken.
  const { heap } = de.runtime;
  const room = 1024;
  const first = heap.wasm.calloc(count + 1, room);
  const out = first + count * room;
  const bare = heap.wasm[C.aim_ex];
  requests.forEach((request, i) => {
    const { time } = de.aim(request);
    const frame = heap.enter(0);
    heap.leave();
    heap.bytes.copyWithin(first + i * room, frame, frame + room);
    assert.equal(bare(first + i * room, 0, out), 0);
    assert.equal(heap.view.getFloat64(out + 8, true), time);
  });

  const shots = new Array(count);
  const [ours, baseline] = medians(
    () => {
      for (let i = 0; i < count; i++) shots[i] = de.aim(requests[i]);
    },
    () => {
      for (let i = 0; i < count; i++) bare(first + i * room, 0, out);
    },
  );
  return ['js_aim', ours / count, baseline / count];
}

/** A tick of 10,000 bullets with a `level` that meets nothing, beside one with no level. */
async function levelCase() {
  const de = await loadDeadeye(wasm);
  const count = 10_000;
  const ticker = (options) => {
    const world = de.createWorld({ maxProjectiles: count, ...options }, [{ lifetime: Infinity }]);
    for (let i = 0; i < count; i++) world.spawn({ position: { y: i }, velocity: { x: 1 + i / count } });
    let ticks = 0;
    return () => world.advance(++ticks / 60);
  };
  const [ours, baseline] = medians(ticker({ level() {} }), ticker({}));
  return ['js_empty_level', ours / count, baseline / count];
}

const rows = [await aimCase(), await levelCase()].map(([name, ours, baseline]) => [
  name,
  ours,
  baseline,
  baseline / ours,
]);
const lines = rows.map(([name, ...numbers]) => [name, ...numbers.map((number) => number.toPrecision(6))].join());
writeFileSync(process.argv[2], ['case,ours_ns,baseline_ns,ratio', ...lines, ''].join('\n'));
console.log(readFileSync(process.argv[2], 'utf8'));

for (const [name, call] of Object.entries(frameCalls(await loadDeadeye(wasm))))
  console.log(`${name.padEnd(20)}${(medians(call)[0] / 1000).toFixed(1).padStart(10)} microseconds a frame`);
