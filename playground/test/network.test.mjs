import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import {
  assertNear,
  assertOnScreen,
  deadeye,
  drawn,
  drop,
  dropAndHold,
  out,
  page,
  picture,
  press,
  shell,
  shown,
  step,
  swipe,
  usePhone,
  visit,
  watchReadings,
} from './harness.mjs';

/** Each method, and what `deadeye replay` calls its way of aiming. */
const strategies = {
  'Last known': 'direct',
  Delayed: 'rewound',
  'Dead reckoning': 'lead',
  'Linear, blended': 'lead',
  'Quadratic, blended': 'lead_quadratic',
  Learned: 'likeliest',
};
const methods = Object.keys(strategies);

function save(name, text) {
  writeFileSync(`${out}/${name}`, text);
  return `${out}/${name}`;
}

/** Some seconds of rows at 60 Hz. */
function rows(seconds, rowAt) {
  return Array.from({ length: 60 * seconds + 1 }, (_, frame) => rowAt(frame / 60, frame)).join('\n');
}

function noticed(text) {
  return page.locator('#notice').getByText(text).waitFor();
}

/** Waits for a recording's totals, and gives each method's. */
async function totalsFor(name) {
  await page.getByText(`Totals for all of ${name}`, { exact: true }).waitFor();
  const found = await page.locator('#totals tbody tr').evaluateAll((all) =>
    all.map((row) => {
      const [hits, shots] = row.querySelector('.hits').textContent.split(' of ').map(Number);
      const errors = ['trackingError', 'drawnError', 'judder'].map((key) => [
        key,
        Number(row.querySelector(`.${key}`).title),
      ]);
      return [row.querySelector('th').textContent, { hits, shots, ...Object.fromEntries(errors) }];
    }),
  );
  return Object.fromEntries(found);
}

function assertTotalsMatch(totals, json) {
  const replayed = JSON.parse(json).strategies;
  const compared = methods.filter((method) => replayed.some(({ name }) => name === strategies[method]));
  assert.ok(compared.length >= methods.length - 1);
  for (const method of compared) {
    const { hits, shots, tracking_rms } = replayed.find(({ name }) => name === strategies[method]);
    assert.deepEqual([method, totals[method].hits, totals[method].shots], [method, hits, shots]);
    assertNear(totals[method].trackingError, tracking_rms);
  }
}

test("a recording's totals are those of deadeye replay, and outlast a visit to another view", async () => {
  const match = save("Jo's match.csv", shell('python3 -B scripts/sample_match.py 12 3'));
  await visit('view=network');
  await drop(match);
  const usual = shell(`build/deadeye replay "${match}" --json`);
  assertTotalsMatch(await totalsFor("Jo's match.csv"), usual);
  const { radius } = JSON.parse(usual).settings;
  assertNear(await page.inputValue('#radius'), radius, radius / 1000);
  assert.equal(await page.textContent('#radius + small'), 'guessed');

  await press('Mobile');
  await page.fill('#radius', '1.5');
  await page.fill('#speed', '90');
  assert.equal(await page.textContent('#radius + small'), '');
  await press('Spread');
  await press('Network');
  const totals = await totalsFor("Jo's match.csv");
  const options = '--latency 0.16 --jitter 0.05 --loss 0.12 --radius 1.5 --speed 90 --rewind';
  assertTotalsMatch(totals, shell(`build/deadeye replay "${match}" ${options} --json`));
  assertTotalsMatch(totals, shell(`cd ${out} && ../${await page.textContent('#command')} --json`));
  assert.deepEqual(await page.locator('#legend li').allTextContents(), methods);
  await step(300);
  await picture('network-recording');
  await page.selectOption('#entity', { index: 1 });
  await drawn();
  assert.equal(await shown('Learned'), 'Not drawn');

  await page.fill('#radius', '-2');
  assert.match(await page.textContent('#radius + small'), new RegExp(`so ${Number(radius.toPrecision(4))} is used`));
});

test('a respawn is no error, the delayed view is rewound, and judder measures smoothness', async () => {
  // It runs at 6 a second, and respawns 1,000 away after each 4 s.
  const runner = rows(11, (t, frame) => [t, Math.floor(frame / 240), 6 * t, 1000 * Math.floor(frame / 240)].join());
  await visit('view=network&jitter=0&loss=0&latency=110');
  await drop(save('runner.csv', `t,epoch,x,y\n${runner}`));
  await noticed('Playing runner.csv');
  await page.fill('#radius', '0.3');
  await page.fill('#speed', '1e7');
  const totals = await totalsFor('runner.csv');

  // The newest snapshot is 7, 8 or 9 frames old, and a frame's run is 0.1. So the dot steps by 0, 0 and 0.3 in turn.
  assertNear(totals['Last known'].drawnError, 0.1 * Math.sqrt((49 + 64 + 81) / 3), 0.002);
  assertNear(totals['Last known'].judder, 0.3 * Math.sqrt(2 / 3), 0.002);
  assert.equal(totals['Last known'].hits, 0);
  // The first snapshot of a life has no velocity, which is all that the others get wrong.
  for (const method of methods.slice(1)) assert.ok(totals[method].drawnError < 0.25, method);
  assert.ok(totals['Linear, blended'].judder < totals['Dead reckoning'].judder / 2);
  // Without rewinding it would be over 0.66 behind, and never hit.
  assert.ok(totals.Delayed.drawnError < 0.01 && totals.Delayed.shots > 45);
  assert.equal(totals.Delayed.hits, totals.Delayed.shots);
});

test('the pictures track as the program does, and a recording keeps its text as text', async () => {
  const id = '<img src=x onerror=alert(1)>';
  const accelerating = rows(5, (t) => `${t};${id};${t * t};${3 * t}`.replaceAll('.', ','));
  await visit('view=network&loss=20&blend=hermite');
  await drop(save('<b>.csv', `Time;ID;X;Y\r\n${accelerating}`));
  await noticed('Playing <b>.csv: 1 entity over 5.0 s');
  assert.equal(await page.textContent('#entity'), id);
  await step(241);
  const displayed = [await shown('Linear, blended'), await shown('Quadratic, blended'), await shown('Learned')];
  await step(30);
  const [download] = await Promise.all([page.waitForEvent('download'), press('Save packets')]);
  const packets = readFileSync(await download.path());
  for (const [i, model] of ['linear', 'quadratic', 'learned'].entries()) {
    const tracked = deadeye(`track - --method smooth --blend hermite --up auto --model ${model}`, packets);
    const { x, y, z } = tracked.find(({ t }) => t === '4');
    assertNear(displayed[i], Math.hypot(x - 16, y - 12, z));
  }
});

/** How far the last known position lags, which is 0 once the target stands still. */
async function lagAfter(ticks) {
  await step(ticks);
  return Number(await shown('Last known'));
}

test('a target that was steered stops, and then runs on by itself', async () => {
  await visit('view=network&jitter=0&loss=0');
  assert.ok((await lagAfter(400)) > 0.3);
  await picture('network');
  assert.match(await page.textContent('#totals tbody .hits'), /^\d+ of [1-9]\d/);
  const panel = page.locator('canvas').first();
  for (const steer of [() => panel.press('ArrowUp'), () => panel.click()]) {
    await steer();
    assert.ok((await lagAfter(55)) < 0.01);
    assert.ok((await lagAfter(60)) > 0.3);
  }
});

test('on a phone a swipe scrolls, a tap steers, and a bad file can be mended and chosen again', async () => {
  await visit('view=network');
  const unsteered = [await lagAfter(90), await lagAfter(30)];
  await usePhone();
  await visit('view=network');
  const panel = page.locator('canvas').first();
  await panel.scrollIntoViewIfNeeded();
  const box = await panel.boundingBox();
  const scrolledFrom = box.y;
  await swipe({ x: box.x + 60, y: box.y + 120 }, { x: box.x + 60, y: box.y + 20 }, 100);
  assert.ok((await panel.boundingBox()).y < scrolledFrom - 50);
  assert.equal(await lagAfter(90), unsteered[0]);
  await panel.tap({ position: { x: 20, y: 140 } });
  assert.notEqual(await lagAfter(30), unsteered[1]);

  await page.locator('#legend').scrollIntoViewIfNeeded();
  await page.setInputFiles('#recording', save('walk.csv', 't,x,y\n0,0,0\n1,oops,0\n'));
  await noticed("walk.csv, line 3, column x: 'oops' is not a number");
  await assertOnScreen('#notice');
  await page.setInputFiles('#recording', save('walk.csv', 't,x,y\n0,0,0\n1,5,0\n'));
  await totalsFor('walk.csv');
  await drawn();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize().width);
});

test('a message that asks for an option can be answered', async () => {
  const walk = rows(3, (t, frame) => [frame, 5 * t, t * t].join());
  const file = save('frames.csv', walk);
  await visit('view=network');
  assert.ok(await page.isHidden('#reader'));
  await drop(file);
  await noticed('--header');
  await page.getByLabel('--header').fill('frame,x,y');
  await press('Read it again');
  await noticed('--frame-rate');
  await page.getByLabel('--frame-rate').fill('60');
  await page.keyboard.press('Enter');
  await noticed('Playing frames.csv: 1 entity over 3.0 s');
  const totals = await totalsFor('frames.csv');
  assertTotalsMatch(totals, shell(`build/deadeye replay ${file} --header frame,x,y --frame-rate 60 --json`));
  assertTotalsMatch(totals, shell(`cd ${out} && ../${await page.textContent('#command')} --json`));

  await press('Close it');
  assert.equal(await page.inputValue('#radius'), '0.6');
  assert.ok(await page.isHidden('#reader'));
});

test('a recording that is read without a word can still be read another way', async () => {
  const upright = rows(3, (t) => [t, 5 * t, 7, t * t].join());
  const file = save('upright.csv', `t,PosX,PosY,PosZ\n${upright}`);
  await visit('view=network');
  await drop(file);
  await noticed('Playing upright.csv');
  assert.doesNotMatch(await page.textContent('#notice'), /--/);
  await page.getByLabel('--columns').fill('y=PosZ');
  await press('Read it again');
  await noticed("not reading 'PosY'");
  assertTotalsMatch(await totalsFor('upright.csv'), shell(`build/deadeye replay ${file} --columns y=PosZ --json`));
  await picture('reader');
});

test("a large recording is read off the page's thread, and plays as a small one with the same start does", async () => {
  await page.addInitScript(() => {
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = async (...given) => {
      const made = await instantiate(...given);
      if (!made.instance?.exports.play_tick) return made;
      const read = () => console.error('The page read a recording itself.');
      return { instance: { exports: { ...made.instance.exports, read } } };
    };
  });
  const circling = (seconds) => `t,x,y\n${rows(seconds, (t) => [t, 9 * Math.cos(t), 9 * Math.sin(t)].join())}`;
  const errorsAtTwoSeconds = async () => {
    await page.fill('#radius', '0.5');
    await step(120);
    return Promise.all(methods.map(shown));
  };
  await visit('view=network');
  await drop(save('short.csv', circling(3)));
  await noticed('Playing short.csv');
  const expected = await errorsAtTwoSeconds();

  const release = await dropAndHold(save('long.csv', circling(1800)));
  await noticed('Reading long.csv');
  await step(10);
  assert.notEqual(await shown('Last known'), expected[0]);
  await release();
  await noticed('Playing long.csv: 1 entity over 1800.0 s');
  assert.deepEqual(await errorsAtTwoSeconds(), expected);
});

test('a reading gives way to a newer file and to Close, and a file that has since changed is read again', async () => {
  const slow = save('slow.csv', 't,x,y\n0,0,0\n9,5,0\n');
  await visit('view=network');
  const unfinishedReadings = await watchReadings();
  await dropAndHold(slow);
  assert.equal(await unfinishedReadings(), 1);
  await drop(save('quick.csv', 't,x,y\n0,0,0\n2000,5,0\n'));
  await noticed('Playing quick.csv: 1 entity over 2000.0 s');
  assert.equal(await unfinishedReadings(), 0);

  save('quick.csv', 'It has been overwritten.');
  await page.getByLabel('--time-unit').fill('ms');
  await press('Read it again');
  await noticed('Playing quick.csv: 1 entity over 2.0 s');

  await dropAndHold(slow);
  await press('Close it');
  assert.equal(await unfinishedReadings(), 0);
  assert.ok(await page.isHidden('#notice'));
  assert.ok(await page.isHidden('#reader'));
});

test('a recording that there is no memory for is refused, and the one before plays on', async () => {
  const withExports = (changed) => `{
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = async (...given) => {
      const { exports } = (await instantiate(...given)).instance;
      return { instance: { exports: { ...exports, ${changed} } } };
    };
  }`;
  const inWorker = (changed) => {
    const prefix = async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: withExports(changed) + (await response.text()) });
    };
    return page.route('**/reading-worker*.js', prefix, { times: 1 });
  };
  const shortages = [
    () => inWorker('calloc: () => 0'),
    () => inWorker('read() { throw new WebAssembly.RuntimeError("unreachable"); }'),
    () => page.evaluate(withExports('memory: new WebAssembly.Memory({ initial: 1, maximum: 1 })')),
  ];
  await visit('view=network');
  await drop(save('small.csv', 't,id,x,y\n0,scout,0,0\n9,scout,5,0\n'));
  await noticed('Playing small.csv');
  for (const cause of shortages) {
    await press('Dismiss');
    await cause();
    await drop(save('other.csv', 't,x,y\n0,0,0\n1,5,0\n'));
    await noticed('too little memory');
    assert.equal(await page.textContent('#entity'), 'scout');
    assert.ok((await lagAfter(60)) > 0);
  }
});

/** Runs every method's program in one language. They are joined into one, since compiling takes most of the time. */
async function runEachMethod(language) {
  await press(language);
  const programs = [];
  for (const method of methods) {
    await page.selectOption('#method', method);
    programs.push(await page.textContent('#code'));
  }
  if (language === 'JavaScript') return programs.map((code) => shell(`node ${save('method.mjs', code)}`)).join('\n');
  if (language === 'C#') {
    const blocks = programs.map((code) => `{\n${code}}`).join('\n');
    const file = save('methods.cs', `using System; using Deadeye; class Program { static void Main() {${blocks}}}`);
    shell(`mcs -unsafe ${file} bindings/csharp/Runtime/*.cs -out:${out}/methods.exe`);
    return shell(`LD_LIBRARY_PATH=build/src mono ${out}/methods.exe`);
  }
  const functions = programs.map((code, i) => code.replace('int main()', `void method${i}()`));
  const calls = programs.map((_, i) => `method${i}();`);
  const file = save('methods.cpp', `${functions.join('')}int main() { ${calls.join(' ')} }`);
  return shell(`c++ -std=c++20 -Iinclude ${file} build/src/libdeadeye.a -o ${out}/methods && ${out}/methods`);
}

test('the code follows the method and the shot, in each language', async () => {
  await visit('view=network&latency=200&flightTime=0.5&blend=projective');
  await page.fill('#radius', '0.45');
  assert.match(await page.textContent('#code'), /Model::learned.*Blend::projective.*likeliest\(1, now \+ 0.5, 0.45\)/s);
  await press('Quadratic, blended');
  assert.match(await page.textContent('#code'), /Model::quadratic.*expected\(1\)/s);

  // The runner is 10 away and crosses at 7, and the shot flies at 20.
  const flightTime = (y, pace) => {
    const closing = 20 ** 2 - pace ** 2;
    return (y * pace + Math.sqrt((y * pace) ** 2 + closing * (10 ** 2 + y ** 2))) / closing;
  };
  for (const language of ['C++', 'C#', 'JavaScript']) {
    const lines = (await runEachMethod(language)).split('\n');
    const [held, delayed, ...predicted] = lines.map((line) =>
      /y = (\S+)\. .* for (\S+) s/.exec(line).slice(1).map(Number),
    );
    assert.deepEqual(held, [0, 0.5]);
    assert.ok(delayed[0] <= 0 && delayed[0] > -1, lines[1]);
    assertNear(delayed[1], flightTime(delayed[0], 7));
    assert.equal(predicted.length, 4);
    for (const [y, time] of predicted) {
      assertNear(y, 7 * 0.2, 1e-6);
      assertNear(time, flightTime(7 * 0.2, 7), 1e-6);
    }
  }
});
