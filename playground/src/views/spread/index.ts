// The Spread view: a weapon's pellets on a board, and its chance to hit at each range.
import { Sketch, type Line, type Point } from '../../sketch';
import { colours, degree, type Context, type Readout, type Simulation, type View } from '../../view';
import { chanceAt } from './chance';
import { code } from './code';
import { FiringRange } from './range';
import { presets, schema, type Settings } from './settings';
import { makeTrigger } from './trigger';
import './style.css';

const percent = 100;
/** Metres between the chart's points. */
const rangeStep = 2;
/** The widest cone's radius, as a share of the board's shorter side. */
const boardShare = 0.4;
const holeRadius = 2.2;
const coneDashes = [6, 5];

function drawBoard(board: Sketch, range: FiringRange, values: Settings): void {
  const [width, height] = board.begin();
  const widestCone = (values.halfAngle + (values.bloom > 0 ? values.maxBloom : 0)) * degree;
  const reach = Math.max(values.range * Math.tan(widestCone), values.radius);
  const scale = (boardShare * Math.min(width, height)) / reach;
  const centre: Point = [width / 2, height / 2 + 8];
  for (const share of [0.5, 1]) board.ring(centre, share * reach * scale, colours.grid);
  board.text(`${(2 * reach).toFixed(1)} m across`, [width - 10, height - 10], colours.grey, 'right');
  if (range.shotsFired === 0) board.text('Preview', [10, height - 10]);
  for (const hole of range.holes) {
    const colour = range.isOnTarget(hole) ? colours.sky : colours.orange;
    board.dot([centre[0] + hole[0] * scale, centre[1] - hole[1] * scale], holeRadius, colour);
  }
  board.ring(centre, values.radius * scale, colours.white);
  board.ring(centre, values.range * Math.tan(range.cone()) * scale, colours.yellow, coneDashes);
}

function start({ de, stage, values }: Context<typeof schema>): Simulation {
  const board = new Sketch(stage, 'half tall', 'Target (solid) and present cone (dashed)');
  const chart = new Sketch(stage, 'half tall chance-chart', 'Shots that hit (%): at rest, and now (dashed)');
  let range = new FiringRange(de, values);
  let isHeld = false;
  let curveAtRest: Point[] = [];
  stage.append(
    makeTrigger(board.canvas, (held) => {
      isHeld = held;
      range.setTrigger(held);
    }),
  );

  function curve(halfAngle: number): Point[] {
    const points: Point[] = [];
    for (let metres = rangeStep; metres <= schema.range.max; metres += rangeStep) {
      points.push([metres, percent * chanceAt(de, values, metres, halfAngle).shot]);
    }
    return points;
  }

  function drawChart(): void {
    const isAtRest = range.cone() === values.halfAngle * degree;
    const boardMark = [0, percent].map((chance): Point => [values.range, chance]);
    const lines: Line[] = [
      { colour: colours.grey, points: boardMark, dashes: [2, 4] },
      { colour: colours.sky, points: curveAtRest },
      { colour: colours.yellow, points: isAtRest ? curveAtRest : curve(range.cone()), dashes: coneDashes },
    ];
    chart.chart(lines, 0, schema.range.max, percent, 'm');
  }

  function readouts(): Readout[] {
    const now = chanceAt(de, values, values.range, range.cone());
    const atRest = chanceAt(de, values, values.range, values.halfAngle * degree);
    const lastHole = range.shotsFired > 0 ? range.holes.at(-1) : undefined;
    return [
      { label: 'Present cone', value: range.cone() / degree, unit: '°', colour: colours.yellow },
      { label: 'Chance now', value: percent * now.shot, unit: '%', colour: colours.yellow },
      { label: 'Chance at rest', value: percent * atRest.shot, unit: '%', colour: colours.sky },
      { label: 'Each pellet, now', value: percent * now.pellet, unit: '%', colour: colours.yellow },
      { label: 'Shots fired', value: range.shotsFired },
      { label: 'Shots that hit', value: range.shotsOnTarget },
      { label: 'Last pellet, right', value: lastHole?.[0] ?? 'None yet', unit: 'm' },
    ];
  }

  return {
    apply() {
      const next = new FiringRange(de, values);
      range.dispose();
      range = next;
      if (isHeld) range.setTrigger(true);
      curveAtRest = curve(values.halfAngle * degree);
    },
    step: () => range.step(),
    draw() {
      drawBoard(board, range, values);
      drawChart();
    },
    readouts,
  };
}

export const spreadView: View<typeof schema> = {
  name: 'Spread',
  hint: 'Hold the trigger to watch the cone grow, and let go to watch it recover. A shot hits if any of its pellets does.',
  schema,
  presets,
  start,
  code,
};
