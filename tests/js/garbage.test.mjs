import assert from 'node:assert/strict';
import { test } from 'node:test';
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';
import { loadDeadeye } from 'deadeye';
import { frameCalls } from './frame_calls.mjs';

// So that what is called once a frame is soon optimised.
setFlagsFromString('--interrupt-budget=4000');
/** A double that is passed to a function may be boxed, by the caller, in 16 bytes. No frame passes more than this. */
const allowed = 4 * 16 + 2;

const young = () => getHeapSpaceStatistics().find((space) => space.space_name === 'new_space').space_used_size;

/** The least over some stretches, since the engine makes garbage until it has optimised a function. */
function bytesPerCall(call) {
  const calls = 100;
  let least = Infinity;
  for (let stretch = 0; stretch < 30 && least > allowed; stretch++) {
    const [first, second] = [young(), young()];
    for (let i = 0; i < calls; i++) call();
    const grown = young() - second - (second - first);
    // It shrinks at a collection, which only garbage brings on.
    if (grown >= 0) least = Math.min(least, grown / calls);
  }
  return least;
}

const de = await loadDeadeye();

for (const [name, call] of Object.entries(frameCalls(de))) {
  test(`${name} makes no garbage`, () => {
    const bytes = bytesPerCall(call);
    assert.ok(bytes <= allowed, `${bytes} bytes a frame`);
  });
}

test('the measure sees a result that is new each time', () => {
  const request = { target: { position: { x: 5 } }, speed: 1 };
  const kept = [];
  assert.ok(bytesPerCall(() => (kept[0] = de.aim(request))) > 100);
});
