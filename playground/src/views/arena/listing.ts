// What the programs in the three languages share. Each needs no file, and prints the same lines: an event's kind,
// its point in millimetres, and its player and part, with a blast's cover in per cent.
import type { Vec3 } from 'deadeye';
import { indexedText } from './level';
import type { Setup } from './setup';
import type { Launch, Shot } from './weapons';

/** All that a program is written from. */
export interface Listing {
  setup: Setup;
  shot: Shot;
  /** Absent if the program is to find its own bank shot. */
  launch?: Launch;
  /** A sentence about the level's faces. */
  levelNote: string;
}

const lineWidth = 112;

/** Items with commas after them, in as few lines as fit. */
export function wrapped(items: (string | number)[], indent: string): string {
  const lines = [indent];
  for (const item of items) {
    if (`${lines.at(-1)}${item},`.length > lineWidth) lines.push(indent);
    lines[lines.length - 1] += `${item}, `;
  }
  return lines.map((line) => line.trimEnd()).join('\n');
}

export function lineForEach<Item>(items: Item[], indent: string, write: (item: Item, i: number) => string): string {
  return items.map((item, i) => indent + write(item, i)).join('\n');
}

/** A user's name, made safe for a comment: it cannot end the line or, by a backslash, carry it on. */
export function inComment(name: string): string {
  return `"${name.replace(/[^\p{L}\p{N} _.()-]/gu, '_')}"`;
}

export function coordinates({ x, y, z }: Vec3): string {
  return `${x}, ${y}, ${z}`;
}

/** As C++ and C# write a float. */
export function floatLiteral(text: string): string {
  return /[.e]/.test(text) ? `${text}f` : `${text}.0f`;
}

export function levelArrays({ level }: Setup): { vertices: string[][]; indices: number[]; materials: number[] } {
  return { ...indexedText(level), materials: level.materials };
}
