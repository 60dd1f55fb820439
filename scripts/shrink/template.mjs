// Turns a piece of code into the body of a function that could replace it, and the arguments of that call.
//
// Locals become parameters. So does any operand that cannot move to another function, such as a `local.tee`, if it is
// safe to work it out first. Nearby addresses share one parameter, and those in the caller's stack frame are passed as
// offsets from the stack pointer. That is what makes copies and vector arithmetic in different places come out alike.

import { bytesOf, isAccess, node, resultOf } from './module.mjs';

const READS = 1;
const WRITES = 2;

/** Whether an instruction means the same in another function. */
export const canMove = (op) => op === 'call' || op === 'select' || op === 'drop' || /^(?!local|global)\w+\./.test(op);

function ownEffects(op) {
  if (isAccess(op)) return op.includes('.load') ? READS : WRITES;
  const isPure = /^(local\.|select|drop)/.test(op) || (canMove(op) && op !== 'call' && !op.startsWith('memory.'));
  return isPure ? 0 : READS | WRITES;
}

const effectsOf = (code) => code.children.reduce((all, child) => all | effectsOf(child), ownEffects(code.op));
const sizeOf = (code) => code.children.reduce((sum, child) => sum + sizeOf(child), bytesOf(code));
const constant = (value) => node('i32.const', [String(value)]);

function forEachSetLocal(code, visit) {
  if (code.op === 'local.tee' || code.op === 'local.set') visit(code.immediates[0]);
  for (const child of code.children) forEachSetLocal(child, visit);
}

/** The local and the offset of an address, if the instruction is an access or a sum with one. */
function addressIn({ op, children: [first, second], offset }) {
  if (first?.op !== 'local.get') return undefined;
  if (isAccess(op)) return [first.immediates[0], offset];
  const added = op === 'i32.add' && second.op === 'i32.const' ? Number(second.immediates[0]) : -1;
  return added >= 0 ? [first.immediates[0], added] : undefined;
}

export class Template {
  /** @type {import('./module.mjs').Node[]} */
  arguments = [];
  types = [];
  isSound = true;
  #parameters = new Map();
  #offsets = new Map();
  #effects = 0;
  /** What is passed whole although it could move. */
  #operands;
  /** The locals that an argument has set. An address may no longer be shared across that. */
  #changed = new Set();

  /**
   * @param scope Gives `typeOf(code)`, the `stackPointer`'s name, and `frame`: the local that equals it here, if any.
   * @param variant Whether it `passesConstants`, `passesStored` values, and `passesOffsets` from locals other than the
   *   frame; and the `reach` within which addresses are taken for parts of one value.
   */
  constructor(pieces, scope, variant) {
    this.scope = scope;
    this.variant = variant;
    const values = pieces.filter(({ op }) => op.includes('.store')).map((store) => store.children[1]);
    this.#operands = new Set(variant.passesStored ? values : []);
    for (const piece of pieces) this.#noteOffsets(piece);
    this.body = pieces.map((piece) => this.#rewrite(piece));
    this.result = scope.typeOf(pieces.at(-1));
    this.bodySize = this.body.reduce((sum, code) => sum + sizeOf(code), 0);
    const before = pieces.reduce((sum, code) => sum + sizeOf(code), 0);
    this.saving = before - sizeOf(node('call', [], this.arguments));
  }

  #isShared(local) {
    return (local === this.scope.frame || this.variant.passesOffsets) && !this.#changed.has(local);
  }

  #noteOffsets(code) {
    if (!canMove(code.op) || this.#operands.has(code)) return;
    const [local, offset] = addressIn(code) ?? [];
    if (local) this.#offsets.set(local, [...(this.#offsets.get(local) ?? []), offset]);
    for (const child of code.children) this.#noteOffsets(child);
  }

  #parameter(key, argument, type) {
    if (!key || !this.#parameters.has(key)) {
      this.#parameters.set(key, this.arguments.length);
      this.arguments.push(argument);
      this.types.push(type);
    }
    return node('local.get', [`$${this.#parameters.get(key)}`]);
  }

  /** An address, as the start of its value and the offset from that. */
  #split(local, offset) {
    const offsets = this.#offsets.get(local).toSorted((a, b) => a - b);
    const start = offsets.reduce((low, other) => (other <= offset && other > low + this.variant.reach ? other : low));
    const key = `${local}+${start}`;
    if (local === this.scope.frame) {
      const stackPointer = node('global.get', [this.scope.stackPointer]);
      return [node('i32.add', [], [stackPointer, this.#parameter(key, constant(start), 'i32')]), offset - start];
    }
    const base = node('local.get', [local]);
    const argument = start === 0 ? base : node('i32.add', [], [base, constant(start)]);
    return [this.#parameter(start === 0 ? local : key, argument, 'i32'), offset - start];
  }

  #passWhole(code) {
    const effects = effectsOf(code);
    const type = this.scope.typeOf(code);
    const wouldOvertake = effects & WRITES ? this.#effects : effects & READS && this.#effects & WRITES;
    if (wouldOvertake || !type) this.isSound = false;
    forEachSetLocal(code, (local) => {
      this.#parameters.delete(local);
      this.#changed.add(local);
    });
    return this.#parameter(code.op === 'local.tee' ? code.immediates[0] : '', code, type);
  }

  #rewrite(code) {
    const { op, immediates, children } = code;
    if (op === 'local.get') {
      if (immediates[0] === this.scope.frame) return node('global.get', [this.scope.stackPointer]);
      return this.#parameter(immediates[0], code, this.scope.typeOf(code));
    }
    if (op.endsWith('.const') && this.variant.passesConstants) return this.#parameter('', code, resultOf(op));
    if (!canMove(op) || this.#operands.has(code)) return this.#passWhole(code);

    const address = addressIn(code);
    let rewritten;
    if (address && this.#isShared(address[0])) {
      const [start, rest] = this.#split(...address);
      if (!isAccess(op)) return rest === 0 ? start : node(op, [], [start, constant(rest)]);
      rewritten = node(op, immediates, [start, ...children.slice(1).map((child) => this.#rewrite(child))], rest);
    } else {
      const operands = children.map((child) => this.#rewrite(child));
      rewritten = node(op, immediates, operands, code.offset);
    }
    this.#effects |= ownEffects(op);
    return rewritten;
  }
}
