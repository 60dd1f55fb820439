// The built-in target, and how the user steers it.
import type { Vec3 } from 'deadeye';
import type { Point } from '../../sketch';
import { tick } from '../../view';

/** Metres a second: a run. */
export const runningSpeed = 7;
/** Metres. The autopilot circles the origin at this distance. */
export const patrolRadius = 6;
/** The share of a change of velocity that is made each second. It turns about as quickly as a player in a shooter. */
const agility = 9;
/** Seconds. A pause lets the user watch each method deal with a stop, and then the autopilot takes over. */
const restAfterSteering = 1;
/** Seconds for which one tap steers. */
const dashTime = 0.6;

/** Round the circle, back towards it after being steered away, and from side to side at uneven intervals. */
function autopilot({ x, y }: Vec3, time: number): Point {
  const strafeTime = 0.55;
  const strafeAngle = 0.9;
  const unevenness = 0.45 * Math.sin(1.3 * time);
  const isStrafingLeft = Math.floor(time / strafeTime + unevenness) % 2 === 1;

  const along = Math.atan2(y, x) + Math.PI / 2;
  const homewards = Math.atan((Math.hypot(x, y) - patrolRadius) / patrolRadius);
  const heading = along + homewards + (isStrafingLeft ? strafeAngle : -strafeAngle);
  return [Math.cos(heading), Math.sin(heading)];
}

/** A player who strafes round the arena whenever the user is not steering. */
export class Pilot {
  position: Vec3 = { x: patrolRadius, y: 0, z: 0 };
  private velocity: Point = [0, 0];
  private time = 0;
  private stick: Point = [0, 0];
  private releaseTime = -Infinity;

  /** Steers in a direction until it is released. */
  hold(stick: Point): void {
    this.stick = stick;
    this.releaseTime = Infinity;
  }

  release(): void {
    if (this.releaseTime === Infinity) this.releaseTime = this.time;
  }

  /** Steers in a direction for a moment. */
  dash(stick: Point): void {
    this.stick = stick;
    this.releaseTime = this.time + dashTime;
  }

  step(): void {
    const [towardsX, towardsY] = this.direction();
    const scale = runningSpeed / (Math.hypot(towardsX, towardsY) || 1);
    const [oldX, oldY] = this.velocity;
    const x = oldX + (towardsX * scale - oldX) * agility * tick;
    const y = oldY + (towardsY * scale - oldY) * agility * tick;
    this.velocity = [x, y];
    this.position = { x: this.position.x + x * tick, y: this.position.y + y * tick, z: 0 };
    this.time += tick;
  }

  private direction(): Point {
    if (this.time < this.releaseTime) return this.stick;
    if (this.time < this.releaseTime + restAfterSteering) return [0, 0];
    return autopilot(this.position, this.time);
  }
}

const keyDirections = new Map<string, Point>([
  ['ArrowLeft', [-1, 0]],
  ['ArrowRight', [1, 0]],
  ['ArrowUp', [0, 1]],
  ['ArrowDown', [0, -1]],
  ['KeyA', [-1, 0]],
  ['KeyD', [1, 0]],
  ['KeyW', [0, 1]],
  ['KeyS', [0, -1]],
]);

function steerByKeys(canvas: HTMLCanvasElement, pilot: Pilot): void {
  const held = new Set<Point>();
  const steer = () => {
    if (held.size === 0) pilot.release();
    else pilot.hold([...held].reduce(([x, y], [dx, dy]) => [x + dx, y + dy]));
  };
  canvas.tabIndex = 0;
  canvas.addEventListener('keydown', (event) => {
    const direction = keyDirections.get(event.code);
    if (!direction || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    held.add(direction);
    steer();
  });
  canvas.addEventListener('keyup', (event) => {
    const direction = keyDirections.get(event.code);
    if (direction && held.delete(direction)) steer();
  });
  canvas.addEventListener('blur', () => {
    held.clear();
    steer();
  });
}

/** A finger may be starting to scroll, so it steers only once it has turned out to be a tap. */
function steerByPointer(canvas: HTMLCanvasElement, pilot: Pilot): void {
  let isFinger = false;
  const fromCentre = (event: MouseEvent): Point => [
    event.offsetX - canvas.clientWidth / 2,
    canvas.clientHeight / 2 - event.offsetY,
  ];
  canvas.addEventListener('pointerdown', (event) => {
    isFinger = event.pointerType !== 'mouse';
    if (isFinger || event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    pilot.hold(fromCentre(event));
  });
  canvas.addEventListener('pointermove', (event) => {
    if (!isFinger && canvas.hasPointerCapture(event.pointerId)) pilot.hold(fromCentre(event));
  });
  canvas.addEventListener('lostpointercapture', () => pilot.release());
  canvas.addEventListener('click', (event) => {
    if (isFinger) pilot.dash(fromCentre(event));
  });
}

/** Steers by the arrow keys or WASD while the canvas has the focus, towards a held mouse, or towards a tap. */
export function steerFrom(canvas: HTMLCanvasElement, pilot: Pilot): void {
  steerByKeys(canvas, pilot);
  steerByPointer(canvas, pilot);
}
