// The Arena's settings, and the shot that they describe.
import type { Vec3 } from 'deadeye';
import { choice, count, slider, type Values } from '../../settings';
import { chestHeight, headHeight, patrolSeconds, stanceAt, vec, type Player } from './rig';
import { toMillimetres } from './spawns';
import { tickRate, type Shot, type WeaponName } from './weapons';

/** The first tick has a full history behind it, and after the last the players' walks repeat. */
export const firstTick = tickRate;
export const ticksInRound = 2 * patrolSeconds * tickRate;
/** Metres from the shooter, along each axis. */
export const aimReach = 100;

const targets = ['player 1', 'player 2', 'player 3', 'player 4', 'point'] as const;
const pointGroup = 'When aimed at a point';

export const schema = {
  weapon: choice('Weapon', 'Weapon', ['rifle', 'grenade', 'rocket']),
  penetration: slider('Weapon', 'Rifle penetration', 1, 0, 20, 0.1),
  blastRadius: slider('Weapon', 'Blast radius (m)', 5, 0.5, 12, 0.1),
  lag: slider('Network', 'Lag (ms)', 200, 0, 400, 5),
  rewind: choice('Network', 'Server rewinds', ['yes', 'no']),
  target: choice('Last shot', 'Aimed at', targets, 'player 2'),
  aimX: slider(pointGroup, 'x (m)', 12, -aimReach, aimReach, 0.05),
  aimY: slider(pointGroup, 'y (m)', 0, -aimReach, aimReach, 0.05),
  aimZ: slider(pointGroup, 'z (m)', 1, -aimReach, aimReach, 0.05),
  tick: count('Last shot', 'Fired at tick', 80, firstTick, firstTick + ticksInRound - 1),
};
export type Settings = Values<typeof schema>;

/** How high on a player each weapon is aimed. */
const aimHeights: Record<WeaponName, number> = { rifle: headHeight, grenade: chestHeight, rocket: 0 };

/** A shooter aims at a player as they see them, which is a lag ago. */
function aimPoint(settings: Settings, players: Player[]): Vec3 {
  if (settings.target === 'point') return vec(settings.aimX, settings.aimY, settings.aimZ);
  // A small level has room for fewer players.
  const player = players[targets.indexOf(settings.target) % players.length];
  const { feet } = stanceAt(player, settings.tick / tickRate - settings.lag / 1000);
  return toMillimetres(vec(feet.x, feet.y, feet.z + aimHeights[settings.weapon]));
}

export function shotOf(settings: Settings, players: Player[]): Shot {
  return {
    weapon: settings.weapon,
    aim: aimPoint(settings, players),
    tick: settings.tick,
    latency: settings.rewind === 'yes' ? settings.lag / 1000 : 0,
    penetration: settings.penetration,
    blastRadius: settings.weapon === 'rifle' ? undefined : settings.blastRadius,
  };
}
