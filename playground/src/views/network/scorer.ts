// Works out the totals of a whole recording.
import { readerOptionNames } from '../../lab';
import type { Totals } from './totals';
import type { Job, News } from './worker';

/** Milliseconds of quiet before work starts, so that dragging a slider does not start it many times. */
const startDelay = 200;

/** One word of a POSIX shell. */
function shellWord(text: string): string {
  return /^[\w./=,+-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** The command that plays the same match. It guesses the radius and the speed as the page does, unless they are given. */
export function replayCommand({ file, options: { link } }: Job, given: { radius?: number; speed?: number }): string {
  const values = {
    '--latency': link.latency,
    '--jitter': link.jitter,
    '--loss': link.loss,
    '--send-rate': link.sendRate,
    '--radius': given.radius,
    '--speed': given.speed,
    ...Object.fromEntries(readerOptionNames.map((name) => [name, file.options[name] || undefined])),
  };
  const options = Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : [name, String(value)]));
  const path = file.name.startsWith('-') ? `./${file.name}` : file.name;
  return ['deadeye', 'replay', path, '--rewind', ...options].map(shellWord).join(' ');
}

/** Runs one job at a time in a worker, and shows its progress and then its result. */
export class Scorer {
  private worker?: Worker;
  private timer = 0;

  constructor(private readonly totals: Totals) {}

  start(job: Job): void {
    this.stop();
    this.show(job, { percent: 0 });
    this.timer = setTimeout(() => {
      const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
      worker.onmessage = ({ data }: MessageEvent<News>) => this.show(job, data);
      worker.onerror = () => this.show(job, { error: 'The browser could not start the work.' });
      worker.postMessage(job);
      this.worker = worker;
    }, startDelay);
  }

  stop(): void {
    clearTimeout(this.timer);
    this.worker?.terminate();
  }

  private show({ file }: Job, news: News): void {
    if ('percent' in news) {
      this.totals.clear(`Playing all of ${file.name} for its totals: ${news.percent}%`, { isBusy: true });
      return;
    }
    this.stop();
    if ('error' in news) this.totals.clear(`There are no totals. ${news.error}`, { isBusy: false });
    else this.totals.show(`Totals for all of ${file.name}`, news.scores, { isFinal: true });
  }
}
