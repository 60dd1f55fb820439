// The packed package, in each place that it must load: with no settings, and from a module that the user serves.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { after, test } from 'node:test';
import { promisify } from 'node:util';
import { Worker } from 'node:worker_threads';
import { loadDeadeye } from 'deadeye';
import * as esbuild from 'esbuild';
import { chromium } from 'playwright-core';
import * as vite from 'vite';
import * as vite7 from 'vite7';
import webpack from 'webpack';

const wasmUrl = new URL(import.meta.resolve('deadeye/deadeye.wasm'));
const aimed = '(de) => de.aim({ target: { position: { x: 10 } }, speed: 4 }).time';
const loopback = { host: '127.0.0.1', port: 0 };
const browser = await chromium.launch({
  executablePath: execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
});
after(() => browser.close());

function project(name, files) {
  mkdirSync(name, { recursive: true });
  for (const [file, text] of Object.entries(files)) writeFileSync(`${name}/${file}`, text);
  return resolve(name);
}

const script = (load, entry = 'deadeye') =>
  `import { loadDeadeye } from '${entry}';\n${load}.then(${aimed}).then((time) => (document.title = time));`;
const page = (source, type = 'module') =>
  `<!doctype html><link rel="icon" href="data:,"><script type="${type}" src="${source}"></script>`;

async function expectAnswer(server) {
  const tab = await browser.newPage();
  try {
    const failure = new Promise((_, reject) => tab.on('pageerror', reject));
    const answer = tab.goto(server.resolvedUrls.local[0]).then(() => tab.waitForFunction('document.title'));
    assert.equal(await (await Promise.race([failure, answer])).jsonValue(), '2.5');
  } finally {
    await tab.close();
    await server.close();
  }
}

const serveFiles = (root, outDir = '.') =>
  vite.preview({ root, build: { outDir }, preview: loopback, logLevel: 'error' });

const viteScripts = {
  'no settings': script('loadDeadeye()'),
  'its own URL': `import url from 'deadeye/deadeye.wasm?url';\n${script('loadDeadeye(url)', 'deadeye/slim')}`,
  'a worker': `new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }).onmessage = (e) => (document.title = e.data);`,
};
const worker = `import { loadDeadeye } from 'deadeye';\nloadDeadeye().then(${aimed}).then((time) => postMessage(time));`;

for (const tool of [vite7, vite]) {
  Object.entries(viteScripts).forEach(([name, main], i) => {
    const settings = () => ({
      root: project(`vite-${tool.version}-${i}`, {
        'index.html': page('./main.js'),
        'main.js': main,
        'worker.js': worker,
      }),
      cacheDir: '.cache',
      logLevel: 'warn',
    });
    test(`Vite ${tool.version}, dev server, with ${name}`, async () => {
      await expectAnswer(await (await tool.createServer({ ...settings(), server: loopback })).listen());
    });
    test(`Vite ${tool.version}, build, with ${name}`, async () => {
      await tool.build({ ...settings(), logLevel: 'error' });
      await expectAnswer(await serveFiles(settings().root, 'dist'));
    });
  });
}

test('webpack', async () => {
  const root = project('webpack', {
    'index.html': page('out.js', 'text/javascript'),
    'main.js': script('loadDeadeye()'),
  });
  const settings = {
    mode: 'production',
    entry: `${root}/main.js`,
    output: { path: root, filename: 'out.js' },
    performance: false,
  };
  const { errors, warnings } = (await promisify(webpack)(settings)).toJson();
  assert.deepEqual([...errors, ...warnings], []);
  await expectAnswer(await serveFiles(root));
});

for (const [format, type] of Object.entries({ iife: 'text/javascript', esm: 'module' })) {
  test(`esbuild, as ${format}`, async () => {
    const root = project(`esbuild-${format}`, {
      'index.html': page('out.js', type),
      'main.js': script('loadDeadeye()'),
    });
    const { warnings } = await esbuild.build({
      entryPoints: [`${root}/main.js`],
      outfile: `${root}/out.js`,
      bundle: true,
      format,
    });
    assert.deepEqual(warnings, []);
    await expectAnswer(await serveFiles(root));
  });
}

test('esbuild, for Node', async () => {
  const root = project('esbuild-node', {
    'main.js': `import { loadDeadeye } from 'deadeye';\nloadDeadeye().then(${aimed}).then(console.log);`,
  });
  await esbuild.build({ entryPoints: [`${root}/main.js`], outfile: `${root}/out.cjs`, bundle: true, platform: 'node' });
  assert.equal(execFileSync(process.execPath, [`${root}/out.cjs`], { encoding: 'utf8' }), '2.5\n');
});

test("a worker in Node, given the main thread's compiled module", async () => {
  const main = `import { parentPort, workerData } from 'node:worker_threads';
    import { loadDeadeye } from 'deadeye';
    parentPort.postMessage(await loadDeadeye(workerData).then(${aimed}));`;
  const workerData = await WebAssembly.compile(readFileSync(wasmUrl));
  const thread = new Worker(`${project('node-worker', { 'main.mjs': main })}/main.mjs`, { workerData });
  assert.deepEqual(await once(thread, 'message'), [2.5]);
});

test('the module may be given in any form, and a wrong one is named', async () => {
  const bytes = readFileSync(wasmUrl);
  const forms = [wasmUrl, wasmUrl.href, bytes, new Uint8Array(bytes).buffer, Promise.resolve(new Response(bytes))];
  for (const form of forms) assert.equal((await loadDeadeye(form)).halfAngleAt(0, 1), 0);
  await assert.rejects(loadDeadeye(new Response('<!doctype html>')), /is not deadeye\.wasm/);
  await assert.rejects(loadDeadeye(new Response('', { status: 404 })), /could not load deadeye\.wasm .*HTTP 404/);
  await assert.rejects(loadDeadeye(new URL(import.meta.url)), /hosts\.test\.mjs is not deadeye\.wasm/);
});
