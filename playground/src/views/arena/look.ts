// The colours, marks and layers of the drawing, which the legend shares.
import { colours } from '../../view';
import type { Happening } from './play';
import { isGlass, isWood } from './setup';

/** Each camera draws only some of these three.js layers. A wire frame is too fine for the picture of the level. */
export const layers = { level: 0, present: 1, rewound: 2, marks: 3, closeUp: 4, wireFrame: 5 };

/** Players show dimly through walls, so they are drawn after the level, and marks are drawn over all. */
export const drawOrder = { hidden: 1, present: 2, blast: 3, rewound: 4, path: 5, marks: 6 };

export const palette = {
  present: colours.orange,
  hidden: '#8a6a24',
  rewound: colours.sky,
  struck: '#ff4d6d',
  shooter: colours.white,
  path: colours.yellow,
  blast: colours.red,
};

export interface Mark {
  label: string;
  glyph: string;
  colour: string;
  pixels: number;
}

/** An exit is a ring that is larger than an entry's dot, so that both show on a thin plank. */
export const marks = {
  enter: { label: 'Entry', glyph: '●', colour: colours.green, pixels: 13 },
  exit: { label: 'Exit', glyph: '○', colour: colours.white, pixels: 22 },
  bounce: { label: 'Bounce', glyph: '◆', colour: colours.pink, pixels: 17 },
  wall: { label: 'Stop', glyph: '■', colour: colours.grey, pixels: 13 },
  hit: { label: 'Hit', glyph: '×', colour: colours.white, pixels: 15 },
} satisfies Partial<Record<Happening['kind'], Mark>>;

/** Muted, so that players and shots stand out against them. */
const stoneColours = ['#566275', '#8994a6', '#62788a', '#857d8c', '#6d8079', '#8c8577', '#5f6b8c'];

export function materialColour(name: string, index: number): string {
  if (isGlass(name)) return '#9fd8e6';
  return isWood(name) ? '#a0714a' : stoneColours[index % stoneColours.length];
}
