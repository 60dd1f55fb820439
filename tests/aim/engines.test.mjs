// Shots flown by the real Rapier and Havok. Each test prints its worst miss beside the textbook parabola's.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'node:test';

import loadHavok from '@babylonjs/havok';
import rapier from '@dimforge/rapier3d-compat';
import { loadDeadeye } from 'deadeye';

const deadeye = await loadDeadeye();
await rapier.init();
const havokFile = createRequire(import.meta.url).resolve('@babylonjs/havok/lib/esm/HavokPhysics.wasm');
const havok = await loadHavok({ wasmBinary: readFileSync(havokFile) });

const gravity = { x: 0, y: -9.81, z: 0 };
const listed = ({ x, y, z }) => [x, y, z];

// Each launches a ball, and returns a function that takes a tick and gives its position.
function launchInRapier({ damping, tickRate, substeps }, velocity) {
  const world = new rapier.World(gravity);
  world.timestep = 1 / tickRate;
  if (substeps) world.numSolverIterations = substeps;
  const description = rapier.RigidBodyDesc.dynamic().setLinvel(...listed(velocity));
  const body = world.createRigidBody(description.setLinearDamping(damping));
  world.createCollider(rapier.ColliderDesc.ball(0.1), body);
  return () => {
    world.step();
    return listed(body.translation());
  };
}

function launchInHavok({ damping, tickRate, substeps }, velocity) {
  const [, world] = havok.HP_World_Create();
  havok.HP_World_SetGravity(world, listed(gravity));
  // Babylon.js does this before each step, and Havok then takes four sub-steps at any tick rate.
  if (substeps) havok.HP_World_SetIdealStepTime(world, 1 / tickRate);
  const [, body] = havok.HP_Body_Create();
  havok.HP_Body_SetShape(body, havok.HP_Shape_CreateSphere([0, 0, 0], 0.1)[1]);
  havok.HP_Body_SetMotionType(body, havok.MotionType.DYNAMIC);
  havok.HP_Body_SetMassProperties(body, [[0, 0, 0], 1, [1, 1, 1], [0, 0, 0, 1]]);
  havok.HP_Body_SetLinearDamping(body, damping);
  havok.HP_World_AddBody(world, body, false);
  havok.HP_Body_SetLinearVelocity(body, listed(velocity));
  return () => {
    havok.HP_World_Step(world, 1 / tickRate);
    return havok.HP_Body_GetPosition(body)[1];
  };
}

/** Between two ticks, the ball is taken to be on a straight line. */
function missOf(shot, flight, launch) {
  const tick = launch(flight, shot.velocity);
  const ticks = Math.ceil(shot.time * flight.tickRate);
  let before;
  let after = [0, 0, 0];
  for (let i = 0; i < ticks; ++i) [before, after] = [after, tick()];
  const back = ticks - shot.time * flight.tickRate;
  return Math.hypot(...listed(shot.point).map((wanted, i) => after[i] - (after[i] - before[i]) * back - wanted));
}

function checkEngine(context, engine, launch, ownSubsteps) {
  let worst = 0;
  let textbook = Infinity;
  for (const tickRate of [30, 50, 60, 144]) {
    for (const [damping, substeps] of [[0], [0.1], [0.5], [0.1, ownSubsteps]]) {
      const flight = { gravity, damping, engine, tickRate, ...(substeps && { substeps }) };
      // Havok rounds its velocity to a float at each sub-step. Over the 2,400 of this high lob, that alone is 1.2 mm.
      const drifts = engine === 'havok' && substeps * tickRate > 500;
      for (const arc of drifts ? ['low'] : ['low', 'high']) {
        const target = { position: { x: 22 + tickRate / 20, y: 1, z: 5 }, velocity: { x: -1, y: 0.5, z: 1 } };
        const request = { target, speed: damping > 0.1 ? 30 : 24, arc };
        const shot = deadeye.aim({ ...request, flight });
        assert.equal(shot.status, 'ok');
        worst = Math.max(worst, missOf(shot, flight, launch));
        textbook = Math.min(textbook, missOf(deadeye.aim({ ...request, flight: { gravity } }), flight, launch));
      }
    }
  }
  context.diagnostic(`${engine}: ${(worst * 1000).toFixed(3)} mm, textbook at best ${(textbook * 1000).toFixed(0)} mm`);
  assert.ok(worst < 1e-3, `it misses by ${worst} m`);
  assert.ok(textbook > 5e-3);
}

test('Rapier passes within a millimetre', (context) => checkEngine(context, 'rapier', launchInRapier, 2));
test('Havok passes within a millimetre', (context) => checkEngine(context, 'havok', launchInHavok, 4));
