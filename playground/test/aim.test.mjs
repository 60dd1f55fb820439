import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertCodePrints, assertNear, deadeye, page, picture, press, shown, step, visit } from './harness.mjs';

test('Aim agrees with the program, and keeps its settings in the URL', async () => {
  await visit('');
  await step(70);
  await picture('aim');
  await page.fill('#speed', '30');
  await page.fill('#windY', '5');
  await page.selectOption('#engine', 'bullet');
  await page.waitForURL(/engine=bullet/);
  await page.reload();
  const columns =
    'shooter_x,shooter_z,target_x,target_y,target_z,target_vx,target_vy,speed,gravity_z,drag,damping,wind_y,engine,max_time,arc';
  const [low, high] = deadeye(
    'aim -',
    [columns, ...['low', 'high'].map((arc) => `-18,1,18,-6,1,-1,4,30,-9.81,0.002,0.1,5,bullet,30,${arc}`)].join('\n'),
  );
  assert.deepEqual([await shown('Low arc'), await shown('High arc')], [low.time, high.time]);
  assertNear(await shown('Deadeye misses by'), 0, 1e-5);
  assert.ok((await shown('Textbook (dashed) misses by')) > 1);
  await assertCodePrints(low.time);
  await press('Out of range');
  assert.equal(await shown('Low arc'), 'Unreachable');
});

test('the shooter can be dragged, and sliders work by keyboard', async () => {
  await visit('');
  const box = await page.locator('canvas').boundingBox();
  const isOverHandle = () => page.locator('canvas').evaluate((canvas) => canvas.style.cursor === 'grab');
  for (let i = 0; i < 100 && !(await isOverHandle()); i++)
    await page.mouse.move(
      box.x + box.width * (0.2 + 0.02 * (i % 10)),
      box.y + box.height * (0.55 + 0.03 * Math.floor(i / 10)),
    );
  await page.mouse.down();
  await page.mouse.move(box.x + box.width / 2, box.y + box.height * 0.7, { steps: 2 });
  await page.mouse.up();
  assert.ok((await page.inputValue('#shooterX')) > -10);
  await page.getByLabel('Speed (m/s), slider').press('ArrowRight');
  assert.equal(await page.inputValue('#speed'), '23.5');
});
