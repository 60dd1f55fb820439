import type { Vec3 } from 'deadeye';
import * as three from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { Line2 } from 'three/addons/lines/Line2.js';
import { LineGeometry } from 'three/addons/lines/LineGeometry.js';
import { LineMaterial } from 'three/addons/lines/LineMaterial.js';
import { colours, element } from './view';

/** Drawn square by square, because some drivers drop a long line that passes behind the camera. */
function groundGrid(): three.LineSegments {
  const ends: number[] = [];
  for (let a = -70; a <= 70; a += 5)
    for (let b = -70; b < 70; b += 5) ends.push(a, b, 0, a, b + 5, 0, b, a, 0, b + 5, a, 0);
  const geometry = new three.BufferGeometry().setAttribute('position', new three.Float32BufferAttribute(ends, 3));
  return new three.LineSegments(geometry, new three.LineBasicMaterial({ color: colours.grid }));
}

/** A 3D scene over a ground grid, with z up and a camera that orbits. */
export class Space {
  readonly canvas: HTMLCanvasElement;
  readonly scene = new three.Scene();
  readonly camera = new three.PerspectiveCamera(40, 1, 0.5, 3000);
  readonly orbit: OrbitControls;
  private readonly renderer: three.WebGLRenderer;

  constructor(stage: HTMLElement, description: string, eye: Vec3, focus: Vec3) {
    this.canvas = stage.appendChild(
      element('canvas', { className: 'tall', role: 'img', ariaLabel: description, tabIndex: 0 }),
    );
    this.renderer = new three.WebGLRenderer({ canvas: this.canvas, antialias: true });
    this.renderer.setClearColor(colours.panel);
    this.camera.up.set(0, 0, 1);
    this.camera.position.copy(eye);
    this.orbit = new OrbitControls(this.camera, this.canvas);
    this.orbit.target.copy(focus);
    this.orbit.listenToKeyEvents(this.canvas);
    this.scene.add(groundGrid(), new three.HemisphereLight('#ffffff', '#8890a8', 3).translateZ(9));
  }

  solid(geometry: three.BufferGeometry, color: string): three.Mesh {
    const mesh = new three.Mesh(geometry, new three.MeshLambertMaterial({ color }));
    this.scene.add(mesh);
    return mesh;
  }

  ball(radius: number, colour: string): three.Mesh {
    return this.solid(new three.SphereGeometry(radius, 20, 14), colour);
  }

  /** Returns a function that sets its points. */
  line(color: string, linewidth: number, dashed = false): (points: Vec3[]) => void {
    const line = new Line2(
      new LineGeometry(),
      new LineMaterial({ color, linewidth, dashed, dashSize: 0.7, gapSize: 0.5 }),
    );
    this.scene.add(line);
    return (points) => {
      line.visible = points.length > 1;
      if (!line.visible) return;
      line.geometry.dispose();
      line.geometry = new LineGeometry().setPositions(points.flatMap(({ x, y, z }) => [x, y, z]));
      line.computeLineDistances();
    };
  }

  rayThrough(event: PointerEvent): three.Ray {
    const box = this.canvas.getBoundingClientRect();
    const caster = new three.Raycaster();
    caster.setFromCamera(
      new three.Vector2(
        (2 * (event.clientX - box.left)) / box.width - 1,
        1 - (2 * (event.clientY - box.top)) / box.height,
      ),
      this.camera,
    );
    return caster.ray;
  }

  draw(): void {
    const { clientWidth, clientHeight } = this.canvas;
    if (
      this.canvas.width !== Math.floor(clientWidth * devicePixelRatio) ||
      this.canvas.height !== Math.floor(clientHeight * devicePixelRatio)
    ) {
      this.renderer.setDrawingBufferSize(clientWidth, clientHeight, devicePixelRatio);
      this.camera.aspect = clientWidth / clientHeight;
      this.camera.zoom = Math.min(1, this.camera.aspect / 1.6);
      this.camera.updateProjectionMatrix();
    }
    this.orbit.update();
    this.renderer.render(this.scene, this.camera);
  }
}
