import { element } from './view';

interface Slider {
  group: string;
  label: string;
  initial: number;
  min: number;
  max: number;
  step: number;
}
interface Choice<T extends string = string> {
  group: string;
  label: string;
  initial: T;
  options: readonly T[];
}
export type Schema = Record<string, Slider | Choice>;
export type Values<S extends Schema> = { [K in keyof S]: S[K]['initial'] };

export const slider = (
  group: string,
  label: string,
  initial: number,
  min: number,
  max: number,
  step: number,
): Slider => ({ group, label, initial, min, max, step });
export const choice = <const T extends string>(
  group: string,
  label: string,
  options: readonly T[],
  initial = options[0],
): Choice<T> => ({ group, label, initial, options });

export function defaults<S extends Schema>(schema: S): Values<S> {
  return Object.fromEntries(Object.entries(schema).map(([key, setting]) => [key, setting.initial])) as Values<S>;
}

/** Undefined unless the text is a value that the setting allows. */
function parse(setting: Slider | Choice, text: string): number | string | undefined {
  if ('options' in setting) return setting.options.includes(text) ? text : undefined;
  const value = text.trim() === '' ? NaN : Number(text);
  return value >= setting.min && value <= setting.max && (setting.step < 1 || Number.isInteger(value))
    ? value
    : undefined;
}

/** The values in a URL's query, or the first pair in it that is wrong. */
export function fromQuery(schema: Schema, query: URLSearchParams): Values<Schema> | string {
  const values = defaults(schema);
  for (const [key, text] of query) {
    if (key === 'view') continue;
    const value = Object.hasOwn(schema, key) ? parse(schema[key], text) : undefined;
    if (value === undefined) return `${key}=${text}`;
    values[key] = value;
  }
  return values;
}

export function toQuery(view: string, schema: Schema, values: Values<Schema>): URLSearchParams {
  const changed = Object.keys(schema).filter((key) => values[key] !== schema[key].initial);
  return new URLSearchParams([['view', view], ...changed.map((key) => [key, String(values[key])])]);
}

/** Fills the form with a control for each setting. Returns a function that shows the values in them again. */
export function buildControls(
  form: HTMLElement,
  schema: Schema,
  values: Values<Schema>,
  changed: () => void,
): () => void {
  const groups = new Map<string, HTMLElement>();
  const fields: [string, HTMLInputElement | HTMLSelectElement][] = [];
  for (const [key, setting] of Object.entries(schema)) {
    const limits = 'options' in setting ? undefined : { min: String(setting.min), max: String(setting.max) };
    const inputs =
      'options' in setting
        ? [element('select', { id: key }, ...setting.options.map((option) => element('option', {}, option)))]
        : [
            element('input', {
              type: 'range',
              ariaLabel: `${setting.label}, slider`,
              ...limits,
              step: String(setting.step),
            }),
            element('input', { type: 'number', id: key, ...limits, step: setting.step < 1 ? 'any' : '1' }),
          ];
    for (const input of inputs) {
      fields.push([key, input]);
      input.addEventListener('input', () => {
        const value = parse(setting, input.value);
        if (value === undefined) return;
        values[key] = value;
        changed();
      });
    }
    if (!groups.has(setting.group))
      groups.set(setting.group, element('fieldset', {}, element('legend', {}, setting.group)));
    groups
      .get(setting.group)
      ?.append(element('div', { className: 'control' }, element('label', { htmlFor: key }, setting.label), ...inputs));
  }
  form.replaceChildren(...groups.values());
  // A field that already reads as its value is left alone, so that typing "1." is not undone.
  return () =>
    fields.forEach(
      ([key, input]) => parse(schema[key], input.value) === values[key] || (input.value = String(values[key])),
    );
}
