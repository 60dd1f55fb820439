// Writes one description of settings as an initialiser in each language.
import type { Vec3 } from 'deadeye';

export const languages = ['C++', 'C#', 'JavaScript'] as const;
export type Language = (typeof languages)[number];
export type Code = Record<Language, string>;

type Field = number | string | object;

function pascal(name: string): string {
  return name.replace(/(^|_)(\w)/g, (_all, _gap, letter: string) => letter.toUpperCase());
}

function snake(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

function isVector(value: object): value is Vec3 {
  return 'x' in value;
}

function entries(fields: object): [string, Field][] {
  return Object.entries(fields);
}

/** Fields must be in the C++ struct's order. A string is an enumerator of the type that its field is named after. */
export function cpp(value: Field, key = '', depth = 0): string {
  if (typeof value === 'number') return String(value);
  if (typeof value === 'string') return `${pascal(key)}::${value}`;
  if (isVector(value)) return `{${value.x}, ${value.y}, ${value.z}}`;
  const fields = entries(value).map(([name, field]) => `.${snake(name)} = ${cpp(field, name, depth + 1)}`);
  if (depth > 0) return `{${fields.join(', ')}}`;
  const lines = fields.map((field) => `        ${field},\n`);
  return `{\n${lines.join('')}    }`;
}

/** Assignments to the fields of `target`. */
export function csharp(target: string, fields: object): string {
  const lines = entries(fields).map(([key, value]) => {
    const name = `${target}.${pascal(key)}`;
    if (typeof value === 'number') return `${name} = ${value};`;
    if (typeof value === 'string') return `${name} = ${pascal(key)}.${pascal(value)};`;
    return isVector(value) ? `${name} = new Vec3(${value.x}, ${value.y}, ${value.z});` : csharp(name, value);
  });
  return lines.join('\n');
}

export function javascript(value: Field, depth = 0): string {
  if (typeof value !== 'object') return typeof value === 'string' ? `'${value}'` : String(value);
  const fields = entries(value).map(([name, field]) => `${name}: ${javascript(field, depth + 1)}`);
  if (depth > 0) return `{ ${fields.join(', ')} }`;
  const lines = fields.map((field) => `  ${field},\n`);
  return `{\n${lines.join('')}}`;
}

/** Puts each language's preamble round its statements. */
export function programs(inCpp: string, inCsharp: string, inJavascript: string): Code {
  return {
    'C++': `#include <array>\n#include <cstdio>\n#include <deadeye/deadeye.hpp>\n#include <vector>\nusing namespace deadeye;\n\nint main() {\n    ${inCpp}\n}\n`,
    'C#': `// using System; using Deadeye;\n${inCsharp}\n`,
    JavaScript: `import { loadDeadeye } from 'deadeye';\nconst de = await loadDeadeye();\n\n${inJavascript}\n`,
  };
}
