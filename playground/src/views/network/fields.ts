// The fields that belong to a recording. Its units are its own, so no slider could suit them.
import { readerOptionNames, type ReaderOptions } from '../../lab';
import { element } from '../../view';

interface Quantity {
  id: string;
  label: string;
  min: number;
  max: number;
}

/** A number that has a fallback until the user gives one. A note beside it always says which is in use. */
export class GuessField {
  readonly element: HTMLElement;
  /** Undefined while the fallback is in use. */
  given?: number;
  private readonly input: HTMLInputElement;
  private readonly note = element('small');
  private fallback = { text: '', note: '' };

  constructor(
    private readonly quantity: Quantity,
    changed: () => void,
  ) {
    this.input = element('input', { type: 'number', id: quantity.id, step: 'any' });
    this.element = element('label', { className: 'field' }, quantity.label, this.input, this.note);
    this.input.addEventListener('input', () => {
      this.read();
      changed();
    });
    this.input.addEventListener('blur', () => {
      if (this.input.value === '') this.showFallback();
    });
  }

  /** Forgets what was given. The note says where the fallback came from. */
  reset(fallback: number, note: string): void {
    this.fallback = { text: String(Number(fallback.toPrecision(4))), note };
    this.showFallback();
  }

  private showFallback(): void {
    this.given = undefined;
    this.input.value = this.fallback.text;
    this.note.textContent = this.fallback.note;
  }

  private read(): void {
    const { min, max } = this.quantity;
    const typed = this.input.valueAsNumber;
    const isAllowed = typed >= min && typed <= max;
    this.given = isAllowed ? typed : undefined;
    const range = `${min.toExponential()} to ${max.toExponential()}`;
    this.note.textContent = isAllowed ? '' : `must be from ${range}, so ${this.fallback.text} is used`;
  }
}

const examples: Required<ReaderOptions> = {
  '--columns': 't=Clock,x=PX,y=PY',
  '--header': 't,x,y,z',
  '--time-unit': 's, ms, us or ns',
  '--frame-rate': '60',
};

/** A field for each of the reader's options. */
export class ReaderFields {
  readonly element = element('form', { id: 'reader', className: 'row', ariaLabel: 'How to read it', hidden: true });
  private readonly inputs = readerOptionNames.map((name) =>
    element('input', { name, placeholder: examples[name], autocapitalize: 'off', spellcheck: false }),
  );

  constructor(readAgain: (options: ReaderOptions) => void) {
    const fields = this.inputs.map((input) => element('label', { className: 'field' }, input.name, input));
    this.element.append(...fields, element('button', {}, 'Read it again'));
    this.element.addEventListener('submit', (event) => {
      event.preventDefault();
      readAgain(Object.fromEntries(this.inputs.map(({ name, value }) => [name, value.trim()])));
    });
  }

  /** For another file. */
  reset(): void {
    this.element.reset();
    this.element.hidden = true;
  }

  /** Shows the fields, since any file may be misread. Gives the message, with where to answer it if it names one. */
  offerFor(message: string): string {
    this.element.hidden = false;
    if (!readerOptionNames.some((name) => message.includes(name))) return message;
    this.element.scrollIntoView({ block: 'center' });
    return `${message.trimEnd()}\nThese options have fields above the pictures. Fill one in, and press "Read it again".`;
  }
}
