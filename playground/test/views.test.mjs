// Drives the built page in Chromium, and checks what it shows against the native program and its own generated code.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { after, afterEach, test } from 'node:test';
import { chromium } from 'playwright-core';
import { preview } from 'vite';

const out = 'build/playground-test';
mkdirSync(out, { recursive: true });
const shell = (command, input) =>
  execSync(command, { input, encoding: 'utf8', maxBuffer: 1 << 28, stdio: 'pipe' }).trim();
const server = await preview({ root: 'playground', logLevel: 'silent', preview: { port: 0 } });
const home = server.resolvedUrls.local[0];
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? shell('command -v chromium'),
  args: ['--disable-quic', '--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
});
// With reduced motion the page starts paused, so every frame is one that a test has stepped.
const page = await browser.newPage({ viewport: { width: 1280, height: 860 }, reducedMotion: 'reduce' });
const faults = [];
page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
page.on('pageerror', (error) => faults.push(String(error)));
page.on(
  'request',
  (request) => request.url().startsWith(home) || /^(data|blob):/.test(request.url()) || faults.push(request.url()),
);
afterEach(() => assert.deepEqual(faults.splice(0), []));
after(() => Promise.all([browser.close(), server.close()]));

const visit = async (query) => (await page.goto(`${home}?${query}`), page.waitForSelector('#readouts dd'));
const press = (name) => page.getByRole('button', { name, exact: true }).click();
const shown = (label) => page.locator(`#readouts div:has(dt:text-is("${label}")) dd`).getAttribute('title');
const step = (count) =>
  page.evaluate((n) => Array.from({ length: n }, () => document.getElementById('step').click()).length, count);
const picture = (name) => page.screenshot({ path: `${out}/${name}.png` });
const assertNear = (actual, expected, tolerance = 1e-9) =>
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected}`);

function deadeye(command, input) {
  const [header, ...rows] = shell(`build/deadeye ${command}`, input)
    .split('\n')
    .map((line) => line.split(','));
  return rows.map((row) => Object.fromEntries(header.map((name, i) => [name, row[i]])));
}

/** Runs the code panel's program in each language, and expects it to print this number. */
async function assertCodePrints(expected) {
  const codeIn = async (language) => (await press(language), page.textContent('#code'));
  writeFileSync(
    `${out}/code.cs`,
    `using System; using Deadeye; class Program { static void Main() {\n${await codeIn('C#')}}}`,
  );
  writeFileSync(`${out}/code.mjs`, await codeIn('JavaScript'));
  writeFileSync(`${out}/code.cpp`, await codeIn('C++'));
  assertNear(
    shell(`c++ -std=c++20 -Iinclude ${out}/code.cpp build/src/libdeadeye.a -o ${out}/code && ${out}/code`),
    expected,
  );
  assertNear(shell(`node ${out}/code.mjs`), expected);
  assertNear(
    shell(
      `mcs -unsafe ${out}/code.cs bindings/csharp/Runtime/*.cs -out:${out}/code.exe && LD_LIBRARY_PATH=build/src mono ${out}/code.exe`,
    ),
    expected,
  );
}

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

test('Network tracks as the program does, reads recordings as it does, and keeps their text as text', async () => {
  await visit('view=network');
  await step(1500);
  await picture('network');
  const before = await shown('Last known');
  await page.locator('canvas').first().press('ArrowUp');
  await step(90);
  assert.ok(before > 0.3 && (await shown('Last known')) < 0.01, 'letting go of the keys stops the target');

  const id = '<img src=x onerror=alert(1)>';
  const rows = Array.from({ length: 300 }, (_, i) =>
    `${i / 60};${id};${(i * i) / 3600};${i / 20}`.replaceAll('.', ','),
  );
  await page.setInputFiles('#recording', {
    name: '<b>.csv',
    mimeType: 'text/csv',
    buffer: Buffer.from(['Time;ID;X;Y', ...rows].join('\r\n')),
  });
  await page.getByText('Playing <b>.csv: 1 entities over 5.0 s').waitFor();
  assert.equal(await page.textContent('#entity'), id);
  await page.fill('#loss', '20');
  await step(241);
  const [download] = await Promise.all([page.waitForEvent('download'), press('Save packets')]);
  const tracked = deadeye('track - --method smooth', readFileSync(await download.path())).find((row) => row.t === '4');
  assertNear(await shown('Learned'), Math.hypot(tracked.x - 16, tracked.y - 12, tracked.z));

  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(['t,x,y\n0,0,0\n1,oops,0\n'], 'bad.csv'));
    dispatchEvent(new DragEvent('drop', { dataTransfer }));
  });
  await page.getByText("bad.csv, line 3, column x: 'oops' is not a number").waitFor();
  await assertCodePrints(0.7);
});

test('Swarm flies 50,000 projectiles, and counts the hits that the program does', async () => {
  await visit('view=swarm');
  assert.equal(await shown('Projectiles'), '50000');
  const targets = Array.from(
    { length: 60 },
    (_, i) =>
      `[[target]]\nposition = [${((i * 37) % 121) - 60}, ${((i * 53) % 81) - 40}, 1]\nvelocity = [${(i % 7) - 3}, ${(i % 5) - 2}]\nradius = 1`,
  );
  const gun =
    'aim = [1, 0]\nemitter = "spiral"\npellets = 50\nturn_per_shot = 0.5\nspeed = 9\ninterval = 0.025\npierce = 65535';
  const guns = Array.from(
    { length: 5 },
    (_, i) => `[[gun]]\nposition = [${16 * i - 32}, ${14 * (i % 2) - 7}, 1]\n${gun}`,
  );
  const hits = deadeye('run -', ['tick_rate = 4\nduration = 5', ...targets, ...guns].join('\n')).filter(
    (row) => row.event === 'hit',
  ).length;
  assert.equal(await shown('Hits'), String(hits));
  await step(60);
  assert.ok((await shown('Time per tick')) > 0);
  await picture('swarm');
  await assertCodePrints(hits);
});

test('a bad URL falls back to the defaults with a notice', async () => {
  for (const query of ['speed=30&drag=<b>1', 'view=<b>', 'speed=1e99', 'constructor=1']) {
    await visit(query);
    assert.match(await page.textContent('#notice'), /not valid, so these are the defaults/);
    assert.equal(await page.locator('#notice *').count(), 0);
    assert.equal(await page.inputValue('#speed'), '23');
  }
});

test('every preset of every view plays, and fits a phone', async () => {
  await page.setViewportSize({ width: 375, height: 800 });
  await visit('');
  for (const view of ['Aim', 'Spread', 'Network', 'Swarm']) {
    await press(view);
    for (const preset of (await page.locator('#presets button').allTextContents()).reverse()) await press(preset);
    await press('Pause');
    await page.waitForTimeout(400);
    await press('Step');
    assert.equal(await page.getAttribute('#pause', 'aria-pressed'), 'true');
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
    assert.ok(await page.isHidden('#notice'));
    await picture(`${view.toLowerCase()}-phone`);
  }
});
