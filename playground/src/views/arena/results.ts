// The legend, the readouts, and the table of what the last shot met.
import { element, type Readout } from '../../view';
import { marks, palette } from './look';
import { percent } from './picture';
import type { Happening, Outcome } from './play';
import { bodyParts } from './rig';
import type { Shot } from './weapons';

export function legend(): HTMLElement {
  const keys = [
    { label: 'Present hit boxes', glyph: '▮', colour: palette.present },
    { label: 'Rewound hit boxes', glyph: '▯', colour: palette.rewound },
    { label: 'Part that was hit', glyph: '▮', colour: palette.struck },
    ...Object.values(marks),
    { label: "Blast's reach", glyph: '◗', colour: palette.blast },
  ];
  const items = keys.map(({ label, glyph, colour }) => {
    const sample = element('span', { ariaHidden: 'true' }, glyph);
    sample.style.color = colour;
    return element('li', {}, sample, label);
  });
  return element('ul', { className: 'arena-legend', ariaLabel: 'Legend' }, ...items);
}

export function whoWasHit({ happenings }: Outcome): string {
  const victim = happenings.find(({ kind }) => kind === 'hit')?.victim;
  return victim ? `Player ${victim.player}, ${bodyParts[victim.part].name}` : 'Nobody';
}

export function readoutsOf(shot: Shot, outcome: Outcome): Readout[] {
  const { happenings, isBanked } = outcome;
  const ofKind = (wanted: Happening['kind']) => happenings.filter(({ kind }) => kind === wanted);
  const readouts: Readout[] = [{ label: 'Hit', value: whoWasHit(outcome), colour: palette.struck }];
  if (shot.weapon === 'rifle') {
    readouts.push({ label: 'Walls gone through', value: ofKind('exit').length, colour: marks.enter.colour });
  }
  if (shot.weapon === 'grenade') {
    const value = isBanked ? ofKind('bounce').length : 'No way found';
    readouts.push({ label: 'Bounces to the target', value, colour: marks.bounce.colour });
  }
  if (shot.blastRadius) readouts.push({ label: 'In the blast', value: ofKind('splash').length, colour: palette.blast });
  readouts.push({
    label: 'Server rewound by',
    value: Math.round(1000 * shot.latency),
    unit: 'ms',
    colour: palette.rewound,
  });
  return readouts;
}

/** A number keeps all its digits in its title. */
function numberCell(value: number | undefined, shown = value?.toFixed(2)): HTMLElement {
  if (value === undefined) return element('td');
  return element('td', { className: 'number', title: String(value) }, shown?.replace(/^-(0\.0+)$/, '$1') ?? '');
}

function row({ kind, point, victim, material, blast }: Happening, materialNames: string[]): HTMLElement {
  const texts = [
    kind,
    victim ? String(victim.player) : '',
    victim ? bodyParts[victim.part].name : '',
    material === undefined ? '' : materialNames[material],
  ];
  return element(
    'tr',
    {},
    ...texts.map((text) => element('td', {}, text)),
    ...[point.x, point.y, point.z, blast?.distance].map((metres) => numberCell(metres)),
    numberCell(blast?.cover, blast && percent(blast.cover)),
  );
}

export class EventTable {
  private readonly body = element('tbody');
  readonly element: HTMLElement;

  constructor() {
    const names = ['Event', 'Player', 'Part', 'Material'].map((name) => element('th', {}, name));
    const numbers = ['x', 'y', 'z', 'Distance', 'Cover'].map((name) => element('th', { className: 'number' }, name));
    const head = element('thead', {}, element('tr', {}, ...names, ...numbers));
    const caption = element('caption', {}, "The last shot, in metres from the shooter's feet");
    const table = element('table', { id: 'events' }, caption, head, this.body);
    this.element = element('div', { className: 'arena-events', tabIndex: 0 }, table);
  }

  show({ happenings }: Outcome, materialNames: string[]): void {
    const hasVictims = happenings.some(({ blast }) => blast !== undefined);
    this.element.classList.toggle('with-splash', hasVictims);
    this.body.replaceChildren(...happenings.map((happening) => row(happening, materialNames)));
  }
}
