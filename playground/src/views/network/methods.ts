import type { Model } from 'deadeye';
import type { Drawing, Strategy } from '../../lab';
import { colours } from '../../view';

/** A way to draw a remote entity, with the way of aiming that goes with it. */
export interface Method {
  name: string;
  colour: string;
  dashes: number[];
  drawing: Drawing;
  /** Its row in `deadeye replay`. */
  strategy: Strategy;
  model: Model;
  isBlended: boolean;
}

export const methods: Method[] = [
  {
    name: 'Last known',
    colour: colours.grey,
    dashes: [2, 3],
    drawing: 'lastKnown',
    strategy: 'direct',
    model: 'hold',
    isBlended: false,
  },
  {
    name: 'Delayed',
    colour: colours.pink,
    dashes: [10, 3, 2, 3],
    drawing: 'delayed',
    strategy: 'rewound',
    model: 'linear',
    isBlended: false,
  },
  {
    name: 'Dead reckoning',
    colour: colours.red,
    dashes: [3, 2],
    drawing: 'deadReckoned',
    strategy: 'lead',
    model: 'linear',
    isBlended: false,
  },
  {
    name: 'Linear, blended',
    colour: colours.yellow,
    dashes: [7, 4],
    drawing: 'linear',
    strategy: 'lead',
    model: 'linear',
    isBlended: true,
  },
  {
    name: 'Quadratic, blended',
    colour: colours.green,
    dashes: [14, 4],
    drawing: 'quadratic',
    strategy: 'lead_quadratic',
    model: 'quadratic',
    isBlended: true,
  },
  {
    name: 'Learned',
    colour: colours.sky,
    dashes: [],
    drawing: 'learned',
    strategy: 'likeliest',
    model: 'learned',
    isBlended: true,
  },
];

export function methodNamed(name: string): Method {
  return methods.find((method) => method.name === name) as Method;
}

/** A short stretch of a method's line, for a legend. */
export function swatchOf({ colour, dashes }: Method): SVGElement {
  const svg = document.createElementNS('http://www.w3.org/2000/svg', 'svg');
  const line = document.createElementNS('http://www.w3.org/2000/svg', 'path');
  svg.classList.add('swatch');
  svg.ariaHidden = 'true';
  line.setAttribute('d', 'M0 5h30');
  line.style.stroke = colour;
  line.style.strokeDasharray = dashes.join(' ');
  svg.append(line);
  return svg;
}
