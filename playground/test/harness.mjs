// Serves the built page and drives it in Chromium. Each test starts on a desktop, and fails if the page logs an error,
// throws one, or asks for anything from another site.
import assert from 'node:assert/strict';
import { exec, execSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { after, afterEach, beforeEach } from 'node:test';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { preview } from 'vite';

/** The folder for screenshots and scratch files. */
export const out = 'build/playground-test';
mkdirSync(out, { recursive: true });

/** Runs a command, and gives what it prints. */
export function shell(command, input) {
  return execSync(command, { input, encoding: 'utf8', maxBuffer: 1 << 28, stdio: 'pipe' }).trim();
}

/** Runs the native program, and gives each row of its CSV as an object. */
export function deadeye(command, input) {
  const lines = shell(`build/deadeye ${command}`, input).split('\n');
  const [header, ...rows] = lines.map((line) => line.split(','));
  return rows.map((row) => Object.fromEntries(header.map((name, i) => [name, row[i]])));
}

const server = await preview({ root: 'playground', logLevel: 'silent', preview: { port: 0 } });
export const home = server.resolvedUrls.local[0];
const browser = await chromium.launch({
  // The whole browser spends a second of processor time on each new window's toolbar, which the shell does not have.
  executablePath: process.env.CHROMIUM ?? shell('command -v chromium-headless-shell || command -v chromium'),
  // Only WebGL goes through the emulated graphics card, and with one sample for each pixel.
  args: [
    '--disable-quic',
    '--use-angle=swiftshader',
    '--enable-unsafe-swiftshader',
    '--disable-gpu-compositing',
    '--webgl-antialiasing-mode=none',
  ],
});

/** The present test's page. */
export let page;
/** What has gone wrong in the page. A test that expects a fault takes it out. */
export const faults = [];

async function openPage(device) {
  await page?.close();
  // With reduced motion the page starts paused, so every tick is one that a test has stepped.
  page = await browser.newPage({ reducedMotion: 'reduce', ...device });
  page.on('pageerror', (error) => faults.push(String(error)));
  page.on('console', (message) => {
    if (message.type() === 'error') faults.push(message.text());
  });
  page.on('request', (request) => {
    const isOurs = request.url().startsWith(home) || /^(data|blob):/.test(request.url());
    if (!isOurs) faults.push(request.url());
  });
}

beforeEach(() => openPage({ viewport: { width: 1280, height: 860 } }));
afterEach(() => assert.deepEqual(faults.splice(0), []));
after(() => Promise.all([browser.close(), server.close()]));

/** Makes `page` a phone with a touch screen, for the rest of this test. */
export function usePhone(viewport = { width: 375, height: 740 }) {
  return openPage({ viewport, hasTouch: true, isMobile: true });
}

export async function visit(query) {
  await page.goto(`${home}?${query}`);
  await page.waitForSelector('#readouts dd');
}

export function press(name) {
  return page.getByRole('button', { name, exact: true }).click();
}

/** A readout's value, with all its digits. */
export function shown(label) {
  return page.locator(`#readouts div:has(dt:text-is("${label}")) dd`).getAttribute('title');
}

/** Moves the paused view on by this many ticks. */
export function step(ticks) {
  return page.evaluate((count) => {
    for (let i = 0; i < count; i++) document.getElementById('step').click();
  }, ticks);
}

/** Waits until the page has drawn what it was asked to. */
export function drawn() {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

export async function picture(name) {
  await drawn();
  await page.screenshot({ path: `${out}/${name}.png` });
}

/** Drops these files or folders from the disk on the page, as a file manager does. */
export async function drop(...files) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: files.map((file) => resolve(file)), dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', { type, x: 100, y: 200, data });
  }
}

/** Drops a file whose worker is kept from starting. Gives a function that lets it start. */
export async function dropAndHold(file) {
  let hold;
  const held = new Promise((resolve) => (hold = resolve));
  await page.route('**/reading-worker*.js', (route) => hold(() => route.continue()), { times: 1 });
  await drop(file);
  return held;
}

/** Gives a function that counts the workers that have been started since, to read a file, and have not been ended. */
export async function watchReadings() {
  await page.evaluate(() => {
    globalThis.readings = new Set();
    globalThis.Worker = class extends Worker {
      constructor(url, options) {
        super(url, options);
        if (String(url).includes('reading-worker')) globalThis.readings.add(this);
      }
      terminate() {
        globalThis.readings.delete(this);
        super.terminate();
      }
    };
  });
  return () => page.evaluate(() => globalThis.readings.size);
}

/** Goes back to the view before while the mouse's button is down, lets go there, and returns. */
export async function leaveWhileHolding(selector) {
  const { x, y } = await centreOf(selector);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 1, y);
  await page.goBack();
  await page.waitForSelector(selector, { state: 'detached' });
  await page.mouse.up();
  await page.goForward();
  await page.waitForSelector(selector);
}

/** Moves a finger from one point of the phone's screen to another, after resting it for some milliseconds. */
export async function swipe(from, to, rest = 0) {
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints });
  const moves = 6;
  await touch('touchStart', from);
  await page.waitForTimeout(rest);
  for (let i = 1; i <= moves; i++) {
    await touch('touchMove', { x: from.x + ((to.x - from.x) * i) / moves, y: from.y + ((to.y - from.y) * i) / moves });
  }
  // A finger that stops before it lifts does not fling the page.
  await page.waitForTimeout(100);
  await touch('touchEnd');
}

export async function centreOf(selector) {
  const { x, y, width, height } = await page.locator(selector).first().boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

export function assertNear(actual, expected, tolerance = 1e-9) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected}`);
}

/** Expects all of an element to be within the window. */
export async function assertOnScreen(selector) {
  const box = await page.locator(selector).boundingBox();
  const { width, height } = page.viewportSize();
  const isInside = box && box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height;
  assert.ok(isInside, `${selector} is at ${JSON.stringify(box)}`);
}

/** For each language, the file that holds a program and the command that builds and runs it. */
const runners = {
  'C#': {
    file: 'code.cs',
    wrap: (code) => `using System; using Deadeye; class Program { static void Main() {\n${code}}}`,
    command: `mcs -unsafe ${out}/code.cs bindings/csharp/Runtime/*.cs -out:${out}/code.exe >&2 &&
      LD_LIBRARY_PATH=build/src mono ${out}/code.exe`,
  },
  JavaScript: { file: 'code.mjs', command: `node ${out}/code.mjs` },
  'C++': {
    file: 'code.cpp',
    command: `c++ -std=c++20 -Iinclude ${out}/code.cpp build/src/libdeadeye.a -o ${out}/code && ${out}/code`,
  },
};

/** Runs the code panel's program in each language at once, and gives what each prints. */
export async function runCode(languages = Object.keys(runners)) {
  for (const language of languages) {
    const { file, wrap = String } = runners[language];
    await press(language);
    writeFileSync(`${out}/${file}`, wrap(await page.textContent('#code')));
  }
  const results = await Promise.all(languages.map((language) => promisify(exec)(runners[language].command)));
  return results.map(({ stdout }) => stdout.trim());
}

/** Expects the code panel's program to print this number, in each language. */
export async function assertCodePrints(expected, languages) {
  for (const printed of await runCode(languages)) assertNear(printed, expected);
}
