import type { Vec3 } from 'deadeye';
import * as three from 'three';
import { overlay } from '../../overlay';
import { Space } from '../../space';
import { colours, element, type Context } from '../../view';
import { chosenArc, longestTime, type Arc, type Arcs } from './arcs';
import { Handles } from './handles';
import { landingTime, vectorOf, type schema, type Settings } from './settings';

/** An arc that is not chosen is left out of the frame if it is more than this many times the size of all else. */
const mostSizeRatio = 8;
/** The camera closes in when what it frames spans less than this share of the picture. */
const leastSpan = 0.45;
const shadowColour = '#55657f';

function sizeOf(points: Vec3[]): number {
  const box = new three.Box3().setFromPoints(points.map((point) => new three.Vector3().copy(point)));
  return box.getSize(new three.Vector3()).length();
}

/** Puts a solid whose size is in pixels at a point. */
function placeMarker(space: Space, solid: three.Mesh, point: Vec3): void {
  solid.position.copy(point);
  solid.scale.setScalar(space.pixelSize(point));
}

/** One arc: its line, its shadow, a ring at its end and the ball that flies it. */
class DrawnArc {
  private readonly line: (points: Vec3[]) => void;
  private readonly shadow: (points: Vec3[]) => void;
  private readonly ball: three.Mesh;
  private readonly ring: three.Mesh;
  private arc?: Arc;

  constructor(
    private readonly space: Space,
    colour: string,
    { isDashed = false } = {},
  ) {
    this.line = space.line(colour, 3, isDashed);
    this.shadow = space.line(shadowColour, 1);
    this.ball = space.ball(5, colour);
    this.ring = space.solid(new three.TorusGeometry(12, 1.5, 8, 32), colour);
  }

  show(arc: Arc | undefined): void {
    this.arc = arc;
    const points = arc?.points ?? [];
    this.line(points);
    this.shadow(points.map((point) => ({ ...point, z: 0 })));
    this.ball.visible = arc !== undefined;
    this.ring.visible = arc !== undefined;
  }

  placeAt(time: number): void {
    if (!this.arc) return;
    const { points, duration } = this.arc;
    const last = points.length - 1;
    const index = time < duration ? (last * time) / duration : last;
    const before = new three.Vector3().copy(points[Math.floor(index)]);
    placeMarker(this.space, this.ball, before.lerp(points[Math.ceil(index)], index % 1));
    placeMarker(this.space, this.ring, points[last]);
  }
}

/** The arcs in 3D, with a camera that keeps them in sight. */
export class AimPicture {
  private readonly space: Space;
  private readonly values: Settings;
  private readonly handles: Handles;
  private readonly drawnArcs: Record<'low' | 'high' | 'textbook', DrawnArc>;
  private readonly runner: three.Mesh;
  private readonly route: (points: Vec3[]) => void;
  private readonly gap: (points: Vec3[]) => void;
  private readonly caption = element('span', { className: 'caption' });
  /** What the camera must show. */
  private framed: Vec3[] = [];
  private fittedAspect = NaN;

  constructor({ stage, values, changed, redraw }: Context<typeof schema>) {
    const eye = { x: 14, y: -47, z: 22 };
    const focus = { x: 0, y: 0, z: 6 };
    const space = new Space(stage, { description: 'Arcs from the shooter to the moving target', eye, focus, redraw });
    this.space = space;
    this.values = values;
    // The camera stays above what it looks at, and so above the ground.
    space.orbit.maxPolarAngle = Math.PI / 2;
    this.drawnArcs = {
      low: new DrawnArc(space, colours.sky),
      high: new DrawnArc(space, colours.green),
      textbook: new DrawnArc(space, colours.red, { isDashed: true }),
    };
    this.runner = space.ball(7, colours.white);
    this.route = space.line(colours.yellow, 1.5);
    this.gap = space.line(colours.pink, 2);
    this.handles = new Handles(space, values, {
      moved: changed,
      released: () => {
        if (!this.showsAll()) this.fit();
        redraw();
      },
    });
    const fitButton = element('button', { className: 'corner', onclick: () => this.fit() }, 'Fit');
    overlay(space.canvas, this.caption, fitButton, ...Object.values(this.handles.grips));
  }

  show(arcs: Arcs): void {
    this.drawnArcs.low.show(arcs.low);
    this.drawnArcs.high.show(arcs.high);
    this.drawnArcs.textbook.show(arcs.textbook);
    const missed = arcs.low.shot.status === 'ok' ? arcs.textbook : arcs.low;
    this.gap(missed ? [...missed.points.slice(-1), missed.shot.point] : []);
    this.route([this.targetAt(0), this.targetAt(Math.max(longestTime(arcs), 1))]);

    this.framed = this.pointsToFrame(arcs);
    // A camera that moved during a drag would pull the handle from under the pointer.
    if (this.handles.isDragging) return;
    this.space.updateCamera();
    if (!this.showsAll() || this.space.spanOf(this.framed) < leastSpan) this.fit();
  }

  /** Draws the moment that is this many seconds after the launch. */
  draw(time: number): void {
    this.space.updateCamera();
    if (this.space.camera.aspect !== this.fittedAspect) this.fit();
    this.caption.textContent = `${time.toFixed(2)} s`;
    this.handles.place();
    placeMarker(this.space, this.runner, this.targetAt(time));
    for (const arc of Object.values(this.drawnArcs)) arc.placeAt(time);
    this.space.draw();
  }

  private targetAt(time: number): Vec3 {
    const velocity = new three.Vector3().copy(vectorOf(this.values, 'velocity'));
    return velocity.multiplyScalar(Math.min(time, landingTime(this.values))).add(vectorOf(this.values, 'target'));
  }

  private pointsToFrame(arcs: Arcs): Vec3[] {
    const chosen = chosenArc(arcs, this.values);
    const handles = [this.handles.positionOf('target'), this.handles.positionOf('velocity')];
    const points = [...handles, ...arcs.low.points, ...chosen.points, chosen.shot.point];
    const size = sizeOf(points);
    for (const arc of [arcs.high, arcs.textbook]) {
      if (arc && sizeOf(arc.points) <= mostSizeRatio * size) points.push(...arc.points);
    }
    return points;
  }

  private showsAll(): boolean {
    return this.framed.every((point) => this.space.toPixels(point));
  }

  private fit(): void {
    this.space.fit(this.framed);
    this.fittedAspect = this.space.camera.aspect;
  }
}
