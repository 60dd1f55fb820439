import assert from 'node:assert/strict';
import { test } from 'node:test';
import { loadDeadeye, meshFromThree } from 'deadeye';
import * as three from 'three';

const de = await loadDeadeye();

function sceneOf(mesh) {
  const scene = de.createScene();
  scene.addMesh(mesh);
  return scene;
}

function buildLevel() {
  const material = new three.MeshBasicMaterial({ side: three.DoubleSide });
  const knot = new three.Mesh(new three.TorusKnotGeometry(2, 0.5, 40, 8), material);
  knot.rotation.set(0.3, 1, 0);
  const loose = new three.Mesh(new three.SphereGeometry(1.5).toNonIndexed(), material);
  loose.position.set(4, 1, 0);
  loose.scale.set(-1, 2, 1);
  const crates = new three.InstancedMesh(new three.BoxGeometry(), material, 3);
  for (let i = 0; i < 3; i++) crates.setMatrixAt(i, new three.Matrix4().makeRotationY(i).setPosition(-4, 2 * i - 2, i));
  const woven = new three.InterleavedBuffer(Float32Array.of(-9, -4, -9, 7, 7, 0, -4, 9, 7, 7, 9, -4, -9, 7, 7), 5);
  const geometry = new three.BufferGeometry().setAttribute(
    'position',
    new three.InterleavedBufferAttribute(woven, 3, 0),
  );
  const level = new three.Group().add(knot, loose, crates, new three.Mesh(geometry, material), new three.PointLight());
  level.position.set(0.5, 0.25, -1);
  return level;
}

test("casts agree with three.js's own ray caster", () => {
  const level = buildLevel();
  const scene = sceneOf(meshFromThree(de, level));
  let hits = 0;
  for (let i = 0; i < 500; i++) {
    const from = new three.Vector3().setFromSphericalCoords(20, 0.1 + (i % 17) * 0.17, i * 2.4);
    const direction = new three.Vector3((i % 11) - 5.1, (i % 7) - 3.1, (i % 5) - 2.1).sub(from).normalize();
    const [expected] = new three.Raycaster(from, direction, 0, 50).intersectObject(level);
    const contact = scene.cast({ from, to: from.clone().addScaledVector(direction, 50) });
    assert.equal(contact === undefined, expected === undefined);
    if (!contact) continue;
    assert.ok(Math.abs(50 * contact.entry - expected.distance) < 1e-3);
    hits++;
  }
  assert.ok(hits > 150, `${hits} hits`);
});

test('a mirrored mesh is still solid inside', () => {
  const box = new three.Mesh(new three.BoxGeometry(2, 2, 2));
  box.scale.x = -1;
  const [contact, ...more] = sceneOf(meshFromThree(de, box)).castAll({ from: { x: -5, y: 0.3 }, to: { x: 5, y: 0.3 } });
  assert.deepEqual([contact.entry.toFixed(6), contact.exit.toFixed(6), more], ['0.400000', '0.600000', []]);
});

test("a geometry's groups are its materials, and meshes can be chosen", () => {
  const geometry = new three.BoxGeometry();
  const top = { from: { x: 0.1, y: 5 }, to: { x: 0.1 } };
  assert.equal(sceneOf(meshFromThree(de, geometry)).cast(top).material, 2);
  const [crate, water] = ['crate', 'water'].map((name) => Object.assign(new three.Mesh(geometry), { name }));
  water.position.y = 2;
  const options = { include: (mesh) => mesh.name !== 'water', materialOf: (mesh, index) => mesh.name.length + index };
  const contact = sceneOf(meshFromThree(de, new three.Group().add(crate, water), options)).cast(top);
  assert.deepEqual([contact.material, contact.point.y], [7, 0.5]);
  assert.throws(() => meshFromThree(de, new three.Group()), { status: 'no_faces' });
  assert.throws(() => meshFromThree(de, geometry, { materialsOf() {} }), /has no field materialsOf/);
  assert.throws(() => de.createScene().addCollider({ rotation: crate.rotation }), /must be a quaternion, not Euler/);
  assert.throws(() => meshFromThree(de, {}), /BufferGeometry or Object3D/);
});

test("results can be written into three.js's own vectors and attributes", () => {
  const flight = { gravity: { y: -10 } };
  const launch = { velocity: new three.Vector3(3, 4, 0) };
  const body = { position: new three.Vector3(), velocity: new three.Vector3() };
  assert.equal(de.fly(flight, launch, 1, body).position.distanceTo(new three.Vector3(3, -1, 0)), 0);
  const line = new three.BufferAttribute(new Float32Array(9), 3);
  de.sampleFlight(flight, launch, 1, line.array);
  assert.deepEqual([line.getY(1), line.getX(2)], [0.75, 3]);
});
