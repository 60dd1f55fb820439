// The controls that belong to the open level, and so are not in the link: its axes, players and materials.
import { element, messageOf } from '../../view';
import type { Arena } from './arena';
import { scaleLimits, uprightRotations, type UpAxis } from './axes';
import { materialColour } from './look';
import { noCutaway } from './setup';

const cutawayLimits = { min: 0, max: noCutaway };
const resistanceLimits = { min: 0, max: 1e6 };

export interface PanelListener {
  /** The level has been turned or scaled, or its players have moved. */
  rearranged(): void;
  /** A resistance or the cutaway has changed. */
  changed(): void;
  notify(text: string): void;
}

interface NumberField {
  label: string;
  limits: { min: number; max: number };
  read(): number;
  /** Takes a number within the limits, when the user has finished with the field. */
  write(value: number): void;
}

export class LevelPanel {
  readonly element = element('div', { className: 'arena-level' });

  constructor(
    private readonly arena: Arena,
    private readonly listener: PanelListener,
  ) {}

  /** Call it when another level has been opened. Any other change leaves the controls in place, and so their focus. */
  rebuild(): void {
    const { level } = this.arena.setup;
    const materials = level.materialNames.map((name, i) => this.materialRow(name, i));
    const heading = element('legend', {}, 'Resistance of each material, for each metre');
    const list = element('fieldset', {}, heading, element('div', { className: 'arena-materials' }, ...materials));
    this.element.replaceChildren(...(this.arena.isBuiltIn ? [] : [this.arrangement()]), list);
  }

  private arrangement(): HTMLElement {
    const { arena, listener } = this;
    const showRearranged = () => {
      cutaway.value = String(arena.setup.cutaway);
      listener.rearranged();
    };
    const rearrange = (change: { up?: UpAxis; scale?: number }, phrase: string) => {
      try {
        arena.rearrange(change);
      } catch (error) {
        listener.notify(`The level stays as it was, because ${phrase} ${messageOf(error)}.`);
        return;
      }
      listener.notify('');
      showRearranged();
    };
    const up = element(
      'select',
      { id: 'up' },
      ...Object.keys(uprightRotations).map((axis) => element('option', {}, axis)),
    );
    up.value = arena.setup.up;
    up.addEventListener('change', () => {
      rearrange({ up: up.value as UpAxis }, `with ${up.value} up`);
      up.value = arena.setup.up;
    });
    const scale = this.numberInput({
      label: 'Metres in a unit',
      limits: scaleLimits,
      read: () => arena.setup.scale,
      write: (value) => rearrange({ scale: value }, `at ${value} m to a unit`),
    });
    scale.id = 'scale';
    const cutaway = this.numberInput({
      label: 'Cut away above (m)',
      limits: cutawayLimits,
      read: () => arena.setup.cutaway,
      write: (value) => {
        arena.setup.cutaway = value;
        listener.changed();
      },
    });
    const move = element('button', { id: 'move' }, 'Move the players');
    move.addEventListener('click', () => {
      arena.movePlayers();
      showRearranged();
    });
    const fields = [
      element('label', {}, 'Up', up),
      element('label', {}, 'Metres in a unit', scale),
      element('label', {}, 'Cut away above (m)', cutaway),
      move,
    ];
    const heading = element('legend', { className: 'file-name' }, arena.setup.level.fileName);
    return element('fieldset', {}, heading, element('div', { className: 'row' }, ...fields));
  }

  private materialRow(name: string, index: number): HTMLElement {
    const shownName = name || '(no name)';
    const input = this.numberInput({
      label: `Resistance of ${shownName}`,
      limits: resistanceLimits,
      read: () => this.arena.setup.resistances[index],
      write: (value) => {
        this.arena.setup.resistances[index] = value;
        this.listener.changed();
      },
    });
    const swatch = element('i');
    swatch.style.background = materialColour(name, index);
    return element('label', {}, swatch, element('span', {}, shownName), input);
  }

  /** It always ends up showing the value that is in use. */
  private numberInput({ label, limits: { min, max }, read, write }: NumberField): HTMLInputElement {
    const input = element('input', {
      type: 'number',
      ariaLabel: label,
      min: String(min),
      max: String(max),
      step: 'any',
    });
    input.value = String(read());
    input.addEventListener('change', () => {
      if (input.valueAsNumber >= min && input.valueAsNumber <= max) write(input.valueAsNumber);
      else this.listener.notify(`${label} must be a number from ${min} to ${max}, so it stays at ${read()}.`);
      input.value = String(read());
    });
    return input;
  }
}
