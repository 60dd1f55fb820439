import { loadDeadeye } from 'deadeye/slim';
import wasmUrl from 'deadeye/deadeye.wasm?url';
import { languages } from './code';
import { Lab } from './lab';
import { buildControls, defaults, fromQuery, toQuery, type Schema, type Values } from './settings';
import { element, tick, type Readout, type Simulation, type View } from './view';
import { aimView } from './views/aim';
import { networkView } from './views/network';
import { spreadView } from './views/spread';
import { swarmView } from './views/swarm';

const views = [aimView, spreadView, networkView, swarmView] as unknown as View[];
const byId = (id: string) => document.getElementById(id) as HTMLElement;
const [de, lab] = await Promise.all([loadDeadeye(wasmUrl), Lab.load()]);

let simulation: Simulation | undefined;
let leaving = new AbortController();
let language: (typeof languages)[number] = 'C++';
let showCode = () => {};
let isPaused = matchMedia('(prefers-reduced-motion: reduce)').matches;

function notify(text: string): void {
  Object.assign(byId('notice'), { textContent: text, hidden: !text });
}

/** A row of buttons, of which the one named `chosen` is pressed. */
function buttons<T extends string>(id: string, names: readonly T[], chosen: string, choose: (name: T) => void): void {
  const made = names.map((name) => element('button', { ariaPressed: String(name === chosen) }, name));
  made.forEach((button, i) =>
    button.addEventListener('click', () => {
      for (const other of made) other.ariaPressed = String(other === button);
      choose(names[i]);
    }),
  );
  byId(id).replaceChildren(...made);
}

function showReadouts(readouts: Readout[]): void {
  const cards = readouts.map(({ label, value, unit = '', colour = '' }) => {
    const shown =
      typeof value === 'string'
        ? value
        : `${Number.isInteger(value) ? value.toLocaleString('en') : Number(Number(value.toFixed(4)).toPrecision(4))} ${unit}`;
    const card = element('div', {}, element('dt', {}, label), element('dd', { title: String(value) }, shown));
    if (colour) card.style.setProperty('--mark', colour);
    return card;
  });
  byId('readouts').replaceChildren(...cards);
}

function render(): void {
  simulation?.draw();
  showReadouts(simulation?.readouts() ?? []);
}

function open(view: View, values: Values<Schema>): void {
  leaving.abort();
  leaving = new AbortController();
  simulation = undefined;
  byId('stage').replaceChildren();
  byId('hint').textContent = view.hint;
  showCode = () => (byId('code').textContent = view.code(values)[language]);

  let saving = 0;
  leaving.signal.addEventListener('abort', () => clearTimeout(saving));
  const changed = (preset = '') => {
    showValues();
    showCode();
    for (const button of byId('presets').children) button.ariaPressed = String(button.textContent === preset);
    // Browsers limit how often the URL may change.
    clearTimeout(saving);
    saving = setTimeout(
      () => history.replaceState(null, '', `?${toQuery(view.name.toLowerCase(), view.schema, values)}`),
      150,
    );
    simulation?.apply();
    render();
  };
  const showValues = buildControls(byId('controls'), view.schema, values, () => changed());
  buttons('presets', Object.keys(view.presets), '', (name) => {
    Object.assign(values, defaults(view.schema), view.presets[name]);
    changed(name);
  });
  try {
    simulation = view.start({ de, lab, stage: byId('stage'), values, signal: leaving.signal, changed, notify });
  } catch (error) {
    notify(`This view could not start: ${String(error)}`);
  }
  changed();
}

function setPaused(paused: boolean): void {
  isPaused = paused;
  byId('pause').ariaPressed = String(paused);
}

function openFromUrl(): void {
  const query = new URLSearchParams(location.search);
  const named = views.find((view) => view.name.toLowerCase() === (query.get('view') ?? 'aim'));
  const view = named ?? views[0];
  const values = named ? fromQuery(view.schema, query) : `view=${query.get('view')}`;
  if (typeof values === 'string')
    notify(`The link's setting "${values.slice(0, 60)}" is not valid, so these are the defaults.`);
  buttons(
    'views',
    views.map(({ name }) => name),
    view.name,
    (name) => {
      const chosen = views.find((other) => other.name === name) as View;
      notify('');
      open(chosen, defaults(chosen.schema));
    },
  );
  open(view, typeof values === 'string' ? defaults(view.schema) : values);
}

let simulated = performance.now();
function frame(now: number): void {
  // A slow machine runs slowly, and does not fall ever further behind.
  simulated = Math.max(simulated, now - 50);
  for (; simulated < now; simulated += 1000 * tick) if (!isPaused) simulation?.step();
  if (isPaused) simulation?.draw();
  else render();
  requestAnimationFrame(frame);
}

buttons('languages', languages, language, (name) => {
  language = name;
  showCode();
});
byId('controls').addEventListener('submit', (event) => event.preventDefault());
byId('pause').addEventListener('click', () => setPaused(!isPaused));
byId('step').addEventListener('click', () => {
  setPaused(true);
  simulation?.step();
  showReadouts(simulation?.readouts() ?? []);
});
byId('copy').addEventListener('click', () => {
  getSelection()?.selectAllChildren(byId('code'));
  navigator.clipboard
    ?.writeText(byId('code').textContent ?? '')
    .catch(() => notify('The browser would not copy, but the code is selected.'));
});
setPaused(isPaused);
openFromUrl();
requestAnimationFrame(frame);
