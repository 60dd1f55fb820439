// The fields and the link, which every view shares.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear, assertOnScreen, deadeye, page, shown, visit } from './harness.mjs';

async function type(id, text) {
  await page.locator(`#${id}`).selectText();
  await page.keyboard.type(text);
}

test('a typed number is used as it is, or else the field says what is used and then shows it', async () => {
  await visit('view=aim&drag=0');
  await type('tickRate', '31.25');
  assert.match(await page.textContent('#code'), /tick_rate = 31\.25\b/);
  const columns = 'shooter_x,shooter_z,target_x,target_y,target_z,target_vx,target_vy,speed,gravity_z,damping,engine';
  const [shot] = deadeye('aim -', `${columns},tick_rate,max_time\n-18,1,18,-6,1,-1,4,23,-9.81,0.1,godot,31.25,1024`);
  assert.equal(await shown('Low arc'), shot.time);

  await type('targetX', '100');
  assert.match(await page.textContent('#code'), /position = \{60, -6, 1\}/);
  assert.equal(await page.textContent('#targetX-note'), 'Using 60. It must be a number from -60 to 60.');
  await page.keyboard.press('Enter');
  assert.equal(await page.inputValue('#targetX'), '60');
  await type('targetX', '-7.5');
  assert.equal(await page.textContent('#targetX-note'), '');
  await page.waitForURL(/tickRate=31\.25&targetX=-7\.5/);

  await visit('view=spread');
  for (const [typed, used] of [
    ['2.6', '3'],
    ['-4', '1'],
    ['1e9', '32'],
    ['-', '32'],
  ]) {
    await type('pellets', typed);
    await page.keyboard.press('Tab');
    assert.equal(await page.inputValue('#pellets'), used);
    assert.match(await page.textContent('#code'), new RegExp(`pellets = ${used},`));
  }
});

test("arrow keys move a field or its slider by the setting's own step, and stop at its limit", async () => {
  await visit('view=spread&radius=0.1');
  await page.press('#bloom', 'ArrowUp');
  await page.press('#bloom', 'ArrowUp');
  assert.equal(await page.inputValue('#bloom'), '0.17');
  await page.press('#radius', 'ArrowDown');
  await page.press('#radius', 'ArrowDown');
  assert.equal(await page.inputValue('#radius'), '0.05');
  await page.getByLabel('Half-angle (°), slider').press('ArrowRight');
  assert.equal(await page.inputValue('#halfAngle'), '1.05');
  assertNear(await shown('Present cone'), 1.05);
});

test("a link's foreign parameters are ignored, and a bad setting costs only itself", async () => {
  await visit('utm_source=chat&view=spread&pellets=7&constructor=1&fbclid=&speed=3');
  assert.equal(await page.inputValue('#pellets'), '7');
  assert.ok(await page.isHidden('#notice'));

  await visit('view=spread&pellets=7&range=1e99&seed=1.5&pattern=<b>x');
  assert.equal(await page.inputValue('#pellets'), '7');
  assert.equal(await page.inputValue('#range'), '30');
  assert.deepEqual((await page.textContent('#notice')).split('\n'), [
    'The link\'s pattern must be one of uniform, centered, gaussian, ring, fan, not "<b>x", so it is uniform.',
    'The link\'s seed must be a whole number from 0 to 999, not "1.5", so it is 1.',
    'The link\'s range must be a number from 2 to 100, not "1e99", so it is 30.',
  ]);
  await assertOnScreen('#notice');

  await visit('view=<b>');
  assert.match(await page.textContent('#notice'), /names a view, "<b>"/);
});
