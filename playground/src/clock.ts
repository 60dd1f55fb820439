import { showReadouts } from './readouts';
import { byId, tick, type Simulation } from './view';

/** A machine that falls further behind than this, in milliseconds, runs slowly and does not try to catch up. */
const longestLag = 50;

/** A scroll bar that comes or goes changes the page's width, and the window reports nothing. */
function onResize(resized: () => void): void {
  addEventListener('resize', resized);
  let knownWidth = document.body.clientWidth;
  const observer = new ResizeObserver(() => {
    if (document.body.clientWidth !== knownWidth) resized();
    knownWidth = document.body.clientWidth;
  });
  observer.observe(document.body);
}

/** Steps and draws the present view, and works the Pause and Step buttons. It draws only what has changed. */
export class Clock {
  private isPaused = false;
  private needsDrawing = true;
  private isFrameRequested = false;
  private simulatedUntil = performance.now();

  constructor(private readonly present: () => Simulation | undefined) {
    this.setPaused(matchMedia('(prefers-reduced-motion: reduce)').matches);
    byId('pause').addEventListener('click', () => this.setPaused(!this.isPaused));
    byId('step').addEventListener('click', () => {
      this.setPaused(true);
      this.present()?.step();
      this.refresh();
    });
    onResize(() => this.redraw());
    addEventListener('webglcontextrestored', () => this.redraw(), { capture: true });
  }

  /** Draws the next frame even if paused. */
  redraw(): void {
    this.needsDrawing = true;
    this.requestFrame();
  }

  /** Shows the readouts now, and the picture in the next frame. */
  refresh(): void {
    showReadouts(this.present()?.readouts() ?? []);
    this.redraw();
  }

  private setPaused(isPaused: boolean): void {
    this.isPaused = isPaused;
    byId('pause').ariaPressed = String(isPaused);
    if (!isPaused) this.requestFrame();
  }

  private requestFrame(): void {
    if (this.isFrameRequested) return;
    this.isFrameRequested = true;
    requestAnimationFrame((now) => this.frame(now));
  }

  private frame(now: number): void {
    this.isFrameRequested = false;
    if (!this.isPaused) this.requestFrame();
    const simulation = this.present();
    if (!simulation) return;
    this.simulatedUntil = Math.max(this.simulatedUntil, now - longestLag);
    while (!this.isPaused && this.simulatedUntil < now) {
      simulation.step();
      this.simulatedUntil += 1000 * tick;
      this.needsDrawing = true;
    }
    if (!this.needsDrawing) return;
    simulation.draw();
    // A view may move its camera as it draws, which asks for the very frame that it is drawing.
    this.needsDrawing = false;
    showReadouts(simulation.readouts());
  }
}
