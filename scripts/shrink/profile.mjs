// Counts how often each statement of a module runs while it is put to work. The counts are the same on every machine.

import { execFileSync } from 'node:child_process';
import { declared, descendants, isDeclaration, node, print } from './module.mjs';

const pageSize = 65536;

/** A copy of the module that counts in pages of its own, and the statement that each counter is for. */
function withCounters(module) {
  const pages = Number(declared(module, 'memory')[0].immediates[1]);
  const statements = [];

  function counter(statement) {
    const at = [node('i32.const', [String(pages * pageSize + 4 * statements.length)])];
    statements.push(statement);
    return node('i32.store', [], [...at, node('i32.add', [], [node('i32.load', [], at), node('i32.const', ['1'])])]);
  }

  function copy(code) {
    const results = declared(code, 'result');
    const children = code.children.flatMap((child, i) => {
      if (isDeclaration(child.op)) return [child];
      if (['func', 'block', 'loop'].includes(code.op)) return [counter(child), copy(child)];
      const isArm = code.op === 'if' && i > results.length;
      return [isArm ? node('block', [], [...results, counter(child), copy(child)]) : copy(child)];
    });
    return { ...code, children };
  }

  const parts = module.children.map((part) => (part.op === 'func' ? copy(part) : part));
  const room = pages + Math.ceil((4 * statements.length) / pageSize);
  const widened = parts.map((part) =>
    part.op === 'memory' ? node('memory', [part.immediates[0], String(room)]) : part,
  );
  return { counting: node('module', [], widened), statements, address: pages * pageSize };
}

/**
 * Gives each instruction its `share`: the most, over all workloads, that its statement made up of those that ran.
 * `start` takes a module's bytes, and gives its `memory` and the `workloads` to run on it.
 */
export async function profile(module, start) {
  const { counting, statements, address } = withCounters(module);
  const bytes = execFileSync('wasm-as', ['--all-features', '-', '-o', '-'], {
    input: print(counting),
    maxBuffer: Infinity,
  });
  const { memory, workloads } = await start(bytes);
  const counts = () => new Uint32Array(memory.buffer, address, statements.length);
  let shares = statements.map(() => 0);
  for (const work of workloads) {
    counts().fill(0);
    work();
    const runs = counts();
    const total = runs.reduce((sum, count) => sum + count, 0);
    shares = shares.map((share, i) => Math.max(share, runs[i] / total));
  }
  // An inner statement comes after the one that holds it.
  statements.forEach((statement, i) => {
    for (const code of descendants(statement)) code.share = shares[i];
  });
}
