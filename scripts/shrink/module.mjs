// Reads and writes a WebAssembly module in the folded text that wasm-dis prints, and knows what its instructions cost.

/** @typedef {{op: string, immediates: string[], children: Node[], offset: number, share?: number}} Node */

/** @returns {Node} */
export function node(op, immediates = [], children = [], offset = 0) {
  return { op, immediates, children, offset };
}

/** @returns {Node} */
export function parse(text) {
  const open = [node('')];
  let isAtOp = false;
  for (const [token] of text.replace(/^ *;;.*/gm, '').matchAll(/[()]|"(?:[^"\\]|\\.)*"|[^\s()]+/g)) {
    const top = open.at(-1);
    if (token === '(') open.push(node(''));
    else if (token === ')') open.at(-2).children.push(open.pop());
    else if (isAtOp) top.op = token;
    else if (token.startsWith('offset=')) top.offset = Number(token.slice('offset='.length));
    // Alignment is only a hint, and leaving it out lets more code match.
    else if (token.startsWith('align=')) continue;
    else if (top.children.length === 0) top.immediates.push(token);
    else top.children.push(node('', [token]));
    isAtOp = token === '(';
  }
  return open[0].children[0];
}

export function print({ op, immediates, children, offset }) {
  if (!op) return immediates[0];
  const parts = [op, ...(offset ? [`offset=${offset}`] : []), ...immediates, ...children.map(print)];
  return `(${parts.join(op === 'module' ? '\n ' : ' ')})`;
}

export function* descendants(code) {
  yield code;
  for (const child of code.children) yield* descendants(child);
}

export const declared = (code, op) => code.children.filter((child) => child.op === op);
export const isAccess = (op) => /\.(load|store)/.test(op);
export const isDeclaration = (op) => op === 'param' || op === 'result' || op === 'local' || op === 'type';

const unsignedBytes = (n) => (n < 1 << 7 ? 1 : n < 1 << 14 ? 2 : 3);
export const constantBytes = (n) => 1 + unsignedBytes(2 * Math.abs(n + 0.5));

/** Of one instruction, without its operands. Long constants count as pooled: see pool_constants.py. */
export function bytesOf({ op, immediates, offset }) {
  const opcode = /^(v128|[if]\d+x\d+)\./.test(op) ? (op.startsWith('f') ? 3 : 2) : 1;
  if (isAccess(op)) return opcode + 1 + unsignedBytes(offset) + immediates.length;
  if (op === 'i32.const') return constantBytes(Number(immediates[0]));
  if (op.endsWith('.const')) return 2;
  if (op === 'call') return 2;
  if (op.startsWith('memory.')) return 4;
  return op.endsWith('_lane') ? 3 : opcode + immediates.length;
}

/** The type that a plain instruction gives, or '' for none. A local's, a call's and a select's depend on more. */
export function resultOf(op) {
  const [prefix, name] = op.split('.');
  if (prefix === 'memory' || !name || name.startsWith('store')) return op === 'memory.grow' ? 'i32' : '';
  if (name === 'bitmask' || name.endsWith('_true')) return 'i32';
  if (name.startsWith('extract_lane')) return { f64x2: 'f64', f32x4: 'f32', i64x2: 'i64' }[prefix] ?? 'i32';
  if (prefix === 'v128' || prefix.includes('x')) return 'v128';
  return /^(eqz?|ne|[lg][te])(_[su])?$/.test(name) ? 'i32' : prefix;
}
