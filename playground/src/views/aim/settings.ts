import { longestHorizon, type Vec3 } from 'deadeye/slim';
import { choice, slider, type Values } from '../../settings';

const engines = [
  'exact',
  'godot',
  'unity',
  'physx',
  'jolt',
  'box2d2',
  'box2d3',
  'bullet',
  'torque',
  'rapier',
  'havok',
  'phaser',
] as const;

export const schema = {
  arc: choice('Shot', 'Arc', ['low', 'high']),
  speed: slider('Shot', 'Speed (m/s)', 23, 1, 150, 0.5),
  maxTime: slider('Shot', 'Longest flight (s)', longestHorizon, 1, longestHorizon, 1),
  gravity: slider('Flight', 'Gravity (m/s²)', 9.81, 0, 30, 0.01),
  drag: slider('Flight', 'Drag (1/m)', 0.002, 0, 0.03, 0.0005),
  damping: slider('Flight', 'Damping (1/s)', 0.1, 0, 0.9, 0.01),
  windX: slider('Flight', 'Wind x (m/s)', 0, -25, 25, 0.5),
  windY: slider('Flight', 'Wind y (m/s)', 0, -25, 25, 0.5),
  engine: choice('Flight', 'Engine', engines, 'godot'),
  tickRate: slider('Flight', 'Tick rate (Hz)', 60, 10, 240, 1),
  targetX: slider('Target', 'x (m)', 18, -60, 60, 0.1),
  targetY: slider('Target', 'y (m)', -6, -60, 60, 0.1),
  targetZ: slider('Target', 'Height (m)', 1, 0, 40, 0.1),
  velocityX: slider('Target', 'Velocity x (m/s)', -1, -25, 25, 0.1),
  velocityY: slider('Target', 'Velocity y (m/s)', 4, -25, 25, 0.1),
  velocityZ: slider('Target', 'Climb (m/s)', 0, -25, 25, 0.1),
  shooterX: slider('Shooter', 'x (m)', -18, -60, 60, 0.1),
  shooterY: slider('Shooter', 'y (m)', 0, -60, 60, 0.1),
  shooterZ: slider('Shooter', 'Height (m)', 1, 0, 40, 0.1),
};
export type Settings = Values<typeof schema>;

/** A RigidBody3D in a new Godot project, which has damping but no drag. */
const godotDefaults = { engine: 'godot', gravity: 9.8, damping: 0.1, drag: 0, tickRate: 60 } as const;

export const presets: Record<string, Partial<Settings>> = {
  'Godot lob': godotDefaults,
  'Unity grenade': { engine: 'unity', tickRate: 50, damping: 0, drag: 0, speed: 21 },
  'Arrow in a gale': { engine: 'exact', damping: 0, drag: 0.012, speed: 34, windX: -6, windY: 16 },
  'Moon mortar': { engine: 'exact', gravity: 1.62, damping: 0, drag: 0, speed: 14, velocityY: 1, arc: 'high' },
  'Out of range': { ...godotDefaults, speed: 16 },
};

/** The settings that are vectors, each of which has a handle in the picture. */
export type Handle = 'shooter' | 'target' | 'velocity';

export function vectorOf(values: Settings, name: Handle): Vec3 {
  return { x: values[`${name}X`], y: values[`${name}Y`], z: values[`${name}Z`] };
}

/** Seconds until the target comes down to the ground, after which no shot can meet it. */
export function landingTime({ targetZ, velocityZ }: Settings): number {
  return velocityZ < 0 ? targetZ / -velocityZ : Infinity;
}

/** The request that both the picture and the code solve. Its fields are in the C++ struct's order. */
export function requestOf(values: Settings) {
  return {
    shooter: { position: vectorOf(values, 'shooter') },
    target: { position: vectorOf(values, 'target'), velocity: vectorOf(values, 'velocity') },
    speed: values.speed,
    flight: {
      gravity: { x: 0, y: 0, z: -values.gravity },
      damping: values.damping,
      drag: values.drag,
      wind: { x: values.windX, y: values.windY, z: 0 },
      engine: values.engine,
      tickRate: values.tickRate,
    },
    arc: values.arc,
    maxTime: Math.min(values.maxTime, landingTime(values)),
  };
}
