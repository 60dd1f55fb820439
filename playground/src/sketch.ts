import { colours, element } from './view';

export type Point = [x: number, y: number];
export interface Line {
  colour: string;
  points: Point[];
  /** Lengths of dash and gap by turns, in pixels. */
  dashes?: number[];
}

/** Pixels around a chart's plot, which hold its title and the numbers on its axes. */
const margin = { left: 46, right: 30, top: 34, bottom: 26 };
const titleAt: Point = [10, 18];
const chartDivisions = 4;

/** A 2D canvas that is drawn in CSS pixels. */
export class Sketch {
  readonly canvas: HTMLCanvasElement;
  private readonly pen: CanvasRenderingContext2D;

  constructor(
    stage: HTMLElement,
    className: string,
    private readonly title: string,
    private readonly titleColour = colours.white,
  ) {
    this.canvas = stage.appendChild(element('canvas', { className, role: 'img', ariaLabel: title }));
    this.pen = this.canvas.getContext('2d') as CanvasRenderingContext2D;
  }

  /** Clears it, and gives its size. */
  begin(): Point {
    const { canvas, pen } = this;
    const { clientWidth, clientHeight } = canvas;
    canvas.width = clientWidth * devicePixelRatio;
    canvas.height = clientHeight * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = '12px system-ui, sans-serif';
    pen.fillStyle = this.titleColour;
    // A long title is squeezed to fit a narrow canvas.
    pen.fillText(this.title, ...titleAt, clientWidth - 2 * titleAt[0]);
    return [clientWidth, clientHeight];
  }

  text(text: string, [x, y]: Point, colour = colours.grey, align: CanvasTextAlign = 'left'): void {
    this.pen.fillStyle = colour;
    this.pen.textAlign = align;
    this.pen.fillText(text, x, y);
  }

  line({ colour, points, dashes = [] }: Line, width = 2): void {
    this.pen.beginPath();
    for (const [x, y] of points) this.pen.lineTo(x, y);
    this.stroke(colour, width, dashes);
  }

  ring([x, y]: Point, radius: number, colour: string, dashes: number[] = []): void {
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
    this.stroke(colour, 1.5, dashes);
  }

  dot([x, y]: Point, radius: number, colour: string): void {
    this.pen.fillStyle = colour;
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
    this.pen.fill();
  }

  /** A chart from `from` to `to` across, in `unit`, and from 0 to `top` upwards. */
  chart(lines: Line[], from: number, to: number, top: number, unit: string): void {
    const [width, height] = this.begin();
    const plotWidth = width - margin.left - margin.right;
    const plotHeight = height - margin.top - margin.bottom;
    const place = ([x, y]: Point): Point => [
      margin.left + ((x - from) / (to - from)) * plotWidth,
      height - margin.bottom - Math.min(y / top, 1) * plotHeight,
    ];
    for (let i = 0; i <= chartDivisions; i++) {
      const x = from + ((to - from) * i) / chartDivisions;
      const y = (top * i) / chartDivisions;
      const [across, down] = place([x, y]);
      this.line({ colour: colours.grid, points: [place([from, y]), place([to, y])] }, 1);
      this.text(String(Number(y.toPrecision(2))), [margin.left - 6, down + 4], colours.grey, 'right');
      this.text(`${Number(x.toFixed(1))} ${unit}`, [across, height - 8], colours.grey, 'center');
    }
    for (const line of lines) this.line({ ...line, points: line.points.map(place) });
  }

  private stroke(colour: string, width: number, dashes: number[]): void {
    this.pen.strokeStyle = colour;
    this.pen.lineWidth = width;
    this.pen.lineJoin = 'round';
    this.pen.setLineDash(dashes);
    this.pen.stroke();
  }
}
