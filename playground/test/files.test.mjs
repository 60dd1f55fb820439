// Choosing and dropping files, through the Network view.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { assertOnScreen, drop, out, page, press, usePhone, visit } from './harness.mjs';

const folder = `${out}/my recordings`;
const file = `${folder}/walk.csv`;
mkdirSync(folder, { recursive: true });

function untilNotice(text) {
  return page.locator('#notice').getByText(text).waitFor();
}

test("a bad file's error is on a phone's screen, and the corrected file can be chosen again", async () => {
  await usePhone({ width: 320, height: 568 });
  await visit('view=network');
  await page.evaluate(() => scrollTo(0, 600));
  writeFileSync(file, 't,x,y\n0,0,0\n1,oops,0\n');
  await page.setInputFiles('input[type=file]', file);
  await untilNotice("'oops' is not a number");
  await assertOnScreen('#notice');
  // A browser reports no change when the file that an input holds is chosen again.
  assert.equal(await page.inputValue('input[type=file]'), '');
  await press('Dismiss');
  assert.ok(await page.isHidden('#notice'));

  writeFileSync(file, 't,x,y\n0,0,0\n1,1,0\n2,2,1\n');
  await page.setInputFiles('input[type=file]', file);
  await untilNotice(/Playing walk\.csv/);
});

test('a dropped folder, or a file on a view that opens none, is refused in words', async () => {
  writeFileSync(file, 't,x,y\n0,0,0\n1,1,0\n2,2,1\n');
  await visit('view=network');
  await drop(folder);
  await untilNotice('my recordings is a folder');
  await drop(file, file);
  await untilNotice('one file at a time');
  await drop(file);
  await untilNotice(/Playing walk\.csv/);
  await press('Spread');
  await drop(file);
  await untilNotice('This view opens no files');
});
