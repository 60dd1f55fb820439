import { showReadouts } from './readouts';
import { byId, tick, type Simulation } from './view';

/** A machine that falls further behind than this, in milliseconds, runs slowly and does not try to catch up. */
const longestLag = 50;
/** What may change a paused view's picture. */
const inputEvents = [
  'pointerdown',
  'pointermove',
  'pointerup',
  'pointercancel',
  'wheel',
  'keydown',
  'click',
  'change',
  'resize',
];

/** Steps and draws the present view, and works the Pause and Step buttons. */
export class Clock {
  private isPaused = false;
  private needsDrawing = true;
  private simulatedUntil = performance.now();

  constructor(private readonly present: () => Simulation | undefined) {
    this.setPaused(matchMedia('(prefers-reduced-motion: reduce)').matches);
    byId('pause').addEventListener('click', () => this.setPaused(!this.isPaused));
    byId('step').addEventListener('click', () => {
      this.setPaused(true);
      this.present()?.step();
      this.refresh();
    });
    for (const type of inputEvents) addEventListener(type, () => this.redraw(), { capture: true, passive: true });
    requestAnimationFrame((now) => this.frame(now));
  }

  /** Draws the next frame even if paused. */
  redraw(): void {
    this.needsDrawing = true;
  }

  /** Shows the readouts now, and the picture in the next frame. */
  refresh(): void {
    showReadouts(this.present()?.readouts() ?? []);
    this.redraw();
  }

  private setPaused(isPaused: boolean): void {
    this.isPaused = isPaused;
    byId('pause').ariaPressed = String(isPaused);
  }

  private frame(now: number): void {
    requestAnimationFrame((next) => this.frame(next));
    const simulation = this.present();
    if (!simulation) return;
    this.simulatedUntil = Math.max(this.simulatedUntil, now - longestLag);
    while (!this.isPaused && this.simulatedUntil < now) {
      simulation.step();
      this.simulatedUntil += 1000 * tick;
    }
    if (this.isPaused && !this.needsDrawing) return;
    this.needsDrawing = false;
    simulation.draw();
    showReadouts(simulation.readouts());
  }
}
