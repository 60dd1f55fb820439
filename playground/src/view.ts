import type { Deadeye } from 'deadeye';
import type { Code } from './code';
import type { Lab } from './lab';
import type { Schema, Values } from './settings';

/** Okabe and Ito's palette, which colour-blind users can tell apart. */
export const colours = {
  sky: '#56b4e9',
  orange: '#e69f00',
  green: '#20c997',
  yellow: '#f0e442',
  pink: '#cc79a7',
  red: '#e8702a',
  white: '#e8edf4',
  grey: '#a3b0c2',
  grid: '#2c3646',
  panel: '#19202b',
};

export const tick = 1 / 60;
export const degree = Math.PI / 180;

export interface Readout {
  label: string;
  /** Shown to four figures, and kept whole in the page for anyone who wants the digits. */
  value: number | string;
  unit?: string;
  colour?: string;
}

export interface Context<S extends Schema> {
  de: Deadeye;
  lab: Lab;
  stage: HTMLElement;
  values: Values<S>;
  /** Aborted when the view is left. */
  signal: AbortSignal;
  /** Tells the page that the view has changed `values` itself. */
  changed(): void;
  notify(text: string): void;
}

export interface Simulation {
  /** Takes in changed values. */
  apply(): void;
  step(): void;
  draw(): void;
  readouts(): Readout[];
}

export interface View<S extends Schema = Schema> {
  name: string;
  hint: string;
  schema: S;
  presets: Record<string, Partial<Values<S>>>;
  start(context: Context<S>): Simulation;
  code(values: Values<S>): Code;
}

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function distance(a: { x: number; y: number; z: number }, b: { x: number; y: number; z: number }): number {
  return Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
}
