import * as three from 'three';
import { Space } from '../../space';
import { colours } from '../../view';
import { mostProjectiles, schema } from './settings';
import type { Frame } from './swarm';

const calm = new three.Color(colours.red);
const flashing = new three.Color(colours.yellow);

/** Projectiles as points, and targets as balls that flash when they are hit. */
export class SwarmPicture {
  private readonly space: Space;
  private readonly positions = new three.BufferAttribute(new Float32Array(3 * mostProjectiles), 3);
  private readonly projectiles: three.Points;
  private readonly balls: three.InstancedMesh;
  private shown?: Frame;

  constructor(stage: HTMLElement, redraw: () => void) {
    const eye = { x: 0, y: -88, z: 92 };
    const focus = { x: 0, y: -6, z: 0 };
    this.space = new Space(stage, { description: 'Spirals of projectiles among moving targets', eye, focus, redraw });
    this.projectiles = new three.Points(
      new three.BufferGeometry().setAttribute('position', this.positions),
      new three.PointsMaterial({
        color: colours.sky,
        size: 1.3,
        sizeAttenuation: false,
        transparent: true,
        opacity: 0.6,
      }),
    );
    const sphere = new three.SphereGeometry(1, 14, 10);
    this.balls = new three.InstancedMesh(sphere, new three.MeshLambertMaterial(), schema.targets.max);
    for (const part of [this.projectiles, this.balls]) {
      // Their bounds change at every tick.
      part.frustumCulled = false;
      part.visible = false;
      this.space.scene.add(part);
    }
  }

  draw(frame: Frame | undefined): void {
    if (frame && frame !== this.shown) this.take(frame);
    this.space.draw();
  }

  private take(frame: Frame): void {
    const { balls, positions, projectiles } = this;
    this.shown = frame;
    positions.set(frame.projectiles);
    positions.addUpdateRange(0, frame.projectiles.length);
    positions.needsUpdate = true;
    projectiles.geometry.setDrawRange(0, frame.projectiles.length / 3);
    projectiles.visible = true;

    const placement = new three.Matrix4().makeScale(frame.radius, frame.radius, frame.radius);
    const colour = new three.Color();
    frame.targets.forEach(({ position: { x, y, z }, flash }, index) => {
      balls.setMatrixAt(index, placement.setPosition(x, y, z));
      balls.setColorAt(index, colour.lerpColors(calm, flashing, flash));
    });
    balls.count = frame.targets.length;
    balls.visible = balls.count > 0;
    balls.instanceMatrix.needsUpdate = true;
    if (balls.instanceColor) balls.instanceColor.needsUpdate = true;
  }
}
