import assert from 'node:assert/strict';
import { test } from 'node:test';
import { page, picture, press, visit } from './harness.mjs';

test('a bad URL falls back to the defaults with a notice', async () => {
  for (const query of ['drag=<b>1', 'view=<b>', 'speed=1e99']) {
    await visit(query);
    assert.match(await page.textContent('#notice'), /The link/);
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
