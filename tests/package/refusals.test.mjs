import assert from 'node:assert/strict';
import { test } from 'node:test';
import { loadDeadeye } from 'deadeye';

const de = await loadDeadeye();

test('wrong arguments are named', () => {
  assert.throws(() => de.aim({ sped: 3 }), /request has no field sped/);
  assert.throws(() => de.aim({ target: { position: [1, 2, 3] } }), /request.target.position must be an object/);
  assert.throws(() => de.aim({ flight: { engine: 'frostbite' } }), /must be one of exact/);
  assert.throws(() => de.createTracker({ maxEntities: -1 }), /maxEntities must be a whole number/);
  assert.throws(() => de.interceptTimes([], [1], [1, 2], [], new Float64Array(1)), { status: 'bad_length' });
  assert.throws(() => de.createProtocol().decodeSnapshot([1]), { status: 'truncated' });
  assert.throws(() => de.createWorld().fire(null, {}), /the weapon is missing/);
});

test('a disposed object says so, and can be disposed of twice', () => {
  const world = de.createWorld();
  world.dispose();
  world.dispose();
  assert.throws(() => world.time(), /disposed/);
});

test('an exception in a callback reaches the caller and leaves the module sound', () => {
  assert.throws(
    () =>
      de.aim({
        speed: 1,
        path: () => {
          throw new Error('mine');
        },
      }),
    /mine/,
  );
  assert.equal(de.aim({ speed: 5, path: () => ({ x: 10 }) }).time, 2);
});

test('results of any length come back whole', () => {
  const world = de.createWorld({}, [{ lifetime: 0.5 }]);
  for (let i = 0; i < 1000; i++) world.spawn({ label: { user: i } });
  assert.equal(world.labels()[999].user, 999n);
  assert.equal(world.velocities().length + world.handles().length, 4000);
  assert.equal(world.advance(1).length, 1000);
  assert.equal(de.aim({ target: { position: { x: 1 } } }).status, 'unreachable');
  assert.deepEqual(de.aimAll({ target: { position: { x: 1 } } }), []);
});
