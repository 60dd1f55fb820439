// Describes a view's settings. The controls and the link are both made from this description.

interface Labelled {
  /** The heading that it is listed under. */
  group: string;
  label: string;
}

export interface Slider extends Labelled {
  /** Its value in a link that does not name it. Links outlive releases, so this never changes. */
  initial: number;
  min: number;
  max: number;
  /** How far the slider and the arrow keys move it. A typed value may lie between steps. */
  step: number;
  isWhole: boolean;
}

export interface Choice<T extends string = string> extends Labelled {
  initial: T;
  options: readonly T[];
}

export type Setting = Slider | Choice;
export type Schema = Record<string, Setting>;
export type Values<S extends Schema = Schema> = { [K in keyof S]: S[K]['initial'] };

/** Any number in a range. */
export function slider(group: string, label: string, initial: number, min: number, max: number, step: number): Slider {
  return { group, label, initial, min, max, step, isWhole: false };
}

/** A whole number in a range. */
export function count(group: string, label: string, initial: number, min: number, max: number): Slider {
  return { group, label, initial, min, max, step: 1, isWhole: true };
}

export function choice<const T extends string>(
  group: string,
  label: string,
  options: readonly T[],
  initial = options[0],
): Choice<T> {
  return { group, label, initial, options };
}

export function defaults<S extends Schema>(schema: S): Values<S> {
  const pairs = Object.entries(schema).map(([key, setting]) => [key, setting.initial]);
  return Object.fromEntries(pairs) as Values<S>;
}

/** The allowed value that is nearest to a number. */
export function nearestAllowed({ min, max, isWhole }: Slider, value: number): number {
  const clamped = Math.min(Math.max(value, min), max);
  return isWhole ? Math.round(clamped) : clamped;
}

/** What a setting allows, in words that can follow "must be". */
export function describeAllowed(setting: Setting): string {
  if ('options' in setting) return `one of ${setting.options.join(', ')}`;
  return `${setting.isWhole ? 'a whole number' : 'a number'} from ${setting.min} to ${setting.max}`;
}

/** Undefined unless the text is a value that the setting allows. */
export function parse(setting: Setting, text: string): number | string | undefined {
  if ('options' in setting) return setting.options.includes(text) ? text : undefined;
  if (text.trim() === '') return undefined;
  const value = Number(text);
  return nearestAllowed(setting, value) === value ? value : undefined;
}
