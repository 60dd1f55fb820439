import type { Settings } from './settings';
import type { Frame } from './swarm';
import type { Reply, Request } from './worker';

/** A worker that is this many ticks behind runs slowly, and does not try to catch up. */
const mostTicksOwed = 3;

export interface SwarmListener {
  frameArrived(): void;
  failed(message: string): void;
}

/** The page's side of the worker. One request is out at a time, so a moving slider builds up no queue of work. */
export class RemoteSwarm {
  /** The latest, which may be of earlier settings. */
  frame?: Frame;
  private readonly worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  private awaited?: Request;
  private nextValues?: Settings;
  private ticksOwed = 0;

  constructor(private readonly listener: SwarmListener) {
    this.worker.addEventListener('message', ({ data }: MessageEvent<Reply>) => this.receive(data));
    this.worker.addEventListener('error', () => listener.failed("The swarm's script did not load. Reload the page."));
  }

  /** How far the sky has been filled for the latest settings, from 0 to 1. */
  get filled(): number {
    const isStale = this.nextValues !== undefined || this.awaited?.kind === 'start';
    return isStale ? 0 : (this.frame?.filled ?? 0);
  }

  restart(values: Settings): void {
    this.nextValues = { ...values };
    this.ticksOwed = 0;
    this.sendNext();
  }

  step(): void {
    if (this.filled < 1) return;
    this.ticksOwed = Math.min(this.ticksOwed + 1, mostTicksOwed);
    this.sendNext();
  }

  private receive(reply: Reply): void {
    this.awaited = undefined;
    if ('error' in reply) {
      this.frame = undefined;
      // Newer settings start a new swarm, so the old one's fault no longer matters.
      if (this.nextValues) this.sendNext();
      else this.listener.failed(`The swarm stopped: ${reply.error}`);
      return;
    }
    this.frame = reply.frame;
    this.sendNext();
    this.listener.frameArrived();
  }

  private sendNext(): void {
    if (this.awaited) return;
    if (this.nextValues) {
      this.awaited = { kind: 'start', values: this.nextValues };
      this.nextValues = undefined;
    } else if (this.filled < 1) {
      this.awaited = { kind: 'fill' };
    } else if (this.ticksOwed > 0) {
      this.awaited = { kind: 'step', ticks: this.ticksOwed };
      this.ticksOwed = 0;
    }
    if (this.awaited) this.worker.postMessage(this.awaited);
  }
}
