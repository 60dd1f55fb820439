// The players' hit boxes and their walk. It is the motion that a scenario's [[rig]] describes.
import type { Part, Transform, Vec3 } from 'deadeye';
import { degree } from '../../view';

export interface Player {
  /** Where the feet are at time 0. */
  position: Vec3;
  /** On the way out. */
  velocity: Vec3;
  /** Radians about z, on the way out. */
  heading: number;
}

export interface BodyPart {
  name: string;
  /** On a bone whose origin is the joint. The body faces +x. */
  box: Pick<Part, 'shape' | 'position' | 'radius' | 'extent'>;
  /** The height of the joint above the feet. */
  joint: number;
  /** Degrees to either side, about y. */
  swing: number;
}

/** Seconds after which a player turns about. */
export const patrolSeconds = 2;
/** Seconds for two steps. It divides a round trip, so that the whole scene repeats. */
export const strideSeconds = 0.8;
export const headHeight = 1.66;
export const chestHeight = 1.27;

export function vec(x: number, y: number, z: number): Vec3 {
  return { x, y, z };
}

function trunk(name: string, shape: Part['shape'], joint: number, radius: number, extent: Vec3): BodyPart {
  return { name, box: { shape, position: vec(0, 0, 0), radius, extent }, joint, swing: 0 };
}

function limb(name: string, joint: number, side: number, halfLength: number, radius: number, swing: number): BodyPart {
  const position = vec(0, side, -halfLength);
  return { name, box: { shape: 'capsule', position, radius, extent: vec(0, 0, halfLength) }, joint, swing };
}

/** The limbs' heights are binary fractions, so that a scenario's position less its pivot is exact. */
export const bodyParts: BodyPart[] = [
  trunk('head', 'sphere', headHeight, 0.14, vec(0, 0, 0)),
  trunk('chest', 'box', chestHeight, 0, vec(0.13, 0.2, 0.22)),
  trunk('hips', 'capsule', 0.94, 0.13, vec(0, 0.07, 0)),
  limb('left arm', 1.4375, 0.27, 0.28125, 0.06, -35),
  limb('right arm', 1.4375, -0.27, 0.28125, 0.06, 35),
  limb('left leg', 0.84375, 0.1, 0.375, 0.09, 28),
  limb('right leg', 0.84375, -0.1, 0.375, 0.09, -28),
];

/** A player's state at one time. */
export interface Stance {
  feet: Vec3;
  velocity: Vec3;
  /** One for each part, in the world's frame. */
  bones: Transform[];
}

export function stanceAt({ position, velocity, heading }: Player, time: number): Stance {
  const legs = Math.floor(time / patrolSeconds);
  const isReturning = legs % 2 !== 0;
  const intoLeg = time - legs * patrolSeconds;
  const out = isReturning ? patrolSeconds - intoLeg : intoLeg;
  const feet = vec(position.x + velocity.x * out, position.y + velocity.y * out, position.z + velocity.z * out);
  const halfYaw = (isReturning ? heading + Math.PI : heading) / 2;
  // The sine's argument is rounded as a scenario's is. Where it is nearly zero, its sign turns a limb's cover samples.
  const bones = bodyParts.map(({ joint, swing }) => {
    const halfPitch = (swing * degree * Math.sin(2 * Math.PI * (time / strideSeconds))) / 2;
    const rotation = {
      x: -Math.sin(halfYaw) * Math.sin(halfPitch),
      y: Math.cos(halfYaw) * Math.sin(halfPitch),
      z: Math.sin(halfYaw) * Math.cos(halfPitch),
      w: Math.cos(halfYaw) * Math.cos(halfPitch),
    };
    return { position: vec(feet.x, feet.y, feet.z + joint), rotation };
  });
  return { feet, bones, velocity: isReturning ? vec(-velocity.x, -velocity.y, -velocity.z) : velocity };
}
