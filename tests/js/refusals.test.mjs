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

test('types and materials are replaced, but not a type that is in flight', () => {
  const type = { radius: 0.5, speedCurve: [{ time: 1, factor: 2 }] };
  const world = de.createWorld({ materials: [{}] });
  world.setType(0, type);
  world.setMaterial(0, { friction: 0.25 });
  assert.equal(world.hash(), de.createWorld({ materials: [{ friction: 0.25 }] }, [type]).hash());
  world.spawn({});
  assert.throws(() => world.setType(0, {}), { status: 'busy' });
  assert.throws(() => world.setType(1, {}), { status: 'bad_projectile_type' });
  assert.throws(() => world.setMaterial(1, {}), { status: 'bad_index' });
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

test('a misspelt key is named wherever it is', () => {
  const world = de.createWorld({ maxParts: 8 });
  assert.throws(() => de.aim({ flight: { gravty: {} } }), /request\.flight has no field gravty; it has gravity/);
  assert.throws(() => de.aim({ target: { position: { x: 1, Y: 2 } } }), /request\.target\.position has no field Y/);
  assert.throws(
    () => de.aim({ target: { position: { lat: 1 } } }),
    /position must be an object with the fields x, y, z/,
  );
  assert.throws(
    () => de.createWorld({}, [{}, { speedCurve: [{ tim: 1 }] }]),
    /types\[1\]\.speedCurve\[0\] has no field tim/,
  );
  assert.throws(
    () => de.createWorld({ materials: [{ resistence: 1 }] }),
    /options\.materials\[0\] has no field resistence/,
  );
  assert.throws(
    () => world.addRig({ parts: [{ radius: '1' }] }, { bones: [{}] }),
    /rig\.parts\[0\]\.radius must be a number/,
  );
  assert.throws(() => world.addRig({ part: [] }, {}), /rig has no field part;/);
  assert.throws(() => world.castMany([{ layerTimes: [] }]), /casts\[0\]\.layerTimes is not read in a batch/);
  assert.throws(
    () => de.createTrajectory().aim(0, { targetPath: de.createTargetPath() }),
    /request\.targetPath is not read/,
  );
  assert.throws(() => world.positions(new Uint8Array(3)), /into must be a Float32Array/);
  assert.throws(() => world.cast(), /cast must be an object/);
});

test('a number that does not fit is not wrapped or cut', () => {
  const world = de.createWorld();
  assert.throws(
    () => world.addCollider({ material: 70000 }),
    /collider\.material must be a whole number from 0 to 65535/,
  );
  assert.throws(
    () => de.createMesh([0, 0, 0], [0, 0, 0], { materials: [-1] }),
    /options\.materials must be a whole number/,
  );
  assert.throws(
    () => de.createWorld({}, [{ speedCurve: new Array(9).fill({}) }]),
    /has 9 items, and may have at most 8/,
  );
  assert.throws(
    () => world.spawn({ label: { user: 1.5 } }),
    /projectile\.label\.user must be a whole number or a bigint/,
  );
  assert.throws(() => de.createMesh([0, 0, 0, 1], [0, 0, 0]), { status: 'bad_length' });
});

test('an array that is too short says how long it must be', () => {
  const world = de.createWorld();
  world.spawnAll([{}, {}]);
  assert.throws(() => world.positions(new Float32Array(5)), {
    status: 'full',
    message: /room for 5 numbers, and needs 6/,
  });
  assert.equal(world.positions(new Float32Array(7)), 6);
  assert.throws(() => world.preview({}, 1, new Float32Array(4)), /points must have 3 numbers for each item/);
});

test('an object of the wrong kind, or from another instance, is refused', async () => {
  const world = de.createWorld();
  const mesh = de.createMesh([0, 0, 0, 1, 0, 0, 0, 1, 0], [0, 1, 2]);
  assert.throws(() => world.addMesh(world), /the mesh must be a Mesh/);
  assert.throws(() => de.createWorld({ flat: true }).addMesh(mesh), { status: 'wrong_dimensions' });
  const other = (await loadDeadeye()).createWorld();
  assert.throws(() => other.addMesh(mesh), /the mesh belongs to another loadDeadeye/);
  mesh[Symbol.dispose]();
  assert.throws(() => world.addMesh(mesh), /the mesh has been disposed of/);
  assert.throws(() => world.load(world.save(), [mesh]), /the meshes\[0\] has been disposed of/);
});
