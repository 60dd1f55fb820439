// Usage: outline.mjs HOT_PATTERNS <module.wat >shorter.wat
//
// Shortens a WebAssembly module by moving code that repeats into functions. The compiler's own outliner works before
// addresses and stack frames exist, and so misses most of it. Each round finds every expression and run of statements
// that could become a call, groups them by the function that they would call, and takes the groups that save most.
// A call costs time, so functions whose names match a line of HOT_PATTERNS are left alone.

import { readFileSync } from 'node:fs';
import { isDeclaration, node, parse, print, resultOf } from './module.mjs';
import { canMove, Template } from './template.mjs';

const rounds = Number(process.env.ROUNDS ?? 3);
const mostStatements = 8;
const mostInstructions = 80;
const mostParameters = 8;
/** A function's size, locals, end and signature. */
const functionBytes = 6;
const stackPointer = '$__stack_pointer';
const variants = [false, true].flatMap((passesOffsets) =>
  [false, true].map((passesConstants) => ({ passesOffsets, passesConstants })),
);

const declared = (code, op) => code.children.filter((child) => child.op === op);
const declaredResult = (code) => declared(code, 'result')[0]?.immediates[0] ?? '';

function* descendants(code) {
  yield code;
  for (const child of code.children) yield* descendants(child);
}

function typesIn(func, results) {
  const locals = new Map([...declared(func, 'param'), ...declared(func, 'local')].map((one) => one.immediates));
  return function typeOf(code) {
    if (code.op === 'local.get' || code.op === 'local.tee') return locals.get(code.immediates[0]);
    if (code.op === 'call') return results.get(code.immediates[0]);
    if (code.op === 'select') return typeOf(code.children[0]) || typeOf(code.children[1]);
    if (code.op === 'block' || code.op === 'if') return declaredResult(code);
    return canMove(code.op) ? resultOf(code.op) : '';
  };
}

/** The local that a function's prologue gives the new stack pointer, if nothing else sets it. */
function frameOf(func) {
  const all = [...descendants(func)];
  const prologue = all.find((code) => code.op === 'global.set');
  const isFirstStatement = func.children.includes(prologue);
  const local = isFirstStatement && prologue.children[0].op === 'local.tee' && prologue.children[0].immediates[0];
  const sets = all.filter((code) => /^local\.(set|tee)/.test(code.op) && code.immediates[0] === local);
  return sets.length === 1 ? { local, prologue } : {};
}

/** Calls `offer(parent, first, count, frame)` for each piece of a function that might be replaced. */
function findPieces(func, offer) {
  const { local, prologue } = frameOf(func);
  // The frame's local equals the stack pointer from the prologue until that is next set.
  let frame;
  function visit(parent) {
    const sizes = [];
    const frames = [];
    for (const child of parent.children) {
      const before = frame;
      sizes.push(isDeclaration(child.op) ? Infinity : visit(child));
      frames.push(before === frame ? frame : null);
    }
    const holdsStatements = ['func', 'block', 'loop'].includes(parent.op);
    parent.children.forEach((_, first) => {
      let size = 0;
      for (let last = first; last < first + (holdsStatements ? mostStatements : 1); last++) {
        size += sizes[last];
        if (!(size <= mostInstructions) || !canMove(parent.children[last].op) || frames[last] === null) break;
        if (size > 2) offer(parent, first, last - first + 1, frames[first]);
      }
    });
    if (parent.op === 'global.set') frame = parent === prologue ? local : undefined;
    return sizes.reduce((sum, size) => sum + (size === Infinity ? 0 : size), 1);
  }
  visit(func);
}

function findGroups(functions, results) {
  const groups = new Map();
  for (const func of functions) {
    const typeOf = typesIn(func, results);
    findPieces(func, (parent, first, count, frame) => {
      const pieces = parent.children.slice(first, first + count);
      const scope = { typeOf, frame, stackPointer };
      const seen = new Set();
      for (const variant of variants) {
        const template = new Template(pieces, scope, variant);
        if (!template.isSound || template.saving <= 0 || template.types.length > mostParameters) continue;
        const key = template.types.join() + template.body.map(print).join('');
        if (seen.has(key)) continue;
        seen.add(key);
        if (!groups.has(key)) groups.set(key, { cost: template.bodySize + functionBytes, sites: [] });
        groups.get(key).sites.push({ parent, pieces, scope, variant, saving: template.saving });
      }
    });
  }
  return [...groups.values()].filter((group) => group.sites.length > 1);
}

/** The sites that overlap neither each other nor what has been taken, and what replacing them saves. */
function freeSites(group, taken) {
  const claimed = new Set();
  const sites = group.sites.filter(({ pieces }) => {
    const all = pieces.flatMap((piece) => [...descendants(piece)]);
    if (all.some((code) => taken.has(code) || claimed.has(code))) return false;
    for (const code of all) claimed.add(code);
    return true;
  });
  return { sites, claimed, gain: sites.reduce((sum, site) => sum + site.saving, -group.cost) };
}

function replace(sites, name) {
  let template;
  for (const { parent, pieces, scope, variant } of sites) {
    template = new Template(pieces, scope, variant);
    parent.children.splice(parent.children.indexOf(pieces[0]), pieces.length, node('call', [name], template.arguments));
  }
  const parameters = template.types.map((type, i) => node('param', [`$${i}`, type]));
  const result = template.result ? [node('result', [template.result])] : [];
  return node('func', [name], [...parameters, ...result, ...template.body]);
}

/** Groups are taken in order of their gain. One that has lost sites to a better one waits for its new place. */
function outlineOnce(module, isHot, round) {
  const functions = declared(module, 'func');
  const imported = declared(module, 'import').flatMap((one) => declared(one, 'func'));
  const results = new Map([...functions, ...imported].map((func) => [func.immediates[0], declaredResult(func)]));
  const byGain = [];
  const wait = (group, gain) => gain > 0 && (byGain[gain] ??= []).push(group);
  for (const group of findGroups(functions.filter((func) => !isHot(func)), results)) // prettier-ignore
    wait(group, group.sites.reduce((sum, site) => sum + site.saving, -group.cost)); // prettier-ignore

  const taken = new Set();
  for (let best = byGain.length - 1; best > 0; best--) {
    for (const group of byGain[best] ?? []) {
      const { sites, claimed, gain } = freeSites(group, taken);
      if (gain < best) {
        wait(group, gain);
        continue;
      }
      for (const code of claimed) taken.add(code);
      module.children.push(replace(sites, `$outlined_${round}_${module.children.length}`));
    }
  }
}

const patterns = readFileSync(process.argv[2], 'utf8').match(/^[^#\n].*/gm) ?? ['^$'];
const hot = new RegExp(patterns.join('|'));
const nameOf = (func) => func.immediates[0].replace(/\\(..)/g, (_, code) => String.fromCharCode(parseInt(code, 16)));
const module = parse(readFileSync(0, 'utf8'));
for (let round = 0; round < rounds; round++) outlineOnce(module, (func) => hot.test(nameOf(func)), round);
process.stdout.write(print(module));
