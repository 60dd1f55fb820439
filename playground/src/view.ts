import type { Deadeye } from 'deadeye';
import type { Code } from './code';
import type { FileOpener } from './files';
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

/** What the page gives a view when it starts. */
export interface Context<S extends Schema> {
  de: Deadeye;
  lab: Lab;
  /** The view's own element. It is out of the document while another view is shown. */
  stage: HTMLElement;
  values: Values<S>;
  /** Tells the page that the view has changed `values`, or something else that its code depends on. */
  changed(): void;
  /** Asks for one more frame. The page otherwise draws only after a step, a call of `changed` or a change of size. */
  redraw(): void;
  /** Shows a message that stays on screen until it is dismissed. An empty one clears it. */
  notify(text: string): void;
  /** Makes a button that opens files, for the view to place. Files dropped on the page go the same way. */
  filePicker(reader: FileOpener): HTMLElement;
}

/** A running view. It lasts as long as the page, and is neither stepped nor drawn while another view is shown. */
export interface Simulation {
  /** Takes in changed values. It is also called once, before the first step. */
  apply(): void;
  /** Moves on by one tick. */
  step(): void;
  draw(): void;
  readouts(): Readout[];
  /** Replaces the view's code, where that depends on more than the settings. */
  code?(): Code;
}

export interface View<S extends Schema = Schema> {
  name: string;
  hint: string;
  schema: S;
  /** Each gives the values that differ from the schema's. The view opens with the first, unless a link names it. */
  presets: Record<string, Partial<Values<S>>>;
  /** Called once, when the view is first shown. The message of an error that it throws takes the view's place. */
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

/** An element of index.html. */
export function byId(id: string): HTMLElement {
  return document.getElementById(id) as HTMLElement;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function distance(a: { x: number; y: number; z: number }, b: { x: number; y: number; z: number }): number {
  return Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
}
