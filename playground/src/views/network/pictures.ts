// Draws the match as it is played: a panel for each method, and charts of the last few seconds.
import type { Vec3 } from 'deadeye';
import type { Drawn, Lab, Scores, StrategyScore } from '../../lab';
import { Sketch, type Line, type Point } from '../../sketch';
import { colours, distance, element, tick, type Readout } from '../../view';
import { methods, swatchOf, type Method } from './methods';

const trailTicks = 50;
const chartSeconds = 8;
const chartTicks = chartSeconds / tick;
/** The charted error is averaged over about this many ticks, or it would be too spiky to read. */
const smoothingTicks = 40;
/** The charted hit rate is over this many seconds, which hold 25 shots. */
const hitRateSeconds = 5;
/** The target is drawn this many pixels in radius, whatever its true size. */
const targetPixels = 13;
const gridPixels = 40;

function keepLast<T>(items: T[], item: T, most: number): void {
  items.push(item);
  if (items.length > most) items.shift();
}

/** Where something has lately been drawn. It starts afresh with each life. */
class Trail {
  points: Vec3[] = [];
  last?: Drawn;

  extend(drawn: Drawn | undefined): void {
    if (drawn?.epoch !== this.last?.epoch) this.points = [];
    if (drawn) keepLast(this.points, drawn.position, trailTicks);
    this.last = drawn;
  }
}

/** One method's recent past. */
class Follower {
  readonly trail = new Trail();
  readonly errors: Point[] = [];
  readonly hitRates: Point[] = [];
  private readonly recentScores: StrategyScore[] = [];
  private meanSquare = 0;

  constructor(readonly method: Method) {}

  /** The error is charted in target radii. */
  observe(time: number, drawn: Drawn | undefined, score: StrategyScore, radius: number): void {
    this.trail.extend(drawn);
    if (drawn) {
      const error = distance(drawn.position, drawn.truth) / radius;
      this.meanSquare += (error ** 2 - this.meanSquare) / smoothingTicks;
      keepLast(this.errors, [time, Math.sqrt(this.meanSquare)], chartTicks);
    }
    keepLast(this.recentScores, score, hitRateSeconds / tick);
    const hits = score.hits - this.recentScores[0].hits;
    const missed = score.missed - this.recentScores[0].missed;
    if (hits + missed > 0) keepLast(this.hitRates, [time, (100 * hits) / (hits + missed)], chartTicks);
  }
}

export class Pictures {
  readonly panels: Sketch[];
  private readonly errorChart: Sketch;
  private readonly hitChart: Sketch;
  private followers: Follower[] = [];
  private truth = new Trail();
  private time = 0;
  private radius = 1;
  private upwards: 'y' | 'z' = 'y';

  /** `between` goes under the panels and over the charts. */
  constructor(stage: HTMLElement, between: HTMLElement) {
    this.panels = methods.map(({ name, colour }) => new Sketch(stage, 'third', name, colour));
    const entries = methods.map((method) => element('li', {}, swatchOf(method), method.name));
    stage.append(between, element('ul', { id: 'legend', ariaLabel: 'Legend' }, ...entries));
    this.errorChart = new Sketch(stage, 'half', 'Drawn error, in target radii');
    this.hitChart = new Sketch(stage, 'half', `Hit rate over ${hitRateSeconds} s (%)`);
  }

  /** For a new match. `upwards` is the axis that runs up the screen. */
  reset(radius: number, upwards: 'y' | 'z'): void {
    this.followers = methods.map((method) => new Follower(method));
    this.truth = new Trail();
    this.time = 0;
    this.radius = radius;
    this.upwards = upwards;
  }

  /** Call it after each tick. */
  observe(lab: Lab, scores: Scores): void {
    this.time += tick;
    this.truth.extend(lab.drawn('truth'));
    for (const follower of this.followers) {
      const { drawing, strategy } = follower.method;
      follower.observe(this.time, lab.drawn(drawing), scores.strategies[strategy], this.radius);
    }
  }

  draw(): void {
    this.followers.forEach((follower, i) => this.drawPanel(this.panels[i], follower));
    const errors = this.followers.map(({ method, errors }) => this.lineOf(method, errors));
    const hitRates = this.followers.map(({ method, hitRates }) => this.lineOf(method, hitRates));
    const largestError = Math.max(1, ...errors.flatMap(({ points }) => points.map(([, error]) => error)));
    // The top is a power of two, so that it seldom changes.
    this.errorChart.chart(errors, -chartSeconds, 0, 2 ** Math.ceil(Math.log2(largestError)), 's');
    this.hitChart.chart(hitRates, -chartSeconds, 0, 100, 's');
  }

  /** Each method's error in the present frame. */
  readouts(): Readout[] {
    return this.followers.map(({ method, trail: { last } }) => ({
      label: method.name,
      value: last ? distance(last.position, last.truth) : 'Not drawn',
      unit: 'off',
      colour: method.colour,
    }));
  }

  private lineOf({ colour, dashes }: Method, points: Point[]): Line {
    const ago = points.map(([time, value]): Point => [time - this.time, value]);
    return { colour, dashes, points: ago.filter(([time]) => time >= -chartSeconds) };
  }

  private drawPanel(panel: Sketch, { method, trail }: Follower): void {
    const [width, height] = panel.begin();
    const centre = this.truth.last?.position;
    if (!centre) {
      panel.text('Waiting for a snapshot', [width / 2, height / 2], colours.grey, 'center');
      return;
    }
    const scale = targetPixels / this.radius;
    const place = (point: Vec3): Point => [
      width / 2 + (point.x - centre.x) * scale,
      height / 2 - (point[this.upwards] - centre[this.upwards]) * scale,
    ];

    // The camera follows the target, so dots on the ground show that it moves. They keep clear of the title.
    const [originX, originY] = place({ x: 0, y: 0, z: 0 });
    for (let x = originX % gridPixels; x < width; x += gridPixels) {
      for (let y = originY % gridPixels; y < height; y += gridPixels) {
        if (y > gridPixels / 2) panel.dot([x, y], 1, '#44536b');
      }
    }
    panel.line({ colour: colours.white, points: this.truth.points.map(place) }, 1);
    panel.ring(place(centre), targetPixels, colours.white);
    if (!trail.last) return;
    if (trail.last.delay > 0) {
      panel.ring(place(trail.last.truth), targetPixels, colours.white, [3, 3]);
      panel.text(`Dashed: ${Math.round(1000 * trail.last.delay)} ms ago`, [10, height - 8]);
    }
    panel.line({ colour: method.colour, dashes: method.dashes, points: trail.points.map(place) });
    panel.dot(place(trail.last.position), 6, method.colour);
  }
}
