// The Arena view, against `deadeye run`, its own copied code, and distances that follow from the levels.
import assert from 'node:assert/strict';
import { exec } from 'node:child_process';
import { mkdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { floorHeight, isOnFloor, markup, writeGlb, writeGltf, writeObj, writeTiledObj } from './arena-levels.mjs';
import {
  assertNear,
  assertOnScreen,
  centreOf,
  drawn,
  drop,
  dropAndHold,
  home,
  out,
  page,
  picture,
  shell,
  shown,
  step,
  swipe,
  usePhone,
  visit,
  watchReadings,
} from './harness.mjs';

const folder = `${out}/arena files`;
mkdirSync(folder, { recursive: true });
const columns = ['event', 'target', 'part', 'material', 'x', 'y', 'z', 'distance', 'cover'];
const numberColumns = columns.slice(4);

/** A button's own click. The pointer's waits for two frames, which are slow to draw without a graphics card. */
function press(name) {
  return page.getByRole('button', { name, exact: true }).dispatchEvent('click');
}

/** Types values into controls, by their ids. */
function set(values) {
  return page.evaluate((pairs) => {
    for (const [id, value] of pairs) {
      const control = Object.assign(document.getElementById(id), { value });
      for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true }));
    }
  }, Object.entries(values));
}

async function shownEvents() {
  const rows = await page.$$eval('#events tbody tr', (all) => {
    return all.map((row) => [...row.cells].map((cell) => cell.title || cell.textContent));
  });
  return rows.map((row) => Object.fromEntries(columns.map((name, i) => [name, row[i]])));
}

const story = (events) => events.map(({ event }) => event).join(' ');

async function saved(button) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(button)]);
  const path = `${folder}/${download.suggestedFilename()}`;
  await download.saveAs(path);
  return path;
}

function runScenario(path) {
  const cellsOf = (line) => [...line.matchAll(/(?:^|,)(?:"((?:[^"]|"")*)"|([^,]*))/g)];
  const lines = shell(`build/deadeye run '${path}' --all-events`).split('\n');
  const [header, ...rows] = lines.map((line) =>
    cellsOf(line).map(([, quoted, plain]) => quoted?.replaceAll('""', '"') ?? plain),
  );
  return rows.map((row) => Object.fromEntries(header.map((name, i) => [name, row[i]])));
}

/** Expects the page's table to be what the program prints for the page's scenario. Gives the table. */
async function assertRunAgrees() {
  const events = await shownEvents();
  const [fire, ...printed] = runScenario(await saved('Save scenario'));
  assert.equal(fire.event, 'fire');
  assert.equal(story(events), story(printed));
  events.forEach((event, i) => {
    for (const name of ['target', 'part', 'material']) assert.equal(event[name], printed[i][name]);
    for (const name of numberColumns) assertNear(event[name], printed[i][name] ?? '', 1e-6);
  });
  return events;
}

/** Fires each weapon at a player, with lag and without. */
async function assertRunAgreesOnAll() {
  for (const lag of [0, 235]) {
    await set({ lag, weapon: 'rifle', target: 'player 1' });
    assert.equal((await assertRunAgrees()).at(-1).part, 'head');
    await set({ weapon: lag ? 'rocket' : 'grenade' });
    assert.match(story(await assertRunAgrees()), /splash/);
  }
}

async function open(...names) {
  await page.evaluate(() => document.getElementById('dismiss').click());
  await drop(...names.map((name) => `${folder}/${name}`));
  await page.waitForSelector('#notice', { state: 'visible' });
  return page.textContent('#notice');
}

/** Reads the scenario for where the shooter's feet are in the level, and for both ends of each player's walk. */
async function placesInLevel() {
  const scenario = readFileSync(await saved('Save scenario'), 'utf8');
  const origin = JSON.parse(scenario.match(/\[\[level\]\][^]*?position = (.*)/)[1]).map((metres) => -metres);
  const walks = [...scenario.matchAll(/\[\[rig\]\]\nposition = (.*)\nvelocity = (.*)/g)].flatMap((match) => {
    const [position, velocity] = match.slice(1).map((list) => JSON.parse(list));
    return [0, 1, 2].map((seconds) => origin.map((metres, i) => metres + position[i] + velocity[i] * seconds));
  });
  return { origin, walks };
}

/** Aims at a point of the level, in its own metres. */
async function aimAt(point, origin) {
  const [aimX, aimY, aimZ] = point.map((metres, i) => (metres - origin[i]).toFixed(3));
  await set({ target: 'point', aimX, aimY, aimZ });
}

/** Checks where the players are, the screen's thickness and name, and that the floor is an L. */
async function assertRoomIsRight() {
  const { origin, walks } = await placesInLevel();
  assert.equal(walks.length, 12);
  for (const place of [origin, ...walks]) assert.ok(isOnFloor(place), `${place} is off the floor`);
  await set({ weapon: 'rifle', penetration: 5 });
  await aimAt([6.0625, 6, 4.5], origin);
  const [entry, exit] = await assertRunAgrees();
  assert.deepEqual([entry.event, exit.event, entry.material], ['enter', 'exit', markup]);
  assertNear(Math.abs(exit.x - entry.x), 0.125, 1e-5);
  assert.equal(await page.locator('#stage img').count(), 0);
  for (const [place, isFloor] of [
    [[11, 11], true],
    [[14, 14], false],
  ]) {
    await aimAt([...place, floorHeight], origin);
    const events = await assertRunAgrees();
    assert.equal(
      events.some(({ z }) => Math.abs(z) < 1e-6),
      isFloor,
      `the floor at ${place}`,
    );
  }
}

test('the built-in level shows what its presets say, and agrees with the program', async () => {
  await visit('view=arena');
  await saved('Save level');
  const [entry, exit, hit] = await assertRunAgrees();
  assert.deepEqual([entry.material, hit.target, hit.part], ['planks', '2', 'head']);
  assertNear(entry.x, 6.5, 1e-6);
  assertNear(exit.x, 6.62, 1e-6);
  await picture('arena');

  await set({ target: 'player 3' });
  assert.equal(story(await assertRunAgrees()), 'wall');
  await page.getByLabel('Resistance of concrete').fill('2');
  await page.keyboard.press('Enter');
  assert.equal(story(await assertRunAgrees()), 'enter exit hit');
  await page.getByLabel('Resistance of concrete').fill('-1');
  await page.keyboard.press('Enter');
  assert.match(await page.textContent('#notice'), /from 0 to 1000000, so it stays at 2/);
  await page.getByLabel('Resistance of concrete').fill('30');
  await page.keyboard.press('Enter');

  await press('Bank shot');
  assert.match(story(await assertRunAgrees()), /^(bounce )+hit splash/);
  assert.match(await shown('Hit'), /^Player 3/);

  await press('Splash and cover');
  const covers = Object.fromEntries((await assertRunAgrees()).map(({ target, cover }) => [target, Number(cover)]));
  assert.ok(covers[1] === 0 && covers[4] > 0.2 && covers[4] < 0.9, JSON.stringify(covers));

  // Player 1 walks along x = 12 from y = -3.5 at 3 m/s, and the shot is judged 0.3 s before tick 80.
  await press('Lag, rewound');
  assertNear((await assertRunAgrees())[0].y, -3.5 + 3 * (80 / 60 - 0.3), 0.14);
  assert.equal(await shown('Hit'), 'Player 1, head');
  await press('Lag, not rewound');
  assert.equal(story(await assertRunAgrees()), 'wall');

  // Straight down, at the sky, and just as the players turn about.
  for (const aimZ of [0, 50]) {
    await set({ weapon: aimZ ? 'rifle' : 'grenade', target: 'point', aimX: 0, aimY: 0, aimZ });
    await assertRunAgrees();
  }
  await set({ rewind: 'yes', tick: 134 });
  await assertRunAgreesOnAll();
});

test('a click hits the boxes that are drawn under it, and a drag does not fire', async () => {
  await visit('view=arena&lag=300&target=player+1');
  await step(70);
  await drawn();
  const closeUps = page.locator('.close-ups canvas');
  const { width, height } = await closeUps.boundingBox();
  // Both halves are centred on the rewound player, whose head is 0.61 m above the middle of a picture 2.5 m high.
  const y = height * (0.5 - 0.61 / 2.5);
  await closeUps.click({ position: { x: 0.75 * width, y } });
  assert.equal(await shown('Hit'), 'Player 1, head');
  assert.equal(await page.inputValue('#tick'), '100');
  await set({ rewind: 'no' });
  assert.equal(await shown('Hit'), 'Nobody');

  const box = await page.locator('canvas.tall').boundingBox();
  const aimed = await page.inputValue('#aimX');
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width / 2 + 20, box.y + box.height / 2);
  await page.mouse.up();
  assert.equal(await page.inputValue('#aimX'), aimed);
  await page.mouse.click(box.x + box.width * 0.45, box.y + box.height * 0.65);
  assert.equal(await page.inputValue('#aimZ'), '0');
  assert.equal((await shownEvents())[0].material, 'paving');
});

test('a dropped OBJ is stood upright at any scale, and agrees with the program', async () => {
  await visit('view=arena');
  writeObj(`${folder}/my room.obj`, ([x, y, z]) => [1000 * x, 1000 * z, -1000 * y]);
  assert.match(await open('my room.obj'), /40 triangles. The guess is y up and 0.001 m to a unit/);
  await assertRunAgreesOnAll();
  await assertRoomIsRight();

  // The guess is inches, so the user corrects it.
  writeObj(`${folder}/x.OBJ`, ([x, y, z]) => [100 * z, 100 * y, -100 * x]);
  assert.match(await open('x.OBJ'), /x up/);
  await set({ scale: 0.01 });
  await press('Move the players');
  for (const refused of [{ scale: 1e-6 }, { scale: 0 }]) {
    await set(refused);
    assert.match(await page.textContent('#notice'), /stays/);
    assert.equal(await page.inputValue('#scale'), '0.01');
  }
  await assertRoomIsRight();

  // A guess stays within the scales that a scenario allows.
  writeObj(`${folder}/vast.obj`, (point) => point.map((metres) => 1e11 * metres));
  assert.match(await open('vast.obj'), /1e-9 m to a unit/);
  await assertRunAgrees();
});

test('a level that is being read gives way to a newer one, and a new scale does not take the focus away', async () => {
  await visit('view=arena');
  writeTiledObj(`${folder}/tiles.obj`);
  writeObj(`${folder}/my room.obj`, (point) => point);
  const unfinishedReadings = await watchReadings();
  await dropAndHold(`${folder}/tiles.obj`);
  assert.equal(await unfinishedReadings(), 1);
  assert.match(await open('my room.obj'), /^Opened my room.obj/);
  assert.equal(await unfinishedReadings(), 0);

  await page.fill('#scale', '2');
  await page.getByLabel('Resistance of stone').click();
  await page.keyboard.press('Control+A');
  await page.keyboard.type('7\n');
  const scenario = readFileSync(await saved('Save scenario'), 'utf8');
  assert.match(scenario, /scale = 2\n[^]*name = "stone"\nresistance = 7\n/);

  await dropAndHold(`${folder}/tiles.obj`);
  await press('Built-in level');
  assert.equal(await unfinishedReadings(), 0);
  assert.ok(await page.isHidden('#notice'));
});

test('a dropped glTF agrees with the program, and a bad file changes nothing; neither asks the network', async () => {
  await visit('view=arena');
  const requests = [];
  const isExpected = (url) => /^(data|blob):/.test(url) || url.startsWith(`${home}assets/reading-worker-`);
  page.on('request', (request) => isExpected(request.url()) || requests.push(request.url()));
  const bytes = writeGltf(`${folder}/split.gltf`, { bufferUri: 'the%20buffer.bin', textureUri: `${home}wall.png` });
  writeFileSync(`${folder}/the buffer.bin`, bytes);
  writeGltf(`${folder}/whole.gltf`);
  writeGlb(`${folder}/packed.glb`);
  for (const names of [['the buffer.bin', 'split.gltf'], ['whole.gltf'], ['packed.glb']]) {
    assert.match(await open(...names), /60 triangles. The guess is y up and 1 m/);
    await assertRoomIsRight();
  }
  writeFileSync(`${folder}/50%dead.bin`, writeGltf(`${folder}/unencoded.gltf`, { bufferUri: '50%dead.bin' }));
  assert.match(await open('unencoded.gltf', '50%dead.bin'), /60 triangles/);
  await assertRunAgreesOnAll();

  const before = await shownEvents();
  writeGltf(`${folder}/remote.gltf`, { bufferUri: `${home}outside%20it.bin` });
  writeGltf(`${folder}/draco.gltf`, { extensionsUsed: ['KHR_draco_mesh_compression'] });
  writeGltf(`${folder}/heavy.gltf`, { bufferUri: 'heavy.bin' });
  writeFileSync(`${folder}/heavy.bin`, '');
  truncateSync(`${folder}/heavy.bin`, 200e6);
  assert.match(await open('heavy.gltf', 'heavy.bin'), /^heavy.gltf: it is over 200 MB/);
  const ownChild = { asset: { version: '2.0' }, scenes: [{ nodes: [0] }], nodes: [{ children: [0] }] };
  const badFiles = [
    ['loop.gltf', /not valid glTF/, JSON.stringify(ownChild)],
    ['blank.obj', /no faces/, '\n'.repeat(1e6)],
    ['wide.obj', /the line "v 9{38}…" needs three numbers/, `v ${'9'.repeat(1e4)}`],
    ['split.gltf', /needs the file the buffer.bin/],
    ['remote.gltf', /needs the file outside it.bin/],
    ['draco.gltf', /without compression/],
    ['short.glb', /cut short/, readFileSync(`${folder}/packed.glb`).subarray(0, -40)],
    ['text.gltf', /not valid glTF/, 'hello'],
    ['empty.obj', /no faces/, ''],
    ['beyond.obj', /vertex that is missing/, 'v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 4\n'],
    ['cut.obj', /"f 1 2" needs three numbers/, 'v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3\nf 1 2'],
    ['sliver.obj', /no floor/, 'v 0 0 0\nv 9 5 7\nv 9 5.01 7\nf 1 2 3\n'],
    ['line.obj', /no face with any area/, 'v 0 0 0\nv 9 0 0\nv 18 0 0\nf 1 2 3\n'],
    ['level.fbx', /ends in .obj, .gltf or .glb/, 'x'],
  ];
  for (const [name, cause, content] of badFiles) {
    if (content !== undefined) writeFileSync(`${folder}/${name}`, content);
    const message = await open(name);
    assert.match(message, cause);
    assert.ok(message.includes(name), message);
  }
  assert.match(await open('whole.gltf', 'packed.glb'), /one at a time/);
  assert.deepEqual(await assertRunAgrees(), before);
  assert.deepEqual(requests, []);
});

test('the copied code prints what the page shows, in each language', async () => {
  const run = async (command) => (await promisify(exec)(command)).stdout.trim();
  const library = run(`mcs -unsafe -target:library -out:${out}/Deadeye.dll -recurse:'bindings/csharp/Runtime/*.cs'`);
  const languages = {
    'C++': ['cpp', (name) => run(`c++ -std=c++20 -Iinclude ${name}.cpp build/src/libdeadeye.a -o ${name} && ${name}`)],
    'C#': [
      'cs',
      (name) =>
        library.then(() => run(`mcs -r:${out}/Deadeye.dll ${name}.cs && LD_LIBRARY_PATH=build/src mono ${name}.exe`)),
    ],
    JavaScript: ['mjs', (name) => run(`node ${name}.mjs`)],
  };
  const checks = [];
  const check = async (name, chosen = Object.keys(languages)) => {
    const lines = (await shownEvents()).map(({ event, target, part, x, y, z, cover }) => {
      const point = [x, y, z].map((metres) => Math.floor(1000 * metres + 0.5));
      return [
        event,
        ...point,
        ...(target ? ['player', target, part] : []),
        ...(cover ? ['cover', Math.round(100 * cover)] : []),
      ];
    });
    assert.ok(lines.length > 1);
    for (const language of chosen) {
      const [extension, runProgram] = languages[language];
      await press(language);
      writeFileSync(`${out}/${name}.${extension}`, await page.textContent('#code'));
      checks.push({
        printed: runProgram(`${out}/${name}`).catch(String),
        expected: lines.map((words) => words.join(' ')).join('\n'),
      });
    }
  };

  await visit('view=arena&weapon=grenade&target=player+3');
  await check('arena_bank');
  writeObj(`${folder}/my room.obj`, ([x, y, z]) => [1000 * x, 1000 * z, -1000 * y]);
  await open('my room.obj');
  await set({ weapon: 'rifle', penetration: 5 });
  await aimAt([6.0625, 6, 4.5], (await placesInLevel()).origin);
  await check('arena_rifle');

  writeTiledObj(`${folder}/tiles.obj`);
  await open('tiles.obj');
  for (const weapon of ['rifle', 'grenade', 'rocket']) {
    await set({ weapon, target: 'player 3', penetration: 9, blastRadius: 12 });
    await check(`arena_tiles_${weapon}`, ['JavaScript']);
    assert.match(await page.textContent('#code'), /Only the faces/);
  }
  for (const { printed, expected } of checks) assert.equal(await printed, expected);
});

test("on a phone the picture says who was hit, and the table shows a blast's cover without scrolling", async () => {
  await usePhone();
  await visit('view=arena');
  assert.equal(await page.textContent('.caption'), 'Hit: Player 2, head');
  await assertOnScreen('.caption');
  const hiddenWidth = () => page.$eval('.arena-events', (box) => box.scrollWidth - box.clientWidth);
  assert.equal(await hiddenWidth(), 0);
  await press('Splash and cover');
  assert.equal(await hiddenWidth(), 0);
  assert.ok(await page.getByRole('columnheader', { name: 'Cover' }).isVisible());
  await page.locator('.arena-events').scrollIntoViewIfNeeded();
  await picture('arena-phone-splash');
});

test('on a phone a tap fires, and a swipe scrolls without firing', async () => {
  await usePhone();
  await visit('view=arena');
  await picture('arena-phone');
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  const from = await centreOf('canvas.tall');
  await swipe(from, { x: from.x, y: from.y - 90 });
  await page.waitForFunction(() => scrollY > 40);
  assert.equal(await page.inputValue('#target'), 'player 2');
  const { x, y } = await centreOf('canvas.tall');
  await page.touchscreen.tap(x, y);
  await page.waitForFunction(() => document.getElementById('target').value === 'point');
});
