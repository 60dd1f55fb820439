import { choice, count, slider, type Values } from '../../settings';
import { degree } from '../../view';

export const schema = {
  pattern: choice('Cone', 'Pattern', ['uniform', 'centered', 'gaussian', 'ring', 'fan']),
  halfAngle: slider('Cone', 'Half-angle (°)', 1, 0, 15, 0.05),
  pellets: count('Cone', 'Pellets', 1, 1, 32),
  seed: count('Cone', 'Seed', 1, 0, 999),
  rate: slider('Weapon', 'Shots a second', 12, 1, 40, 0.5),
  bloom: slider('Weapon', 'Growth a shot (°)', 0.15, 0, 2, 0.01),
  maxBloom: slider('Weapon', 'Most growth (°)', 2, 0, 10, 0.1),
  recovery: slider('Weapon', 'Recovery (°/s)', 2, 0, 20, 0.1),
  recoveryDelay: slider('Weapon', 'Recover after (s)', 0.15, 0, 2, 0.05),
  range: slider('Board', 'Range (m)', 30, 2, 100, 0.5),
  radius: slider('Board', 'Target radius (m)', 0.4, 0.05, 2, 0.05),
};
export type Settings = Values<typeof schema>;

/** Each fires faster than it recovers, so that its cone grows while the trigger is held. */
export const presets: Record<string, Partial<Settings>> = {
  Rifle: {},
  Shotgun: {
    pattern: 'gaussian',
    halfAngle: 6,
    pellets: 12,
    rate: 1.5,
    bloom: 2,
    maxBloom: 6,
    recoveryDelay: 0.5,
    range: 12,
  },
  'Classic disc': { pattern: 'centered', halfAngle: 1.146, range: 100, radius: 1 },
  'Flak ring': { pattern: 'ring', halfAngle: 2, pellets: 10, rate: 5, bloom: 0.5, radius: 1.5 },
};

/** The weapon that both the picture and the code fire. Its fields are in the C++ struct's order. */
export function weaponOf(values: Settings) {
  return {
    interval: 1 / values.rate,
    pellets: values.pellets,
    spread: { pattern: values.pattern, halfAngle: values.halfAngle * degree },
    seed: values.seed,
    bloomPerShot: values.bloom * degree,
    maxBloom: values.maxBloom * degree,
    bloomRecovery: values.recovery * degree,
    recoveryDelay: values.recoveryDelay,
  };
}
