import { colours, element } from './view';

export type Point = [x: number, y: number];
export interface Line {
  colour: string;
  points: Point[];
  dashes?: number[];
}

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
    const { clientWidth, clientHeight } = this.canvas;
    Object.assign(this.canvas, { width: clientWidth * devicePixelRatio, height: clientHeight * devicePixelRatio });
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.font = '12px system-ui, sans-serif';
    this.text(this.title, [10, 18], this.titleColour);
    return [clientWidth, clientHeight];
  }

  text(text: string, [x, y]: Point, fillStyle = colours.grey, textAlign: CanvasTextAlign = 'left'): void {
    Object.assign(this.pen, { fillStyle, textAlign }).fillText(text, x, y);
  }

  line({ colour, points, dashes = [] }: Line, lineWidth = 2): void {
    Object.assign(this.pen, { strokeStyle: colour, lineWidth, lineJoin: 'round' }).setLineDash(dashes);
    this.pen.beginPath();
    for (const [x, y] of points) this.pen.lineTo(x, y);
    this.pen.stroke();
  }

  ring([x, y]: Point, radius: number, colour: string, dashes: number[] = []): void {
    this.line(
      {
        colour,
        dashes,
        points: Array.from({ length: 65 }, (_, i) => [
          x + radius * Math.cos((i * Math.PI) / 32),
          y + radius * Math.sin((i * Math.PI) / 32),
        ]),
      },
      1.5,
    );
  }

  dot([x, y]: Point, radius: number, colour: string): void {
    this.pen.fillStyle = colour;
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
    this.pen.fill();
  }

  /** A chart from `from` to `to` across, and from 0 to `top` upwards. */
  chart(lines: Line[], from: number, to: number, top: number, unit: string): void {
    const [width, height] = this.begin();
    const place = ([x, y]: Point): Point => [
      46 + ((x - from) / (to - from)) * (width - 76),
      height - 26 - Math.min(y / top, 1) * (height - 60),
    ];
    for (let i = 0; i <= 4; i++) {
      const x = from + ((to - from) * i) / 4;
      const y = (top * i) / 4;
      this.line({ colour: colours.grid, points: [place([from, y]), place([to, y])] }, 1);
      this.text(String(Number(y.toPrecision(2))), [40, place([x, y])[1] + 4], colours.grey, 'right');
      this.text(`${Number(x.toFixed(1))} ${unit}`, [place([x, y])[0], height - 8], colours.grey, 'center');
    }
    for (const line of lines) this.line({ ...line, points: line.points.map(place) });
  }
}
