// The Aim view: both arcs to a moving target, beside the shot that a textbook would fire.
import { orShowFailure } from '../../failure';
import { colours, tick, type Context, type Readout, type Simulation, type View } from '../../view';
import { chosenArc, longestTime, solve, type Arcs } from './arcs';
import { code } from './code';
import { AimPicture } from './picture';
import { landingTime, presets, schema, type Settings } from './settings';
import './style.css';

/** A flight that is longer than this, in seconds, is played faster so that it takes this long. */
const longestReplay = 8;
/** Seconds for which the ending is shown before the shots are fired again. */
const restTime = 0.7;

function describeNoHigh({ low, isHighDecided }: Arcs, values: Settings): string {
  if (!isHighDecided) return 'Undecided';
  if (low.shot.status !== 'ok') return 'None';
  return landingTime(values) < values.maxTime ? 'None before it lands' : `None within ${values.maxTime} s`;
}

function readoutsOf(arcs: Arcs, values: Settings): Readout[] {
  const { low, high, textbook } = arcs;
  const chosen = chosenArc(arcs, values);
  const hits = low.shot.status === 'ok';
  const noLow = low.shot.status === 'undecided' ? 'Undecided' : 'Unreachable';
  const readouts: Readout[] = [
    { label: 'Low arc', value: hits ? low.shot.time : noLow, unit: 's', colour: colours.sky },
    { label: 'High arc', value: high?.shot.time ?? describeNoHigh(arcs, values), unit: 's', colour: colours.green },
    {
      label: hits ? 'Deadeye misses by' : 'The best try misses by',
      value: chosen.miss,
      unit: 'm',
      colour: chosen === high ? colours.green : colours.sky,
    },
    { label: 'Textbook (dashed) misses by', value: textbook?.miss ?? 'No solution', unit: 'm', colour: colours.red },
  ];
  if (values.velocityZ < 0) {
    readouts.push({ label: 'The target lands in', value: landingTime(values), unit: 's', colour: colours.yellow });
  }
  return readouts;
}

function start(context: Context<typeof schema>): Simulation {
  const { de, stage, values } = context;
  const picture = orShowFailure(stage, () => new AimPicture(context));
  let readouts: Readout[] = [];
  let flightTime = 0;
  /** Seconds for which this replay has run. */
  let played = 0;
  return {
    apply() {
      const arcs = solve(de, values);
      readouts = readoutsOf(arcs, values);
      flightTime = longestTime(arcs);
      picture?.show(arcs);
    },
    step() {
      played += tick;
      if (played > Math.min(flightTime, longestReplay) + restTime) played = 0;
    },
    draw() {
      const pace = Math.max(1, flightTime / longestReplay);
      picture?.draw(Math.min(played * pace, flightTime));
    },
    readouts: () => readouts,
  };
}

export const aimView: View<typeof schema> = {
  name: 'Aim',
  hint: 'Drag the shooter, the target or its velocity, with Shift for height. Drag elsewhere to orbit, and scroll or pinch to zoom.',
  schema,
  presets,
  start,
  code,
};
