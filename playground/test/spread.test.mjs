import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertCodePrints,
  assertNear,
  centreOf,
  deadeye,
  leaveWhileHolding,
  page,
  picture,
  press,
  shown,
  step,
  swipe,
  usePhone,
  visit,
} from './harness.mjs';

/** The percentages of the program's shots, and of their pellets, that land on a disc. */
function hitRates({ pattern, halfAngle, pellets, range, radius }) {
  const shots = 4000;
  const options = `--half-angle ${halfAngle} --pattern ${pattern} --pellets ${pellets} --shots ${shots}`;
  const rows = deadeye(`spread --aim 1,0,0 ${options}`);
  const hits = rows.filter((row) => (Math.hypot(row.dir_y, row.dir_z) / row.dir_x) * range <= radius);
  const shotsThatHit = new Set(hits.map((row) => row.shot));
  return { shot: (100 * shotsThatHit.size) / shots, pellet: (100 * hits.length) / rows.length };
}

async function holdFor(ticks) {
  await page.focus('#trigger');
  await page.keyboard.down('Space');
  await step(ticks);
  await page.keyboard.up('Space');
}

test('it fires the pellets that the program prints, and its cone grows and recovers', async () => {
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
  await assertCodePrints(right);
});

test('the chance to hit is that of a whole shot, in every pattern', async () => {
  await visit('view=spread');
  await press('Shotgun');
  const shotgun = hitRates({ pattern: 'gaussian', halfAngle: 6, pellets: 12, range: 12, radius: 0.4 });
  assertNear(await shown('Chance at rest'), shotgun.shot, 0.4);
  assertNear(await shown('Each pellet, now'), shotgun.pellet, 1);

  const cases = [
    { pattern: 'gaussian', halfAngle: 1, pellets: 1, range: 30, radius: 0.4 },
    { pattern: 'uniform', halfAngle: 3, pellets: 5, range: 30, radius: 0.4 },
    { pattern: 'centered', halfAngle: 15, pellets: 2, range: 10, radius: 1 },
    { pattern: 'fan', halfAngle: 5, pellets: 3, range: 30, radius: 0.4 },
    { pattern: 'fan', halfAngle: 5, pellets: 4, range: 30, radius: 0.4 },
    { pattern: 'ring', halfAngle: 15, pellets: 3, range: 7.6, radius: 2 },
    { pattern: 'ring', halfAngle: 15, pellets: 3, range: 7.4, radius: 2 },
  ];
  for (const settings of cases) {
    await visit(`view=spread&${new URLSearchParams(settings)}`);
    // This is three deviations of a rate near a half, over 4,000 shots.
    assertNear(await shown('Chance at rest'), hitRates(settings).shot, 2.4);
  }
});

test("every preset's cone grows while the trigger is held", async () => {
  await visit('view=spread');
  for (const preset of await page.locator('#presets button').allTextContents()) {
    await press(preset);
    const atRest = Number(await shown('Present cone'));
    await holdFor(119);
    assert.ok((await shown('Present cone')) > 1.5 * atRest, preset);
    assert.ok(Number(await shown('Chance now')) < Number(await shown('Chance at rest')), preset);
  }
});

test('the trigger is let go if the view is left while it is held', async () => {
  await visit('view=network');
  await press('Spread');
  await leaveWhileHolding('canvas.tall');
  await step(60);
  assert.equal(await shown('Shots fired'), '1');
});

test('on a phone a swipe scrolls and does not fire, a tap fires once, and a held finger keeps firing', async () => {
  await usePhone();
  await visit('view=spread');
  for (const surface of ['canvas', '#trigger']) {
    const from = await centreOf(surface);
    await swipe(from, { x: from.x, y: from.y - 90 });
    await step(30);
    assert.equal(await shown('Shots fired'), '0', surface);
    assert.ok((await page.evaluate(() => scrollY)) > 30, surface);
    await page.evaluate(() => scrollTo(0, 0));
  }
  for (const surface of ['canvas', '#trigger']) {
    await page.locator(surface).first().tap();
    await step(30);
  }
  assert.equal(await shown('Shots fired'), '2');

  const session = await page.context().newCDPSession(page);
  await session.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [await centreOf('#trigger')] });
  await page.waitForSelector('#trigger[aria-pressed=true]');
  await step(59);
  await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  await page.waitForSelector('#trigger[aria-pressed=false]');
  await step(60);
  assert.equal(await shown('Shots fired'), '14');
});
