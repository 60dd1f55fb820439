// Keeps a view's settings in the query of a URL.
import { quote } from './quote';
import { defaults, describeAllowed, parse, type Schema, type Values } from './settings';
import type { View } from './view';

/** A view's name in a link. */
export function slugOf(view: View): string {
  return view.name.toLowerCase();
}

/** Reads each setting on its own. Other parameters are ignored, because mail and chat programs add theirs. */
export function fromQuery(schema: Schema, query: URLSearchParams): { values: Values; complaints: string[] } {
  const values = defaults(schema);
  const complaints: string[] = [];
  for (const [key, setting] of Object.entries(schema)) {
    const text = query.get(key);
    if (text === null) continue;
    const value = parse(setting, text);
    if (value !== undefined) {
      values[key] = value;
      continue;
    }
    const allowed = describeAllowed(setting);
    complaints.push(`The link's ${key} must be ${allowed}, not ${quote(text)}, so it is ${setting.initial}.`);
  }
  return { values, complaints };
}

export function toQuery(view: View, values: Values): URLSearchParams {
  const query = new URLSearchParams({ view: slugOf(view) });
  for (const [key, setting] of Object.entries(view.schema)) {
    if (values[key] !== setting.initial) query.set(key, String(values[key]));
  }
  return query;
}
