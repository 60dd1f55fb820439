import type { Code } from './code';
import { filePicker, type FileOpener } from './files';
import { notify } from './notice';
import { defaults, type Schema, type Values } from './settings';
import { element, messageOf, type Context, type Simulation, type View } from './view';

/** What all views share. */
export type Services = Pick<Context<Schema>, 'de' | 'lab' | 'changed' | 'redraw'>;

/** A view, with all that it keeps while another is shown. */
export class Tab {
  readonly stage = element('div', { id: 'stage' });
  readonly values: Values;
  /** Undefined until the view starts, and if it cannot. */
  simulation?: Simulation;
  fileOpener?: FileOpener;
  hasStarted = false;

  constructor(readonly view: View) {
    this.values = this.presetValues(Object.keys(view.presets)[0]);
  }

  presetValues(name: string): Values {
    return { ...defaults(this.view.schema), ...this.view.presets[name] } as Values;
  }

  isAtPreset(name: string): boolean {
    return Object.entries(this.presetValues(name)).every(([key, value]) => this.values[key] === value);
  }

  code(): Code {
    return this.simulation?.code?.() ?? this.view.code(this.values);
  }

  /** Starts the view, the first time that it is called. */
  start(services: Services): void {
    if (this.hasStarted) return;
    this.hasStarted = true;
    try {
      this.simulation = this.view.start({
        ...services,
        stage: this.stage,
        values: this.values,
        signal: new AbortController().signal,
        notify,
        filePicker: (opener) => {
          this.fileOpener = opener;
          return filePicker(opener);
        },
      });
      this.simulation.apply();
    } catch (error) {
      this.simulation = undefined;
      this.stage.replaceChildren(element('p', { className: 'failure', role: 'alert' }, messageOf(error)));
    }
  }
}
