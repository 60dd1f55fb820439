import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertCodePrints, deadeye, page, picture, press, shown, step, visit } from './harness.mjs';

/** The hits that the program counts while these emitters fill the sky. */
function nativeHits({ emitters, arms, twist, speed }) {
  const lines = ['tick_rate = 4', 'duration = 5'];
  for (let i = 0; i < 60; i++) {
    lines.push('[[target]]', 'radius = 1');
    lines.push(`position = [${((i * 37) % 121) - 60}, ${((i * 53) % 81) - 40}, 1]`);
    lines.push(`velocity = [${(i % 7) - 3}, ${(i % 5) - 2}]`);
  }
  for (let i = 0; i < emitters; i++) {
    lines.push('[[gun]]', 'aim = [1, 0]', 'emitter = "spiral"', 'interval = 0.025', 'pierce = 65535');
    lines.push(`pellets = ${arms}`, `turn_per_shot = ${twist}`, `speed = ${speed}`);
    lines.push(`position = [${16 * i - 8 * (emitters - 1)}, ${14 * (i % 2) - 7}, 1]`);
  }
  return deadeye('run -', lines.join('\n')).filter(({ event }) => event === 'hit').length;
}

function untilFull() {
  return page.locator('#readouts').getByText('Paused').waitFor();
}

test('it flies 50,000 projectiles, and counts the hits that the program does', async () => {
  await visit('view=swarm');
  await untilFull();
  assert.equal(await shown('Projectiles'), '50000');
  const hits = nativeHits({ emitters: 5, arms: 50, twist: 0.5, speed: 9 });
  assert.equal(await shown('Hits'), String(hits));
  await step(1);
  await page.locator('#readouts').getByText(/ ms$/).waitFor();
  assert.ok((await shown('Hits')) > hits);
  await picture('swarm');
  await assertCodePrints(hits);
});

test('the page answers while the sky fills, and only the last settings are finished', async () => {
  await visit('view=swarm&emitters=1&arms=1');
  await untilFull();
  await page.evaluate(() => {
    for (const [id, value] of Object.entries({ emitters: 8, arms: 100, targets: 400, radius: 3 })) {
      const slider = document.getElementById(id).previousElementSibling;
      slider.value = value;
      slider.dispatchEvent(new Event('input'));
    }
  });
  assert.match(await shown('Time per tick'), /^Filling/);
  await press('Galaxy');
  await untilFull();
  assert.equal(await shown('Hits'), String(nativeHits({ emitters: 1, arms: 12, twist: 1.5, speed: 14 })));
});

test('settings that wait behind a request that fails are still played', async () => {
  await page.addInitScript(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (request) {
      if (globalThis.failRequest) return postMessage.call(this, request);
      globalThis.failRequest = () => this.dispatchEvent(new MessageEvent('message', { data: { error: 'no memory' } }));
    };
  });
  await visit('view=swarm');
  await press('Galaxy');
  await page.evaluate(() => globalThis.failRequest());
  await untilFull();
  assert.equal(await shown('Hits'), String(nativeHits({ emitters: 1, arms: 12, twist: 1.5, speed: 14 })));
});
