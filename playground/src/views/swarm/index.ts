// The Swarm view: tens of thousands of projectiles, swept against moving targets.
import { orShowFailure } from '../../failure';
import { colours, type Context, type Readout, type Simulation, type View } from '../../view';
import { code } from './code';
import { SwarmPicture } from './picture';
import { RemoteSwarm } from './remote';
import { presets, schema } from './settings';

function readoutsOf({ frame, filled }: RemoteSwarm): Readout[] {
  const timing = frame?.milliseconds ? Number(frame.milliseconds.toFixed(2)) : 'Paused';
  const progress = `Filling, ${Math.round(100 * filled)}%`;
  return [
    { label: 'Projectiles', value: (frame?.projectiles.length ?? 0) / 3, colour: colours.sky },
    { label: 'Time per tick', value: filled < 1 ? progress : timing, unit: 'ms' },
    { label: 'Hits', value: frame?.hits ?? 0, colour: colours.yellow },
  ];
}

function start({ stage, values, redraw, notify }: Context<typeof schema>): Simulation {
  const picture = orShowFailure(stage, () => new SwarmPicture(stage, redraw));
  const swarm = new RemoteSwarm({ frameArrived: redraw, failed: notify });
  return {
    apply: () => swarm.restart(values),
    step: () => swarm.step(),
    draw: () => picture?.draw(swarm.frame),
    readouts: () => readoutsOf(swarm),
  };
}

export const swarmView: View<typeof schema> = {
  name: 'Swarm',
  hint: 'Every projectile is swept against every moving target, each tick, on one thread. Targets flash when hit.',
  schema,
  presets,
  start,
  code,
};
