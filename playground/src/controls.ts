// The form of a view's settings. A field either shows the value in use, or has a note beneath it that gives that value.
import { describeAllowed, nearestAllowed, type Choice, type Schema, type Slider, type Values } from './settings';
import { onSlide } from './slider-input';
import { element } from './view';

/** One setting's place in the values. */
interface Binding<T> {
  get(): T;
  set(value: T): void;
}

interface Control {
  parts: HTMLElement[];
  /** Shows the present value. */
  refresh(): void;
}

const arrowSteps = new Map([
  ['ArrowUp', 1],
  ['ArrowDown', -1],
]);
/** More places than any step has, and few enough to hide that 0.1 + 0.2 is not 0.3. */
const decimalPlaces = 10;

function choiceControl(id: string, setting: Choice, value: Binding<string>): Control {
  const select = element('select', { id }, ...setting.options.map((option) => element('option', {}, option)));
  select.addEventListener('input', () => value.set(select.value));
  return {
    parts: [select],
    refresh() {
      select.value = value.get();
    },
  };
}

function numberControl(id: string, setting: Slider, value: Binding<number>): Control {
  const limits = { min: String(setting.min), max: String(setting.max) };
  const ariaLabel = `${setting.label}, slider`;
  const range = element('input', { type: 'range', ariaLabel, ...limits, step: String(setting.step) });
  const field = element('input', { type: 'number', id, ...limits, step: setting.isWhole ? '1' : 'any' });
  const note = element('small', { id: `${id}-note`, role: 'status' });
  field.setAttribute('aria-describedby', note.id);
  /** The value that the field's text stands for. */
  let inField: number | undefined;

  function showInField(): void {
    inField = value.get();
    field.value = String(inField);
  }

  // Half-typed text, such as the 3 of 30 where the least is 10, stays until the user has finished.
  field.addEventListener('input', () => {
    const typed = field.valueAsNumber;
    inField = Number.isNaN(typed) ? value.get() : nearestAllowed(setting, typed);
    note.textContent = inField === typed ? '' : `Using ${inField}. It must be ${describeAllowed(setting)}.`;
    value.set(inField);
  });
  field.addEventListener('change', showInField);
  field.addEventListener('blur', showInField);

  // The browser's own arrows step by 1 in a field that takes any number.
  field.addEventListener('keydown', (event) => {
    const steps = arrowSteps.get(event.key);
    if (steps === undefined) return;
    event.preventDefault();
    const stepped = value.get() + steps * setting.step;
    value.set(nearestAllowed(setting, Number(stepped.toFixed(decimalPlaces))));
    showInField();
  });
  onSlide(range, value.set);

  return {
    parts: [range, field, note],
    refresh() {
      range.value = String(value.get());
      if (inField === value.get()) return;
      note.textContent = '';
      showInField();
    },
  };
}

/** Fills the form with a control for each setting. Gives a function that shows the values in them again. */
export function buildControls(form: HTMLElement, schema: Schema, values: Values, changed: () => void): () => void {
  const bind = <T extends number | string>(key: string): Binding<T> => ({
    get: () => values[key] as T,
    set(value) {
      if (value === values[key]) return;
      values[key] = value;
      changed();
    },
  });
  const groups = new Map<string, HTMLElement>();
  const controls: Control[] = [];
  for (const [key, setting] of Object.entries(schema)) {
    const control =
      'options' in setting ? choiceControl(key, setting, bind(key)) : numberControl(key, setting, bind(key));
    const label = element('label', { htmlFor: key }, setting.label);
    const group = groups.get(setting.group) ?? element('fieldset', {}, element('legend', {}, setting.group));
    group.append(element('div', { className: 'control' }, label, ...control.parts));
    groups.set(setting.group, group);
    controls.push(control);
  }
  form.replaceChildren(...groups.values());
  return () => controls.forEach((control) => control.refresh());
}
