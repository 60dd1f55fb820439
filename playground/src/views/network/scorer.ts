// Works out the totals of a whole recording.
import { Cancelled, Newest, runErrand } from '../../errand';
import { readerOptionNames, type Scores } from '../../lab';
import { messageOf } from '../../view';
import type { Job } from './scoring-worker';
import type { Totals } from './totals';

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
  private readonly scoring = new Newest();
  private timer = 0;

  constructor(private readonly totals: Totals) {}

  start(job: Job): void {
    this.stop();
    this.showProgress(job, 0);
    this.timer = setTimeout(() => void this.score(job), startDelay);
  }

  stop(): void {
    clearTimeout(this.timer);
    this.scoring.cancel();
  }

  private async score(job: Job): Promise<void> {
    const worker = new Worker(new URL('./scoring-worker.ts', import.meta.url), { type: 'module' });
    const hear = (percent: number) => this.showProgress(job, percent);
    try {
      const scores = await runErrand<Scores, number>(worker, job, this.scoring.begin(), hear);
      this.totals.show(`Totals for all of ${job.file.name}`, scores, { isFinal: true });
    } catch (error) {
      if (error instanceof Cancelled) return;
      this.totals.clear(`There are no totals. ${messageOf(error)}`, { isBusy: false });
    }
  }

  private showProgress({ file }: Job, percent: number): void {
    this.totals.clear(`Playing all of ${file.name} for its totals: ${percent}%`, { isBusy: true });
  }
}
