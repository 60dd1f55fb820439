import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertCodePrints, assertNear, deadeye, page, picture, shown, step, visit } from './harness.mjs';

test('Spread fires the pellets that the program prints, and its cone grows and recovers', async () => {
  await visit('view=spread&pattern=gaussian&pellets=4&seed=9');
  await page.focus('#trigger');
  await page.keyboard.down('Space');
  await step(1);
  const last = deadeye('spread --aim 1,0,0 --half-angle 1 --pattern gaussian --pellets 4 --seed 9')[3];
  const right = (-last.dir_y / last.dir_x) * 30;
  assertNear(await shown('Last pellet, right'), right);
  await step(119);
  assert.equal(await shown('Shots fired'), '24');
  assertNear(await shown('Present cone'), 3);
  await picture('spread');
  await page.keyboard.up('Space');
  await step(90);
  assertNear(await shown('Present cone'), 1);
  const pellets = deadeye('spread --aim 1,0,0 --half-angle 1 --pattern gaussian --shots 20000');
  assertNear(
    await shown('Chance at rest'),
    pellets.filter((p) => Math.hypot(p.dir_y, p.dir_z) * 30 < 0.4).length / 200,
    1,
  );
  await assertCodePrints(right);
});
