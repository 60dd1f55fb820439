import type { Vec3 } from 'deadeye';
import * as three from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { Line2 } from 'three/addons/lines/Line2.js';
import { LineGeometry } from 'three/addons/lines/LineGeometry.js';
import { LineMaterial } from 'three/addons/lines/LineMaterial.js';
import type { Point } from './sketch';
import { colours, degree, element } from './view';

/** The ground's half-width and the side of its squares, in metres, until a fit scales them. */
const groundReach = 70;
const groundSquare = 5;
/** A narrower canvas than this zooms out, so that it shows as much from side to side. */
const widestAspect = 1.6;
/** The share of the picture's width or height that a fit fills. The rest leaves room for markers and captions. */
const fitShare = 0.8;
/** A fit comes no closer than this, in metres, even to a single point. */
const closestFit = 8;
/** The camera sees from this share of the fitted distance to this multiple of it. */
const nearShare = 0.01;
const farMultiple = 60;
/** Dashes and the gaps between them, as shares of their line's length. */
const dashShare = 0.02;
const gapShare = 0.014;

/** Drawn square by square, because some drivers drop a long line that passes behind the camera. */
function groundGrid(): three.LineSegments {
  const ends: number[] = [];
  for (let across = -groundReach; across <= groundReach; across += groundSquare) {
    for (let along = -groundReach; along < groundReach; along += groundSquare) {
      ends.push(across, along, 0, across, along + groundSquare, 0);
      ends.push(along, across, 0, along + groundSquare, across, 0);
    }
  }
  const geometry = new three.BufferGeometry().setAttribute('position', new three.Float32BufferAttribute(ends, 3));
  return new three.LineSegments(geometry, new three.LineBasicMaterial({ color: colours.grid }));
}

export interface SpaceOptions {
  /** Of the picture, for a screen reader. */
  description: string;
  eye: Vec3;
  focus: Vec3;
  /** Called when the camera has moved. */
  redraw(): void;
}

/** A 3D scene over a ground grid, with z up and a camera that orbits. */
export class Space {
  readonly canvas: HTMLCanvasElement;
  readonly scene = new three.Scene();
  readonly camera = new three.PerspectiveCamera(40, 1, 0.5, 3000);
  readonly orbit: OrbitControls;
  private readonly ground = groundGrid();
  private readonly renderer: three.WebGLRenderer;

  /** Throws a sentence for the user if the browser has no WebGL. */
  constructor(stage: HTMLElement, { description, eye, focus, redraw }: SpaceOptions) {
    this.canvas = element('canvas', { className: 'tall', role: 'img', ariaLabel: description, tabIndex: 0 });
    const context = this.canvas.getContext('webgl2', { antialias: true });
    if (!context) {
      throw new Error(
        'This picture needs WebGL 2, which this browser lacks or has turned off. ' +
          'Turn on its hardware acceleration, or try another browser.',
      );
    }
    stage.append(this.canvas);
    this.renderer = new three.WebGLRenderer({ canvas: this.canvas, context });
    this.renderer.setClearColor(colours.panel);
    this.camera.up.set(0, 0, 1);
    this.camera.position.copy(eye);
    this.orbit = new OrbitControls(this.camera, this.canvas);
    this.orbit.target.copy(focus);
    this.orbit.listenToKeyEvents(this.canvas);
    this.orbit.addEventListener('change', redraw);
    this.letSwipesScroll();
    const light = new three.HemisphereLight('#ffffff', '#8890a8', 3);
    light.position.set(0, 1, 9);
    this.scene.add(this.ground, light);
  }

  solid(geometry: three.BufferGeometry, color: string): three.Mesh {
    const mesh = new three.Mesh(geometry, new three.MeshLambertMaterial({ color }));
    this.scene.add(mesh);
    return mesh;
  }

  ball(radius: number, colour: string): three.Mesh {
    return this.solid(new three.SphereGeometry(radius, 20, 14), colour);
  }

  /** Adds a line whose width is in pixels. Gives a function that sets its points. */
  line(color: string, linewidth: number, dashed = false): (points: Vec3[]) => void {
    const material = new LineMaterial({ color, linewidth, dashed, dashSize: dashShare, gapSize: gapShare });
    const line = new Line2(new LineGeometry(), material);
    this.scene.add(line);
    return (points) => {
      line.visible = points.length > 1;
      if (!line.visible) return;
      line.geometry.dispose();
      line.geometry = new LineGeometry().setPositions(points.flatMap(({ x, y, z }) => [x, y, z]));
      line.computeLineDistances();
      const distances = line.geometry.getAttribute('instanceDistanceEnd');
      material.dashScale = 1 / (distances.getX(distances.count - 1) || 1);
    };
  }

  rayThrough(event: MouseEvent): three.Ray {
    const box = this.canvas.getBoundingClientRect();
    const onScreen = this.toClip([event.clientX - box.left, event.clientY - box.top]);
    const caster = new three.Raycaster();
    caster.setFromCamera(onScreen, this.camera);
    return caster.ray;
  }

  /** Where a point is drawn, in pixels from the canvas's top left corner. Undefined if it is out of the picture. */
  toPixels(point: Vec3): Point | undefined {
    const { x, y, z } = this.project(point);
    if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > 1) return undefined;
    return [((1 + x) * this.canvas.clientWidth) / 2, ((1 - y) * this.canvas.clientHeight) / 2];
  }

  /** The point that is drawn at these pixels, and is as deep in the picture as another. */
  fromPixels(pixels: Point, asDeepAs: Vec3): three.Vector3 {
    const { x, y } = this.toClip(pixels);
    return new three.Vector3(x, y, this.project(asDeepAs).z).unproject(this.camera);
  }

  /** The length that one pixel covers at a point. */
  pixelSize(point: Vec3): number {
    return (2 * this.camera.position.distanceTo(point) * this.slopeOfView()) / this.canvas.clientHeight;
  }

  /** The share of the picture's width or height, whichever is more, that these points span. */
  spanOf(points: Vec3[]): number {
    const size = new three.Box3()
      .setFromPoints(points.map((point) => this.project(point)))
      .getSize(new three.Vector3());
    return Math.max(size.x, size.y) / 2;
  }

  /** Moves the camera, without turning it, until these points fill the picture. The ground grows to lie under them. */
  fit(points: Vec3[]): void {
    this.updateCamera();
    const { camera, orbit } = this;
    const toCameraAxes = camera.quaternion.clone().invert();
    const turned = points.map((point) => new three.Vector3().copy(point).applyQuaternion(toCameraAxes));
    const centre = new three.Box3().setFromPoints(turned).getCenter(new three.Vector3());
    const slope = fitShare * this.slopeOfView();
    let distance = closestFit;
    for (const point of turned) {
      const { x, y, z } = point.sub(centre);
      const offAxis = Math.max(Math.abs(x) / camera.aspect, Math.abs(y));
      distance = Math.max(distance, z + offAxis / slope, z + closestFit);
    }
    orbit.target.copy(centre).applyQuaternion(camera.quaternion);
    camera.position.set(0, 0, distance).applyQuaternion(camera.quaternion).add(orbit.target);
    camera.near = nearShare * distance;
    camera.far = farMultiple * Math.max(distance, groundReach);
    camera.updateProjectionMatrix();
    this.updateCamera();

    const reach = points.reduce((most, { x, y }) => Math.max(most, Math.abs(x), Math.abs(y)), groundReach);
    const doublings = Math.ceil(Math.log2(Math.max(reach, distance / 2) / groundReach));
    this.ground.scale.setScalar(2 ** doublings);
  }

  /** Brings the camera up to date with the canvas's size and the user's orbiting. */
  updateCamera(): void {
    const { width, height, clientWidth, clientHeight } = this.canvas;
    const hasSize =
      width === Math.floor(clientWidth * devicePixelRatio) && height === Math.floor(clientHeight * devicePixelRatio);
    if (!hasSize && this.canvas.isConnected) {
      this.renderer.setDrawingBufferSize(clientWidth, clientHeight, devicePixelRatio);
      this.camera.aspect = clientWidth / clientHeight;
      this.camera.zoom = Math.min(1, this.camera.aspect / widestAspect);
      this.camera.updateProjectionMatrix();
    }
    this.orbit.update();
    this.camera.updateMatrixWorld();
  }

  draw(): void {
    this.updateCamera();
    this.renderer.render(this.scene, this.camera);
  }

  /** A finger that moves up or down scrolls the page. The browser takes a few pixels to tell, so their turn is undone. */
  private letSwipesScroll(): void {
    this.canvas.style.touchAction = 'pan-y';
    const eyeBefore = new three.Vector3();
    this.canvas.addEventListener('pointerdown', () => eyeBefore.copy(this.camera.position));
    this.canvas.addEventListener('pointercancel', () => {
      this.camera.position.copy(eyeBefore);
      this.orbit.update();
    });
  }

  /** The tangent of the angle from the middle of the picture to its top. */
  private slopeOfView(): number {
    return Math.tan((this.camera.getEffectiveFOV() * degree) / 2);
  }

  private project(point: Vec3): three.Vector3 {
    return new three.Vector3().copy(point).project(this.camera);
  }

  private toClip([x, y]: Point): three.Vector2 {
    return new three.Vector2((2 * x) / this.canvas.clientWidth - 1, 1 - (2 * y) / this.canvas.clientHeight);
  }
}
