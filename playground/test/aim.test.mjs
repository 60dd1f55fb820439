import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertCodePrints,
  assertNear,
  centreOf,
  deadeye,
  drawn,
  leaveWhileHolding,
  page,
  picture,
  press,
  runCode,
  shell,
  shown,
  step,
  swipe,
  usePhone,
  visit,
} from './harness.mjs';

const highArcColour = [0x20, 0xc9, 0x97];

/** The program's answer for the view's usual shooter and target, and these further columns. */
function aimNatively(columns) {
  const usual = { shooter_x: -18, shooter_z: 1, target_x: 18, target_y: -6, target_z: 1, target_vx: -1, target_vy: 4 };
  const row = { ...usual, max_time: 1024, ...columns };
  return deadeye('aim -', `${Object.keys(row)}\n${Object.values(row)}`)[0];
}

/** Flies a shot from the usual shooter as a new Godot project does, until the time is up or it meets the ground. */
function flyInGodot(launchVelocity, seconds) {
  const [tick, damping, gravity] = [1 / 60, 0.1, [0, 0, -9.8]];
  let position = [-18, 0, 1];
  let velocity = launchVelocity;
  for (let time = 0; time < seconds && position[2] > 1e-12; time += tick) {
    velocity = velocity.map((part, axis) => part * (1 - damping * tick) + gravity[axis] * tick);
    const untilGround = velocity[2] < 0 ? position[2] / -velocity[2] : Infinity;
    const span = Math.min(tick, seconds - time, untilGround);
    position = position.map((part, axis) => part + velocity[axis] * span);
  }
  return position;
}

function missInGodot({ velocity, point, time }) {
  const [x, y, z] = flyInGodot([velocity.x, velocity.y, velocity.z], time);
  return { miss: Math.hypot(x - point.x, y - point.y, z - point.z), height: z };
}

/** The highest and lowest rows of the canvas that have a colour, as shares of its height from the top. */
async function rowsWith(colour) {
  await drawn();
  const shot = await page.locator('canvas').screenshot();
  return page.evaluate(
    async ([encoded, wanted]) => {
      const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${encoded}`)).blob());
      const pen = new OffscreenCanvas(image.width, image.height).getContext('2d');
      pen.drawImage(image, 0, 0);
      const { data } = pen.getImageData(0, 0, image.width, image.height);
      const rows = [];
      for (let at = 0; at < data.length; at += 4) {
        const matches = wanted.every((part, channel) => Math.abs(data[at + channel] - part) < 8);
        if (matches) rows.push(Math.floor(at / 4 / image.width) / image.height);
      }
      return { top: rows[0], bottom: rows.at(-1) };
    },
    [shot.toString('base64'), colour],
  );
}

async function dragBy(grip, right, down) {
  await drawn();
  const { x, y } = await centreOf(grip);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + right, y + down);
  await page.mouse.up();
}

function valuesOf(...ids) {
  return page.evaluate((all) => all.map((id) => document.getElementById(id).valueAsNumber), ids);
}

/** Pixels between the shooter and the target. */
async function separation() {
  await drawn();
  const [shooter, target] = [await centreOf('#shooter-grip'), await centreOf('#target-grip')];
  return Math.hypot(shooter.x - target.x, shooter.y - target.y);
}

test("a link from release 1.0 keeps its drag, and agrees with the program's arcs", async () => {
  await visit('view=aim&speed=30&windY=5&engine=bullet');
  const flight = { speed: 30, gravity_z: -9.81, drag: 0.002, damping: 0.1, wind_y: 5, engine: 'bullet' };
  const low = aimNatively({ ...flight, arc: 'low' });
  assert.equal(await shown('Low arc'), low.time);
  assert.equal(await shown('High arc'), aimNatively({ ...flight, arc: 'high' }).time);
  assertNear(await shown('Deadeye misses by'), 0, 1e-5);
  assert.match(await page.textContent('#code'), /apply the drag yourself/);
  await assertCodePrints(low.time, ['JavaScript']);

  for (const engine of await page.locator('#engine option').allTextContents()) {
    await page.selectOption('#engine', engine);
    assert.equal(await shown('Low arc'), aimNatively({ ...flight, engine }).time, engine);
  }
});

test('a high arc of over 30 seconds is found, framed, and copied as code', async () => {
  await visit('view=aim&gravity=1.62&speed=26&drag=0&damping=0&engine=exact&velocityX=0&velocityY=0');
  const elevation = (Math.PI - Math.asin((1.62 * Math.hypot(36, 6)) / 26 ** 2)) / 2;
  const time = (2 * 26 * Math.sin(elevation)) / 1.62;
  assert.ok(time > 30);
  assertNear(await shown('High arc'), time);
  const { top, bottom } = await rowsWith(highArcColour);
  assert.ok(top > 0.02 && bottom < 0.98 && bottom - top > 0.5, `the arc spans ${top} to ${bottom}`);
  await page.selectOption('#arc', 'high');
  await assertCodePrints(time);

  await page.fill('#maxTime', '30');
  assert.equal(await shown('High arc'), 'None within 30 s');
});

test("the Godot lob hits under Godot's own rule, and shots end at the ground", async () => {
  await visit('');
  await step(70);
  await picture('aim');
  await press('Godot lob');
  await press('JavaScript');
  const code = await page.textContent('#code');
  const printed = shell('node --input-type=module', `${code}\nconsole.log(JSON.stringify(shot));`);
  assertNear(missInGodot(JSON.parse(printed.split('\n')[1])).miss, 0, 1e-6);

  // The textbook's shot falls short, and would end below the ground.
  await page.fill('#targetZ', '0');
  const row = aimNatively({ speed: 23, gravity_z: -9.8, target_z: 0 });
  const textbook = missInGodot({
    velocity: { x: 23 * row.dir_x, y: 23 * row.dir_y, z: 23 * row.dir_z },
    point: { x: row.hit_x, y: row.hit_y, z: row.hit_z },
    time: Number(row.time),
  });
  assertNear(textbook.height, 0);
  assertNear(await shown('Textbook (dashed) misses by'), textbook.miss, 1e-6);

  // A target that comes down is met before it lands, or not at all.
  await page.fill('#targetZ', '6');
  await page.fill('#velocityZ', '-2');
  assert.ok((await shown('Low arc')) < 3);
  assert.equal(await shown('High arc'), 'None before it lands');
  for (const height of ['1', '0']) {
    await page.fill('#targetZ', height);
    assert.equal(await shown('Low arc'), 'Unreachable');
  }
  assert.deepEqual(await runCode(['JavaScript']), ['unreachable']);
});

test('a still target is dragged without gaining speed, and the wheel zooms afterwards', async () => {
  await visit('view=aim&velocityX=0&velocityY=0');
  await dragBy('#target-grip', -80, 0);
  assert.ok((await valuesOf('targetX'))[0] < 15);
  assert.deepEqual(await valuesOf('velocityX', 'velocityY', 'targetZ'), [0, 0, 1]);

  // The pointer is over the target at first, and then over the canvas.
  for (let turn = 0; turn < 2; turn++) {
    const before = await separation();
    await page.mouse.wheel(0, 600);
    await drawn();
    assert.ok((await separation()) < 0.9 * before);
  }

  const target = await valuesOf('targetX', 'targetY');
  await dragBy('#velocity-grip', 40, 40);
  assert.ok((await valuesOf('velocityX'))[0] > 1);
  assert.deepEqual(await valuesOf('targetX', 'targetY'), target);

  await page.keyboard.down('Shift');
  await dragBy('#shooter-grip', 0, -40);
  const [x, y, height] = await valuesOf('shooterX', 'shooterY', 'shooterZ');
  assert.deepEqual([x, y], [-18, 0]);
  assert.ok(height > 3);
});

test('a drag ends if the view is left in the middle of it', async () => {
  await visit('view=spread');
  await press('Aim');
  await drawn();
  await leaveWhileHolding('#target-grip');
  await drawn();
  const target = await valuesOf('targetX', 'targetY');
  const { x, y } = await centreOf('#target-grip');
  await page.mouse.move(x + 10, y + 10);
  assert.deepEqual(await valuesOf('targetX', 'targetY'), target);
});

test("a second finger on another handle does not take over the first one's drag", async () => {
  await usePhone();
  await visit('view=aim');
  await drawn();
  const first = { id: 1, ...(await centreOf('#shooter-grip')) };
  const second = { id: 2, ...(await centreOf('#target-grip')) };
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints });
  await touch('touchStart', first);
  await touch('touchStart', first, second);
  await touch('touchMove', { ...first, y: first.y - 30 }, second);
  await touch('touchEnd');
  assert.deepEqual(await valuesOf('targetX', 'targetY'), [18, -6]);
  assert.ok((await valuesOf('shooterY'))[0] > 2);
});

test('on a phone a finger drags a handle, and the camera follows the settings out and in', async () => {
  await usePhone();
  await visit('view=aim&gravity=0');
  await drawn();
  const shooter = await centreOf('#shooter-grip');
  await swipe(shooter, { x: shooter.x, y: shooter.y - 30 });
  assert.ok((await valuesOf('shooterY'))[0] > 2);
  assert.equal(await page.evaluate(() => scrollY), 0);

  for (const reach of [60, 4]) {
    await page.fill('#shooterY', '0');
    await page.fill('#shooterX', String(-reach));
    await page.fill('#targetX', String(reach));
    assert.ok((await separation()) > 100, `at ${reach} m`);
  }
});
