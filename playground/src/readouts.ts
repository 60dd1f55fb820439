import { byId, element, type Readout } from './view';

const figures = 4;

function format({ value, unit = '' }: Readout): string {
  if (typeof value === 'string') return value;
  if (Number.isInteger(value)) return `${value.toLocaleString('en')} ${unit}`;
  // Rounding to places first shows a solver's last error, such as 3e-12, as 0.
  const rounded = Number(value.toFixed(figures));
  return `${Number(rounded.toPrecision(figures))} ${unit}`;
}

function card(readout: Readout): HTMLElement {
  const label = element('dt', {}, readout.label);
  const value = element('dd', { title: String(readout.value) }, format(readout));
  const made = element('div', {}, label, value);
  if (readout.colour) made.style.setProperty('--mark', readout.colour);
  return made;
}

let lastShown = '';

/** Cards that have not changed are left alone, so that their text can be selected and their digits hovered over. */
export function showReadouts(readouts: Readout[]): void {
  const summary = JSON.stringify(readouts);
  if (summary === lastShown) return;
  lastShown = summary;
  byId('readouts').replaceChildren(...readouts.map(card));
}
