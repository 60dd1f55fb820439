// The shooter, the target and its velocity, as things to drag. Each is a solid in the scene, under a clear grip in the
// page. A grip takes its pointer's events away from the canvas, so a drag neither turns the camera nor scrolls a phone.
import type { Vec3 } from 'deadeye';
import * as three from 'three';
import { nearestAllowed } from '../../settings';
import type { Point } from '../../sketch';
import type { Space } from '../../space';
import { colours, element } from '../../view';
import { schema, vectorOf, type Handle, type Settings } from './settings';

/** Pixels that the velocity's handle keeps from the target's, so that either can be grabbed. A grip is 36 across. */
const leastSeparation = 40;
/** Dragged values are rounded to a tenth. */
const stepsPerUnit = 10;
const names: Handle[] = ['velocity', 'shooter', 'target'];
const captions = { shooter: 'Shooter', target: 'Target', velocity: 'Velocity' };

interface Drag {
  name: Handle;
  pointerId: number;
  /** Whether it moves up and down, and not over the ground. */
  isVertical: boolean;
  plane: three.Plane;
  /** What is added to the pointer's place on the plane to give the setting. */
  offset: three.Vector3;
}

export interface DragListener {
  moved(): void;
  released(): void;
}

export class Handles {
  readonly grips = {} as Record<Handle, HTMLElement>;
  private readonly solids: Record<Handle, three.Mesh>;
  private drag?: Drag;

  constructor(
    private readonly space: Space,
    private readonly values: Settings,
    private readonly listener: DragListener,
  ) {
    // These sizes are in pixels.
    this.solids = {
      shooter: space.solid(new three.BoxGeometry(17, 17, 17), colours.white),
      target: space.ball(11, colours.yellow),
      velocity: space.solid(new three.OctahedronGeometry(9), colours.yellow),
    };
    for (const name of names) this.grips[name] = this.makeGrip(name);
    // If the view is left during a drag, the event goes to the document and not to the grip.
    addEventListener('lostpointercapture', (event) => this.endDrag(event));
  }

  get isDragging(): boolean {
    return this.drag !== undefined;
  }

  /** The velocity's handle is where the target would be in a second. */
  positionOf(name: Handle): three.Vector3 {
    const position = new three.Vector3().copy(vectorOf(this.values, name));
    return name === 'velocity' ? position.add(vectorOf(this.values, 'target')) : position;
  }

  /** Puts the solids and their grips in place for the camera as it is now. */
  place(): void {
    for (const name of names) {
      const position = name === 'velocity' ? this.clearOfTarget(this.positionOf(name)) : this.positionOf(name);
      this.solids[name].position.copy(position);
      this.solids[name].scale.setScalar(this.space.pixelSize(position));
      const pixels = this.space.toPixels(position);
      this.grips[name].hidden = !pixels && this.drag?.name !== name;
      if (pixels) this.grips[name].style.translate = `${pixels[0]}px ${pixels[1]}px`;
    }
  }

  private clearOfTarget(position: Vec3): Vec3 {
    const target = this.space.toPixels(this.positionOf('target'));
    const own = this.space.toPixels(position);
    if (!target || !own || this.drag?.name === 'velocity') return position;
    const away = new three.Vector2(own[0] - target[0], own[1] - target[1]);
    if (away.length() >= leastSeparation) return position;
    // A still target's waits above it.
    if (away.lengthSq() === 0) away.set(0, -1);
    away.setLength(leastSeparation);
    const moved: Point = [target[0] + away.x, target[1] + away.y];
    return this.space.fromPixels(moved, position);
  }

  private makeGrip(name: Handle): HTMLElement {
    const grip = element('div', { className: 'grip', id: `${name}-grip` }, element('span', {}, captions[name]));
    grip.addEventListener('pointerdown', (event) => {
      if (event.button !== 0 || this.drag) return;
      grip.setPointerCapture(event.pointerId);
      this.drag = this.beginDrag(name, event);
    });
    grip.addEventListener('pointermove', (event) => this.move(event));
    grip.addEventListener('wheel', (event) => {
      event.preventDefault();
      this.space.canvas.dispatchEvent(new WheelEvent('wheel', event));
    });
    return grip;
  }

  private beginDrag(name: Handle, event: PointerEvent): Drag {
    const ray = this.space.rayThrough(event);
    const isVertical = event.shiftKey;
    const normal = isVertical ? ray.direction.clone().setZ(0).normalize() : new three.Vector3(0, 0, 1);
    const position = this.positionOf(name);
    const plane = new three.Plane().setFromNormalAndCoplanarPoint(normal, position);
    const grabbed = ray.intersectPlane(plane, new three.Vector3()) ?? position;
    // The velocity's handle may be drawn away from its true place, so it comes to the pointer.
    const offset = name === 'velocity' ? this.positionOf('target').negate() : position.clone().sub(grabbed);
    return { name, pointerId: event.pointerId, isVertical, plane, offset };
  }

  private endDrag({ pointerId }: PointerEvent): void {
    if (pointerId !== this.drag?.pointerId) return;
    this.drag = undefined;
    this.listener.released();
  }

  private move(event: PointerEvent): void {
    if (event.pointerId !== this.drag?.pointerId) return;
    if (event.shiftKey !== this.drag.isVertical) this.drag = this.beginDrag(this.drag.name, event);
    const { name, isVertical, plane, offset } = this.drag;
    const point = this.space.rayThrough(event).intersectPlane(plane, new three.Vector3());
    if (!point) return;
    point.add(offset);
    const set = (axis: 'X' | 'Y' | 'Z', value: number) => {
      const key = `${name}${axis}` as const;
      this.values[key] = nearestAllowed(schema[key], Math.round(value * stepsPerUnit) / stepsPerUnit);
    };
    if (isVertical) {
      set('Z', point.z);
    } else {
      set('X', point.x);
      set('Y', point.y);
    }
    this.listener.moved();
  }
}
