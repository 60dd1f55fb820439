// Solves the view's three shots, and flies each under the real flight until it ends or meets the ground.
import type { Deadeye, Flight, Shot, Vec3 } from 'deadeye';
import { distance } from '../../view';
import { requestOf, type Settings } from './settings';

export interface Arc {
  /** Positions at even times, none of them below the ground. */
  points: Vec3[];
  /** Seconds from the first point to the last. */
  duration: number;
  shot: Shot;
  /** From the last point to where the shot was meant to meet the target. */
  miss: number;
}

export interface Arcs {
  /** The earliest hit, or else the best try. */
  low: Arc;
  /** Absent unless there is a later hit. */
  high?: Arc;
  /** Whether the search for a later hit ran to its end. */
  isHighDecided: boolean;
  /** Aimed as if gravity were the only force. Absent if that has no solution. */
  textbook?: Arc;
}

/** Enough for a smooth line across a wide screen. */
const pointCount = 160;
/** These many halvings find a landing to a billionth of the time between two points. */
const halvings = 30;
/** Two answers closer than this, in seconds, are the same meeting. */
const sameTime = 1e-6;

function fly(de: Deadeye, flight: Partial<Flight>, shot: Shot): Arc {
  const launch = { position: shot.muzzle, velocity: shot.velocity };
  let duration = shot.time;
  let points = de.sampleFlight(flight, launch, duration, pointCount);
  const firstBelow = points.findIndex(({ z }) => z < 0);
  if (firstBelow > 0) {
    const spacing = duration / (pointCount - 1);
    let above = (firstBelow - 1) * spacing;
    let below = firstBelow * spacing;
    for (let i = 0; i < halvings; i++) {
      const middle = (above + below) / 2;
      if (de.fly(flight, launch, middle).position.z < 0) below = middle;
      else above = middle;
    }
    duration = above;
    points = de.sampleFlight(flight, launch, duration, pointCount);
  }
  return { points, duration, shot, miss: distance(points[pointCount - 1], shot.point) };
}

export function solve(de: Deadeye, values: Settings): Arcs {
  const request = requestOf(values);
  const { flight } = request;
  const low = de.aim({ ...request, arc: 'low' });
  const high = de.aim({ ...request, arc: 'high' });
  const textbook = de.aim({ ...request, arc: values.arc, flight: { gravity: flight.gravity } });
  const hasTwo = low.status === 'ok' && high.status === 'ok' && high.time > low.time + sameTime;
  return {
    low: fly(de, flight, low),
    high: hasTwo ? fly(de, flight, high) : undefined,
    isHighDecided: high.status !== 'undecided',
    textbook: textbook.status === 'ok' ? fly(de, flight, textbook) : undefined,
  };
}

/** The arc that the code solves. With only one meeting, the high arc is the low one. */
export function chosenArc({ low, high }: Arcs, values: Settings): Arc {
  return values.arc === 'high' && high ? high : low;
}

/** Seconds until the last shot has ended. */
export function longestTime({ low, high, textbook }: Arcs): number {
  return Math.max(low.shot.time, high?.shot.time ?? 0, textbook?.shot.time ?? 0);
}
