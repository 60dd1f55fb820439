// Writes one description of settings as an initialiser in each language.

export const languages = ['C++', 'C#', 'JavaScript'] as const;
export type Language = (typeof languages)[number];
export type Code = Record<Language, string>;

const pascal = (name: string) => name.replace(/(^|_)(\w)/g, (_all, _gap, letter: string) => letter.toUpperCase());
const snake = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const isVector = (value: object): value is { x: number; y: number; z: number } => 'x' in value;
type Setting = number | string | object;
const entries = (fields: object) => Object.entries(fields) as [string, Setting][];

/** Fields must be in the C++ struct's order. A string is an enumerator of the type that its field is named after. */
export function cpp(value: Setting, key = '', depth = 0): string {
  if (typeof value === 'number') return String(value);
  if (typeof value === 'string') return `${pascal(key)}::${value}`;
  if (isVector(value)) return `{${value.x}, ${value.y}, ${value.z}}`;
  const fields = entries(value).map(([name, field]) => `.${snake(name)} = ${cpp(field, name, depth + 1)}`);
  return depth > 0 ? `{${fields.join(', ')}}` : `{\n${fields.map((field) => `        ${field},\n`).join('')}    }`;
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

export function javascript(value: Setting, depth = 0): string {
  if (typeof value !== 'object') return typeof value === 'string' ? `'${value}'` : String(value);
  const fields = entries(value).map(([name, field]) => `${name}: ${javascript(field, depth + 1)}`);
  return depth > 0 ? `{ ${fields.join(', ')} }` : `{\n${fields.map((field) => `  ${field},\n`).join('')}}`;
}

/** Puts each language's preamble round its statements. */
export function programs(inCpp: string, inCsharp: string, inJavascript: string): Code {
  return {
    'C++': `#include <cstdio>\n#include <deadeye/deadeye.hpp>\n#include <vector>\nusing namespace deadeye;\n\nint main() {\n    ${inCpp}\n}\n`,
    'C#': `// using System; using Deadeye;\n${inCsharp}\n`,
    JavaScript: `import { loadDeadeye } from 'deadeye';\nconst de = await loadDeadeye();\n\n${inJavascript}\n`,
  };
}
