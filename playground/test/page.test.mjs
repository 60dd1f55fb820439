// Moving between views, starting without what the page needs, and fitting a phone.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertNear,
  assertOnScreen,
  centreOf,
  drawn,
  faults,
  home,
  page,
  picture,
  press,
  shown,
  step,
  swipe,
  usePhone,
  visit,
} from './harness.mjs';

function untilShowing(view) {
  return page.locator('nav [aria-pressed=true]').getByText(view).waitFor();
}

async function untilFailure(text) {
  await page.locator('#stage').getByText(text).waitFor();
  await assertOnScreen('#stage');
}

/** Takes out the errors that the console is expected to hold. Any other still fails the test. */
function forgive(expected) {
  const others = faults.filter((fault) => !expected.test(fault));
  faults.splice(0, faults.length, ...others);
}

test('views keep their settings, shots and recording, and Back and Forward move between them', async () => {
  await visit('view=network');
  const buffer = Buffer.from('t,id,x,y\n0,scout,0,0\n1,scout,1,0\n2,scout,2,1\n');
  await page.setInputFiles('input[type=file]', { name: 'walk.csv', mimeType: 'text/csv', buffer });
  const recorded = page.locator('#stage option', { hasText: 'scout' });
  await recorded.waitFor({ state: 'attached' });
  await page.fill('#loss', '33');
  await press('Network');
  assert.equal(await page.inputValue('#loss'), '33');

  await press('Spread');
  await page.fill('#pellets', '7');
  await page.press('#trigger', 'Space');
  await step(1);
  await press('Spread');
  await page.goBack();
  await untilShowing('Network');
  assert.equal(await page.inputValue('#loss'), '33');
  assert.equal(await recorded.count(), 1);

  await page.goForward();
  await untilShowing('Spread');
  assert.equal(await shown('Shots fired'), '1');
  await page.waitForURL(/view=spread&pellets=7/);
  await press('Network');
  assert.equal(await recorded.count(), 1);

  await page.reload();
  await untilShowing('Network');
  await page.goBack();
  await untilShowing('Spread');
  assert.equal(await page.inputValue('#pellets'), '7');
});

test('a paused picture is drawn when its camera, its size or its settings change, and at no other time', async () => {
  await page.addInitScript(() => {
    const { clear } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.clear = function (mask) {
      globalThis.hasDrawn = true;
      clear.call(this, mask);
    };
  });
  const draws = async (action) => {
    await drawn();
    await page.evaluate(() => (globalThis.hasDrawn = false));
    await action();
    await drawn();
    return page.evaluate(() => globalThis.hasDrawn);
  };
  await visit('view=arena');
  const { x, y } = await centreOf('canvas');
  assert.equal(await draws(() => page.mouse.move(x, y)), false);
  assert.equal(await draws(() => press('C#')), false);
  assert.equal(await draws(() => page.press('canvas', 'ArrowLeft')), true);
  assert.equal(await draws(() => page.setViewportSize({ width: 1280, height: 700 })), true);
  assert.equal(await draws(() => page.fill('#lag', '50')), true);
  assert.equal(await draws(() => press('Step')), true);
  assert.equal(await draws(() => press('Pause')), true);
  assert.equal(await draws(() => {}), true);
});

test('without WebGL each 3D view says so, and the numbers and the other views still work', async () => {
  await page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...options) {
      return kind === '2d' ? getContext.call(this, kind, ...options) : null;
    };
  });
  await page.goto(home);
  await untilFailure('needs WebGL');
  await page.fill('#speed', '5');
  assert.equal(await shown('Low arc'), 'Unreachable');
  await press('Spread');
  assert.equal(await shown('Shots fired'), '0');
  await press('Swarm');
  await untilFailure('needs WebGL');
});

test('a module or a script that does not load is named', async () => {
  const visitWithout = async (pattern, query) => {
    await page.unrouteAll();
    await page.route(pattern, (route) => route.fulfill({ status: 404, body: 'Not found' }));
    await page.goto(`${home}?${query}`);
  };
  await visitWithout('**/deadeye*.wasm', '');
  await untilFailure('deadeye.wasm did not load');
  await visitWithout('**/*.js', '');
  await untilFailure("The page's script did not load");
  await visitWithout('**/lab*.wasm', 'view=network');
  await untilFailure('lab.wasm did not load');
  await press('Spread');
  assert.equal(await shown('Shots fired'), '0');

  await page.unrouteAll();
  await page.addInitScript(() => delete globalThis.WebAssembly);
  await page.goto(home);
  await untilFailure('needs WebAssembly');
  forgive(/404|WebAssembly/);
});

test('on a phone each view plays its presets, fits, scrolls by a swipe, and keeps its settings in sight', async () => {
  await usePhone({ width: 360, height: 700 });
  await visit('');
  for (const view of await page.locator('nav button').allTextContents()) {
    await press(view);
    const presets = await page.locator('#presets button').allTextContents();
    for (const preset of presets.reverse()) {
      await press(preset);
      await step(20);
    }
    await press('Pause');
    await drawn();
    await press('Step');
    assert.equal(await page.getAttribute('#pause', 'aria-pressed'), 'true');
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, view);
    assert.ok(await page.isHidden('#notice'), view);
    await picture(`${view.toLowerCase()}-phone`);

    const lastSetting = '#controls fieldset:last-child .control:last-child';
    await page.locator(lastSetting).scrollIntoViewIfNeeded();
    const canvas = await page.locator('canvas').first().boundingBox();
    const settings = await page.locator('aside').boundingBox();
    assert.ok(canvas.y >= 0 && canvas.y + canvas.height <= settings.y, `${view}'s picture is out of sight`);

    const from = { x: canvas.x + 12, y: canvas.y + canvas.height - 12 };
    await swipe(from, { x: from.x, y: from.y - 90 });
    assert.ok((await page.evaluate(() => scrollY)) > 30, `${view} did not scroll`);
    await page.evaluate(() => scrollTo(0, 0));
  }
});

test("a swipe over a phone's sliders scrolls them, a tap or a sideways drag moves one, and they fold away", async () => {
  await usePhone();
  await visit('view=spread');
  const code = await page.textContent('#code');
  const from = await centreOf('input[type=range]');
  await swipe(from, { x: from.x, y: from.y - 90 });
  assert.ok((await centreOf('input[type=range]')).y < from.y - 30);
  assert.equal(await page.textContent('#code'), code);
  assert.equal(await page.inputValue('input[type=range]'), '1');

  await page.evaluate(() => document.getElementById('settings').scrollTo(0, 0));
  await page.locator('input[type=range]').first().tap();
  assertNear(await page.inputValue('#halfAngle'), 7.5, 0.5);
  await swipe(from, { x: from.x + 40, y: from.y });
  assert.ok((await page.inputValue('#halfAngle')) > 10);
  await press('Settings');
  assert.ok(await page.isHidden('#controls'));
});
