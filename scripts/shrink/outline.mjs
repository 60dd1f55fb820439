// Moves code that repeats into functions. The compiler's own outliner works before addresses and stack frames exist, and
// so misses most of it. Each round finds every expression and run of statements that could become a call, groups them
// by the function that they would call, and takes the groups that save most.

import { declared, descendants, isDeclaration, node, print, resultOf } from './module.mjs';
import { canMove, Template } from './template.mjs';

/** A call costs time, so it must save a byte for each such share of a workload that it would be. */
const sharePerByte = 1e-5;
const mostStatements = 8;
const mostInstructions = 80;
const mostParameters = 8;
const mostSaving = 200;
/** Only the 128 functions that are called most have a number of one byte. They have about this many callers. */
const manyCallers = 40;
/** A function's size, locals, end and signature. */
const functionBytes = 6;
/** The module's only global. */
export const stackPointer = '$global$0';
const variants = [
  { passesOffsets: false, passesConstants: false, reach: 16 },
  { passesOffsets: true, passesConstants: false, reach: 16 },
  { passesOffsets: true, passesConstants: true, reach: 16 },
  { passesOffsets: false, passesConstants: true, reach: 0 },
  { passesOffsets: true, passesConstants: false, reach: 64 },
  { passesOffsets: false, passesConstants: false, passesStored: true, reach: 0 },
];

const declaredResult = (code) => declared(code, 'result')[0]?.immediates[0] ?? '';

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
        if (size > 1) offer(parent, first, last - first + 1, frames[first]);
      }
    });
    if (parent.op === 'global.set') frame = parent === prologue ? local : undefined;
    return sizes.reduce((sum, size) => sum + (size === Infinity ? 0 : size), 1);
  }
  visit(func);
}

function findGroups(functions, results, leastSaving) {
  const groups = new Map();
  for (const func of functions) {
    const typeOf = typesIn(func, results);
    findPieces(func, (parent, first, count, frame) => {
      const pieces = parent.children.slice(first, first + count);
      const price = pieces[0].share / sharePerByte;
      if (price > mostSaving) return;
      const scope = { typeOf, frame, stackPointer };
      const seen = new Set();
      for (const variant of variants) {
        const template = new Template(pieces, scope, variant);
        if (
          !template.isSound ||
          template.saving < Math.max(price, leastSaving) ||
          template.types.length > mostParameters
        )
          continue;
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

function gainOf(sites, cost) {
  const longerCalls = sites.length < manyCallers ? sites.length : 0;
  return sites.reduce((sum, site) => sum + site.saving, -cost - longerCalls);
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
  return { sites, claimed, gain: gainOf(sites, group.cost) };
}

function replace(sites, name, taken) {
  let template;
  let share = 0;
  for (const { parent, pieces, scope, variant } of sites) {
    template = new Template(pieces, scope, variant);
    const call = node('call', [name], template.arguments);
    for (const code of descendants(call)) code.share ??= pieces[0].share;
    share += call.share;
    parent.children.splice(parent.children.indexOf(pieces[0]), pieces.length, call);
    taken.add(call);
  }
  const parameters = template.types.map((type, i) => node('param', [`$${i}`, type]));
  const result = template.result ? [node('result', [template.result])] : [];
  const func = node('func', [name], [...parameters, ...result, ...template.body]);
  for (const code of descendants(func)) code.share = share;
  return func;
}

/** Groups are taken in order of their gain. One that has lost sites to a better one waits for its new place. */
function outlineOnce(module, leastSaving) {
  const functions = declared(module, 'func');
  const imported = declared(module, 'import').flatMap((one) => declared(one, 'func'));
  const results = new Map([...functions, ...imported].map((func) => [func.immediates[0], declaredResult(func)]));
  const byGain = [];
  const wait = (group, gain) => gain > 0 && (byGain[gain] ??= []).push(group);
  for (const group of findGroups(functions, results, leastSaving)) wait(group, gainOf(group.sites, group.cost));

  const taken = new Set();
  for (let best = byGain.length - 1; best > 0; best--) {
    for (const group of byGain[best] ?? []) {
      const { sites, claimed, gain } = freeSites(group, taken);
      if (gain < best) {
        wait(group, gain);
        continue;
      }
      for (const code of claimed) taken.add(code);
      module.children.push(replace(sites, `$outlined_${module.children.length}`, taken));
    }
  }
}

/** A prologue and an epilogue come to 18 bytes, and as calls to 11. */
function outlineFrames(module) {
  const pointer = node('global.get', [stackPointer]);
  const moved = (op) => node('global.set', [stackPointer], [node(op, [], [pointer, node('local.get', ['$0'])])]);
  const size = node('param', ['$0', 'i32']);
  for (const func of declared(module, 'func')) {
    const { local, prologue } = frameOf(func);
    const epilogues = [...descendants(func)].filter((code) => code.op === 'global.set' && code !== prologue);
    const lowered = prologue?.children[0].children[0];
    const isUsual = lowered?.op === 'i32.sub' && lowered.children[0].op === 'global.get';
    if (!isUsual || prologue.share > 3 * sharePerByte) continue;
    const bytes = lowered.children[1];
    const restored = print(node('i32.add', [], [node('local.get', [local]), bytes]));
    Object.assign(prologue, node('local.set', [local], [node('call', ['$enter'], [bytes])]));
    if (epilogues.length === 1 && print(epilogues[0].children[0]) === restored)
      Object.assign(epilogues[0], node('call', ['$leave'], [bytes]));
  }
  module.children.push(node('func', ['$enter'], [size, node('result', ['i32']), moved('i32.sub'), pointer]));
  module.children.push(node('func', ['$leave'], [size, moved('i32.add')]));
}

/** Each instruction of the module must have its `share`. */
export function outline(module) {
  // Short pieces go last, or they would break up longer ones that save more. Each round's calls form new repeats.
  for (const leastSaving of [9, 5, 3, 2, 1, 1]) outlineOnce(module, leastSaving);
  outlineFrames(module);
}
