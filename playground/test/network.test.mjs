import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { assertCodePrints, assertNear, deadeye, page, picture, press, shown, step, visit } from './harness.mjs';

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
