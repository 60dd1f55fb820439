// The Network view. A lab plays one target for the pictures. Workers read a recording, and play all of it for its totals.
import {
  blends,
  type Lab,
  type MatchOptions,
  type ReaderOptions,
  type Recording,
  type RecordingFile,
  type Shots,
} from '../lab';
import type { Code } from '../code';
import { download } from '../download';
import { Newest } from '../errand';
import { announceIfSlow, report } from '../files';
import { choice, slider, type Values } from '../settings';
import { element, messageOf, type Context, type Readout, type Simulation, type View } from '../view';
import { networkCode } from './network/code';
import { GuessField, ReaderFields } from './network/fields';
import { methodNamed, methods } from './network/methods';
import { Pictures } from './network/pictures';
import { patrolRadius, Pilot, runningSpeed, steerFrom } from './network/pilot';
import { copyOf, readRecording, type OpenedRecording } from './network/reading';
import { replayCommand, Scorer } from './network/scorer';
import { Totals } from './network/totals';
import './network/network.css';

const methodNames = methods.map(({ name }) => name);
const schema = {
  latency: slider('Link', 'Delay (ms)', 100, 0, 500, 1),
  jitter: slider('Link', 'Jitter (ms)', 20, 0, 100, 1),
  loss: slider('Link', 'Loss (%)', 5, 0, 60, 1),
  sendRate: slider('Link', 'Send rate (Hz)', 20, 2, 60, 1),
  blendTime: slider('Tracker', 'Blend time (s)', 0.21, 0.02, 1, 0.01),
  blend: choice('Tracker', 'Blend', blends),
  flightTime: slider('Shots at the built-in target', 'Flight time (s)', 0.25, 0, 1, 0.01),
  method: choice('Code', 'Method', methodNames, 'Learned'),
};
type Settings = Values<typeof schema>;

/** Metres. */
const builtInRadius = 0.6;
const builtInTurret = { x: 0, y: 0, z: 8 };
/** Seconds. It stands for a flight time of 0, since the lab's shots have a speed. */
const shortestFlight = 1e-4;
/** Bytes. The page and its worker each hold the whole recording. */
const largestFile = 200e6;
/** The lab guesses a radius as what an entity usually covers in this many seconds. */
const secondsPerRadius = 0.1;

// The limits are those of `deadeye replay`.
const radiusQuantity = { id: 'radius', label: 'Target radius', min: 1e-12, max: 1e12 };
const speedQuantity = { id: 'speed', label: 'Muzzle speed', min: 1e-9, max: 1e14 };

function builtInShots({ flightTime }: Settings): Shots {
  const distance = Math.hypot(patrolRadius, builtInTurret.z);
  const speed = distance / Math.max(flightTime, shortestFlight);
  return { turret: builtInTurret, distance, speed, radius: builtInRadius };
}

function matchOptions({ sendRate, latency, jitter, loss, blend, blendTime }: Settings, shots: Shots): MatchOptions {
  const link = { sendRate, latency: latency / 1000, jitter: jitter / 1000, loss: loss / 100 };
  return { link, blend, blendTime, shots };
}

/** Motion that is mostly in x and z is a side view, or has y up. */
function upwardsAxis({ extent }: Recording): 'y' | 'z' {
  return extent.z > 2 * extent.y ? 'z' : 'y';
}

class Network implements Simulation {
  private readonly builtInLab: Lab;
  private readonly reading = new Newest();
  private readonly pilot = new Pilot();
  private readonly totals = new Totals(({ name }) => this.chooseMethod(name));
  private readonly scorer = new Scorer(this.totals);
  private readonly radius = new GuessField(radiusQuantity, () => this.context.changed());
  private readonly speed = new GuessField(speedQuantity, () => this.context.changed());
  private readonly reader = new ReaderFields((options) => this.readAgain(options));
  private readonly entities = element('select', { id: 'entity', onchange: () => this.watchEntity() });
  private readonly recordingControls: HTMLElement[];
  private readonly pictures: Pictures;
  /** The last file that was offered, whether or not it could be read. */
  private offered?: RecordingFile;
  /** Undefined while the built-in target plays. */
  private opened?: OpenedRecording;
  /** What the present match was started with. */
  private optionsInUse = '';
  private hasFailed = false;

  constructor(private readonly context: Context<typeof schema>) {
    this.builtInLab = context.lab;
    const picker = context.filePicker({
      id: 'recording',
      label: 'Open a recording',
      open: ([file]) => this.open(file),
    });
    const close = element('button', { onclick: () => this.close() }, 'Close it');
    const entity = element('label', { className: 'field' }, 'Watch entity', this.entities);
    const savePackets = () => download('packets.csv', this.lab.packets());
    const save = element('button', { onclick: savePackets, title: 'For deadeye track' }, 'Save packets');
    this.recordingControls = [close, this.speed.element, entity];
    context.stage.append(
      element('div', { className: 'row' }, picker, close, save),
      this.reader.element,
      element('div', { id: 'quantities', className: 'row' }, this.radius.element, this.speed.element, entity),
    );
    this.pictures = new Pictures(context.stage, this.totals.element);
    for (const { canvas } of this.pictures.panels) steerFrom(canvas, this.pilot);
    this.showSource();
  }

  /** Totals are of one set of options, so any change to those starts again. */
  apply(): void {
    this.totals.markChosen(this.context.values.method);
    const options = this.options();
    if (this.opened) {
      const given = { radius: this.radius.given, speed: this.speed.given };
      this.totals.showCommand(replayCommand({ file: this.opened.file, options }, given));
    }
    if (JSON.stringify(options) === this.optionsInUse) return;
    this.optionsInUse = JSON.stringify(options);
    if (this.opened) this.scorer.start({ file: this.opened.file, options });
    this.restart();
  }

  step(): void {
    if (!this.hasFailed && this.lab.progress() >= 1) this.restart();
    if (this.hasFailed) return;
    if (!this.opened) {
      this.pilot.step();
      this.lab.steer(this.pilot.position);
    }
    this.attempt(() => this.lab.playTick());
    this.pictures.observe(this.lab, this.lab.scores());
  }

  draw(): void {
    this.pictures.draw();
    if (this.opened) return;
    const caption = 'Totals for the built-in target, since the settings last changed';
    this.totals.show(caption, this.lab.scores(), { isFinal: false });
  }

  readouts(): Readout[] {
    return this.pictures.readouts();
  }

  code(): Code {
    const pace = this.opened ? this.opened.recording.guesses.radius / secondsPerRadius : runningSpeed;
    return networkCode(methodNamed(this.context.values.method), this.options(), pace);
  }

  private get lab(): Lab {
    return this.opened?.lab ?? this.builtInLab;
  }

  private options(): MatchOptions {
    const { values } = this.context;
    const usual = this.opened?.recording.guesses ?? builtInShots(values);
    const radius = this.radius.given ?? usual.radius;
    const speed = this.speed.given ?? usual.speed;
    return matchOptions(values, { ...usual, radius, speed });
  }

  private restart(): void {
    const options = this.options();
    this.hasFailed = false;
    this.pictures.reset(options.shots.radius, this.opened ? upwardsAxis(this.opened.recording) : 'y');
    if (this.opened) this.attempt(() => this.lab.startEntity(options, this.entities.selectedIndex));
    else this.attempt(() => this.lab.startSteered(options, this.pilot.position));
  }

  /** A match that the lab refuses stops until something changes. */
  private attempt(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.hasFailed = true;
      this.context.notify(messageOf(error));
    }
  }

  private watchEntity(): void {
    this.restart();
    this.context.redraw();
  }

  private chooseMethod(name: string): void {
    this.context.values.method = name;
    this.context.changed();
  }

  private async open(file: File): Promise<string> {
    if (file.size > largestFile) return `${file.name} is over ${largestFile / 1e6} MB; use deadeye replay for it.`;
    const signal = this.reading.begin();
    announceIfSlow(file.name, file.size);
    this.reader.reset();
    const bytes = await copyOf(file);
    signal.throwIfAborted();
    return this.read({ name: file.name, bytes, options: {} }, signal);
  }

  private readAgain(options: ReaderOptions): void {
    if (!this.offered) return;
    announceIfSlow(this.offered.name, this.offered.bytes.size);
    void report(this.read({ ...this.offered, options }, this.reading.begin()));
  }

  /** Gives a message for the user. What was playing goes on meanwhile, and also afterwards if the file is refused. */
  private async read(file: RecordingFile, signal: AbortSignal): Promise<string> {
    this.offered = file;
    try {
      this.opened = await readRecording(file, signal);
    } catch (error) {
      signal.throwIfAborted();
      return this.reader.offerFor(messageOf(error));
    }
    this.showSource();
    this.context.changed();
    const { ids, duration, warnings } = this.opened.recording;
    const entities = `${ids.length} ${ids.length === 1 ? 'entity' : 'entities'}`;
    return this.reader.offerFor(`Playing ${file.name}: ${entities} over ${duration.toFixed(1)} s.\n${warnings}`);
  }

  private close(): void {
    this.reading.cancel();
    this.opened = undefined;
    this.offered = undefined;
    this.reader.reset();
    this.showSource();
    this.context.notify('');
    this.context.changed();
  }

  /** Fits the controls to a new recording, or to the built-in target. */
  private showSource(): void {
    const recording = this.opened?.recording;
    for (const control of this.recordingControls) control.hidden = !recording;
    this.entities.replaceChildren(...(recording?.ids ?? []).map((id) => element('option', {}, id)));
    const { radius, speed } = recording?.guesses ?? builtInShots(this.context.values);
    this.radius.reset(radius, recording ? 'guessed' : '');
    this.speed.reset(speed, 'guessed');
    this.scorer.stop();
    this.totals.showCommand('');
    this.optionsInUse = '';
  }
}

export const networkView: View<typeof schema> = {
  name: 'Network',
  hint:
    'The ring is the true target, and the dot is where each method draws it. Steer in any panel with the mouse, a tap ' +
    'or the arrow keys, or drop a t,x,y recording on the page.',
  schema,
  presets: {
    Broadband: {},
    LAN: { latency: 5, jitter: 1, loss: 0, sendRate: 60 },
    Mobile: { latency: 160, jitter: 50, loss: 12 },
    Satellite: { latency: 350, jitter: 30, loss: 3, sendRate: 10 },
  },
  start: (context) => new Network(context),
  code: (values) => networkCode(methodNamed(values.method), matchOptions(values, builtInShots(values)), runningSpeed),
};
