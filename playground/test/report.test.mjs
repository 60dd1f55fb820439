// The page that `deadeye replay --report` writes, checked against the same run's JSON.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { assertNear, out, page, shell, usePhone } from './harness.mjs';

const match = `${out}/a_recording_with_a_long_name_that_has_nowhere_to_break_on_a_phone.csv`;
const level = `${out}/report_level.obj`;
writeFileSync(match, shell('python3 -B scripts/sample_match.py 20 3'));
writeFileSync(level, shell('python3 -B scripts/sample_level.py'));

/** Shows a replay's report, and gives its strategies, the best first. */
async function showReport(options, recording = match) {
  const json = shell(`build/deadeye replay ${recording} ${options} --json --report ${out}/report.html`);
  await page.setContent(readFileSync(`${out}/report.html`, 'utf8'));
  const strategies = JSON.parse(json).strategies.map((found) => ({ ...found, rate: (100 * found.hits) / found.shots }));
  return strategies.sort((a, b) => b.rate - a.rate);
}

test('the report names the winner, and the better strategy looks better', async () => {
  const winners = new Set();
  for (const options of ['', '--speed 10000 --rewind']) {
    const ranked = await showReport(options);
    const [best] = ranked;
    winners.add(best.name);
    const headline = `${best.name} wins, hitting with ${best.rate.toFixed(1)}% of ${best.shots} shots.`;
    assert.equal(await page.textContent('#verdict p'), headline);

    const names = ranked.map(({ name }) => name);
    assert.deepEqual(await page.locator('#ranking tbody th > :first-child').allTextContents(), names);
    assert.deepEqual(await page.locator('.passes figcaption b').allTextContents(), names);
    assert.deepEqual(await page.locator('#ranking .best th > :first-child').allTextContents(), [best.name]);
    const barShares = await page
      .locator('#ranking .bar')
      .evaluateAll((bars) => bars.map((bar) => bar.offsetWidth / bar.parentElement.offsetWidth));
    ranked.forEach(({ rate }, i) => assertNear(100 * barShares[i], rate, 1));

    // This match is short, so every shot is drawn. A dot is a line of almost no length.
    const dots = await page.locator('.passes path[d*="h.01"]').evaluateAll((paths) =>
      paths.map((path) => ({
        strategy: path.closest('figure').querySelector('b').textContent,
        isGreen: path.getAttribute('stroke') === '#009e73',
        count: path.getAttribute('d').split('M').length - 1,
        pixels: Math.round(10 * path.getAttribute('stroke-width') * path.getScreenCTM().a) / 10,
      })),
    );
    assert.equal(new Set(dots.map(({ pixels }) => pixels)).size, 1, 'all dots are of one size');
    for (const { name, hits } of ranked) {
      assert.equal(dots.find(({ strategy, isGreen }) => strategy === name && isGreen)?.count ?? 0, hits);
    }
  }
  assert.equal(winners.size, 2);
});

test('the report owns up to a tie, and to having no winner', async () => {
  const still = `${out}/still.csv`;
  writeFileSync(still, 't,x,y\n0,0,0\n1,0,0\n2,0,0\n3,0,0\n');
  await showReport('--loss 0', still);
  assert.match(
    await page.textContent('#verdict'),
    /^direct, lead, lead_quadratic, expected and likeliest tie for first/,
  );
  await showReport('--loss 1', still);
  assert.match(await page.textContent('#verdict'), /^Nothing was fired.*--loss/);
  await showReport('--radius 1e-9 --half-angle 30', still);
  assert.match(await page.textContent('#verdict'), /^No shot hit/);
  assert.equal(await page.locator('.best').count(), 0);
});

test('each value that was guessed says so, and gives the option that sets it', async () => {
  const cases = {
    '': ['--radius', '--speed', '--half-angle', '--turret'],
    '--radius 0.5 --turret 0,0,9 --wire --position-step 0.01': ['--speed', '--half-angle', '--velocity-step'],
    [`--level ${level} --speed 40`]: ['--radius', '--half-angle'],
    '--radius 0.5 --turret 0,0,9 --speed 40 --half-angle 1': [],
  };
  for (const [options, guessed] of Object.entries(cases)) {
    await showReport(options);
    assert.deepEqual(await page.locator('#guesses code').allTextContents(), guessed);
    assert.deepEqual(await page.locator('#values tr:has-text("guessed") code').allTextContents(), guessed);
  }
  assert.equal(await page.locator('#guesses').count(), 0);
  const row = await page.locator('#values tr:has-text("--speed") > *').allTextContents();
  assert.deepEqual(row, ['Muzzle speed', '40', '--speed', 'given']);
});

test('the report fits a phone, and its plots can be read there', async () => {
  const width = 320;
  await usePhone({ width, height: 640 });
  await showReport(`--level ${level} --turret 0,0,9 --wire --threshold 0.1 --rewind`);
  await page.screenshot({ path: `${out}/report-phone.png`, fullPage: true });
  const overflowing = await page
    .locator('body *')
    .evaluateAll(
      (all, edge) =>
        all.filter((part) => part.getBoundingClientRect().right > edge).map((part) => part.outerHTML.slice(0, 80)),
      width,
    );
  assert.deepEqual(overflowing, []);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
  const scales = await page
    .locator('svg:has(text)')
    .evaluateAll((plots) => plots.map((plot) => plot.clientWidth / plot.viewBox.baseVal.width));
  assert.ok(scales.length > 0 && scales.every((scale) => 12 * scale >= 8), `text is shrunk by ${scales}`);
});
