import type { Code } from './code';
import { orShowFailure, showFailure } from './failure';
import { filePicker, type FileOpener } from './files';
import type { Lab } from './lab';
import { notify } from './notice';
import { defaults, type Schema, type Values } from './settings';
import { element, messageOf, type Context, type Simulation, type View } from './view';

/** What all views share. */
export interface Services extends Pick<Context<Schema>, 'de' | 'changed' | 'redraw'> {
  /** Or the reason why it did not load. */
  lab: Lab | Error;
}

/** A view, with all that it keeps while another is shown. */
export class Tab {
  readonly stage = element('div', { id: 'stage' });
  readonly values: Values;
  /** Undefined until the view starts, and if it cannot. */
  simulation?: Simulation;
  fileOpener?: FileOpener;
  hasStarted = false;
  /** Why the lab did not load, if it did not. */
  private labFailure?: Error;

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
  start({ lab, ...services }: Services): void {
    if (this.hasStarted) return;
    this.hasStarted = true;
    if (lab instanceof Error) this.labFailure = lab;
    const context: Context<Schema> = {
      ...services,
      // Only a view that uses the lab fails for want of it.
      get lab() {
        if (lab instanceof Error) throw lab;
        return lab;
      },
      stage: this.stage,
      values: this.values,
      notify,
      filePicker: (opener) => {
        this.fileOpener = opener;
        return filePicker(opener);
      },
    };
    this.simulation = orShowFailure(this.stage, () => this.view.start(context));
    this.apply();
  }

  /** Gives the view its changed values. If the library refuses them, the user is told why. */
  apply(): void {
    try {
      this.simulation?.apply();
    } catch (error) {
      if (error === this.labFailure) this.stop(error);
      else notify(`These settings cannot be shown: ${messageOf(error)}`);
    }
  }

  private stop(reason: unknown): void {
    this.simulation = undefined;
    showFailure(this.stage, reason);
  }
}
