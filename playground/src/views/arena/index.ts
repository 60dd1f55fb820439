import type { View } from '../../view';
import './style.css';
import { courtyard } from './courtyard';
import { programsFor } from './programs';
import { schema, shotOf } from './settings';
import { ArenaSimulation } from './simulation';

export const arenaView: View<typeof schema> = {
  name: 'Arena',
  hint: 'Click or tap to shoot. A lagging shooter sees the blue hit boxes. Drop an OBJ or glTF on the page to use your own level.',
  schema,
  presets: {
    'Through planks': {},
    'Bank shot': { weapon: 'grenade', target: 'player 3', blastRadius: 3 },
    'Splash and cover': { weapon: 'rocket', target: 'player 1', tick: 252 },
    'Lag, rewound': { target: 'player 1', lag: 300 },
    'Lag, not rewound': { target: 'player 1', lag: 300, rewind: 'no' },
  },
  start: (context) => new ArenaSimulation(context),
  code(values) {
    const setup = courtyard();
    return programsFor(setup, shotOf(values, setup.players));
  },
};
