import { count, slider, type Values } from '../../settings';

export const schema = {
  emitters: count('Emitters', 'Emitters', 5, 1, 8),
  arms: count('Emitters', 'Bullets a ring', 50, 1, 100),
  twist: slider('Emitters', 'Turn a shot (°)', 0.5, -10, 10, 0.1),
  speed: slider('Emitters', 'Speed (m/s)', 9, 2, 30, 0.5),
  targets: count('Targets', 'Targets', 60, 0, 400),
  radius: slider('Targets', 'Radius (m)', 1, 0.2, 3, 0.1),
};
export type Settings = Values<typeof schema>;

export const presets: Record<string, Partial<Settings>> = {
  '50,000': {},
  Galaxy: { emitters: 1, arms: 12, twist: 1.5, speed: 14 },
  '160,000': { emitters: 8, arms: 100, targets: 200 },
};

/** Seconds between an emitter's rings. */
export const interval = 0.025;
/** Seconds for which a projectile flies, and so how long the sky takes to fill. */
export const lifetime = 5;
/** The sky is filled in ticks of these many seconds, which takes less work than ordinary ones would. */
export const fillTick = 0.25;
/** The largest settings keep 160,000 in flight, and fire 8,000 more in a tick of the fill before the oldest expire. */
export const mostProjectiles = 170_000;
/** The most that a projectile can pierce, so that no target stops one. */
export const pierce = 65535;
