// The table of each method's totals.
import type { Scores } from '../../lab';
import { element } from '../../view';
import { methods, swatchOf, type Method } from './methods';

/** One method's figures. An undefined one has nothing to go on yet. */
interface Figures {
  hitRate?: number;
  hits: number;
  shots: number;
  trackingError?: number;
  drawnError?: number;
  judder?: number;
}

/** Less is better in each of these. */
const errorColumns = { trackingError: 'Tracking error', drawnError: 'Drawn error', judder: 'Judder' };
type ErrorColumn = keyof typeof errorColumns;
const errorKeys = Object.keys(errorColumns) as ErrorColumn[];

const explanation =
  'A turret above the action fires five shots a second, in a cone half as wide as the target. Tracking error is how far ' +
  "off a method is as it fires, and drawn error how far off its dot is. Judder is how much the dot's step changes " +
  "from one frame to the next, so less is smoother. All three are root mean squares, in the motion's own units. " +
  'Delayed is judged at the past moment that it shows, as by a server that rewinds. A respawn is not counted as error.';

/** To three figures, with rounding noise such as 1e-15 shown as 0. */
export function rounded(value: number): string {
  return String(Number(Number(value.toFixed(9)).toPrecision(3)));
}

/** While a match goes on, the shots that are in flight are left out. At its end they are misses, as in the program. */
function figuresOf({ strategy, drawing }: Method, scores: Scores, isFinal: boolean): Figures {
  const { hits, missed, shots: fired, trackingError } = scores.strategies[strategy];
  const { error, judder } = scores.drawings[drawing];
  const shots = isFinal ? fired : hits + missed;
  if (shots === 0) return { hits, shots };
  return { hitRate: (100 * hits) / shots, hits, shots, trackingError, drawnError: error, judder };
}

function cell(key: string, label: string): HTMLElement {
  const made = element('td', { className: key });
  made.dataset.label = label;
  return made;
}

/** Text that has not changed is left alone, so that it can be selected. */
function write(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

class Row {
  readonly element: HTMLElement;
  readonly button: HTMLButtonElement;
  private readonly rate = element('b');
  private readonly bar = element('span', { className: 'bar' });
  private readonly hits = cell('hits', 'Hits');
  private readonly errors = errorKeys.map((key) => cell(key, errorColumns[key]));

  constructor(
    readonly method: Method,
    choose: (method: Method) => void,
  ) {
    this.button = element('button', { title: 'Show its code', onclick: () => choose(method) }, method.name);
    this.bar.style.background = method.colour;
    const heading = element('th', { scope: 'row' }, swatchOf(method), this.button);
    const track = element('span', { className: 'track' }, this.bar);
    const rate = element('td', { className: 'rate' }, element('div', {}, this.rate, track));
    this.element = element('tr', {}, heading, rate, this.hits, ...this.errors);
  }

  /** The best figure in each column is marked. */
  show(own: Figures | undefined, all: Figures[]): void {
    const bestRate = Math.max(...all.map(({ hitRate = 0 }) => hitRate));
    write(this.rate, own?.hitRate === undefined ? '–' : `${own.hitRate.toFixed(1)}%`);
    this.rate.classList.toggle('best', bestRate > 0 && own?.hitRate === bestRate);
    this.bar.style.width = `${own?.hitRate ?? 0}%`;
    write(this.hits, own ? `${own.hits} of ${own.shots}` : '–');

    errorKeys.forEach((key, i) => {
      const value = own?.[key];
      const least = Math.min(...all.map((figures) => figures[key] ?? Infinity));
      write(this.errors[i], value === undefined ? '–' : rounded(value));
      this.errors[i].title = String(value ?? '');
      this.errors[i].classList.toggle('best', value !== undefined && rounded(value) === rounded(least));
    });
  }
}

export class Totals {
  readonly element = element('section', { id: 'totals', ariaLabel: 'Totals' });
  private readonly caption = element('caption');
  private readonly trueJudder = element('span', { id: 'true-judder' });
  private readonly command = element('code', { id: 'command' });
  private readonly commandNote: HTMLElement;
  private readonly rows: Row[];

  /** `choose` is called when a method's name is pressed. */
  constructor(choose: (method: Method) => void) {
    this.rows = methods.map((method) => new Row(method, choose));
    const headings = ['Method', 'Hit rate', 'Hits', ...Object.values(errorColumns)];
    const head = element('tr', {}, ...headings.map((heading) => element('th', { scope: 'col' }, heading)));
    const body = element('tbody', {}, ...this.rows.map((row) => row.element));
    const names = methods.map(({ strategy }) => strategy).join(', ');
    this.commandNote = element(
      'p',
      {},
      this.command,
      ` gives the same hits and tracking errors. It calls these rows ${names}.`,
    );
    this.element.append(
      element('table', {}, this.caption, element('thead', {}, head), body),
      element('p', {}, explanation, ' ', this.trueJudder),
      this.commandNote,
    );
  }

  markChosen(name: string): void {
    for (const { button, method } of this.rows) button.ariaPressed = String(method.name === name);
  }

  /** The command that gives the same totals. An empty one hides the note about it. */
  showCommand(command: string): void {
    this.command.textContent = command;
    this.commandNote.hidden = !command;
  }

  /** Takes the figures away, so that none is left from other settings. */
  clear(caption: string, { isBusy }: { isBusy: boolean }): void {
    this.element.ariaBusy = String(isBusy);
    write(this.caption, caption);
    write(this.trueJudder, '');
    for (const row of this.rows) row.show(undefined, []);
  }

  show(caption: string, scores: Scores, { isFinal }: { isFinal: boolean }): void {
    const all = methods.map((method) => figuresOf(method, scores, isFinal));
    this.element.ariaBusy = 'false';
    write(this.caption, caption);
    write(this.trueJudder, `The true motion's own judder is ${rounded(scores.drawings.truth.judder)}.`);
    this.rows.forEach((row, i) => row.show(all[i], all));
  }
}
