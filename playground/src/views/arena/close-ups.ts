// One player from the shooter's eye, twice and side by side: in the present, and as the server rewinds them.
import type { Vec3 } from 'deadeye';
import * as three from 'three';
import { colours, element } from '../../view';
import { layers } from './look';
import { muzzle } from './weapons';

/** In metres: the least that a half shows, and how far before and behind the player it draws. */
const frame = { height: 2.5, width: 3, depth: 1.6 };
/** Metres from the feet to the middle of the picture, which leaves room for a caption. */
const focusHeight = 1.05;
const halves = [[layers.present], [layers.rewound, layers.wireFrame]];

export class CloseUps {
  readonly canvas = element('canvas', {
    role: 'img',
    ariaLabel: 'The present and the rewound hit boxes, side by side',
  });
  private readonly captions = halves.map(() => element('figcaption'));
  readonly element = element('figure', { className: 'close-ups' }, this.canvas, ...this.captions);
  private readonly renderer = new three.WebGLRenderer({ canvas: this.canvas, antialias: true });
  private readonly camera = new three.PerspectiveCamera();
  /** Lines half a metre apart, against which the two halves can be compared. */
  private readonly ruler = new three.GridHelper(16, 32, colours.grid, colours.grid);

  constructor(private readonly scene: three.Scene) {
    this.renderer.setClearColor(colours.panel);
    this.renderer.setScissorTest(true);
    this.camera.up.set(0, 0, 1);
    this.camera.position.copy(muzzle);
    this.ruler.layers.set(layers.closeUp);
    this.ruler.up.set(0, 0, 1);
    this.ruler.geometry.rotateX(Math.PI / 2);
    scene.add(this.ruler);
  }

  caption(present: string, rewound: string): void {
    [present, rewound].forEach((text, i) => {
      if (this.captions[i].textContent !== text) this.captions[i].textContent = text;
    });
  }

  /** The shooter's ray through a point of either half, and whether that is the rewound one. */
  rayThrough({ offsetX, offsetY }: MouseEvent): { ray: three.Ray; isRewound: boolean } {
    const across = (2 * offsetX) / this.canvas.clientWidth;
    const caster = new three.Raycaster();
    caster.setFromCamera(
      new three.Vector2(2 * (across % 1) - 1, 1 - (2 * offsetY) / this.canvas.clientHeight),
      this.camera,
    );
    return { ray: caster.ray, isRewound: across >= 1 };
  }

  /** Both halves are centred on the same place, which is where the shooter sees the player's feet. */
  draw(feet: Vec3): void {
    const { clientWidth, clientHeight } = this.canvas;
    const halfWidth = clientWidth / 2;
    const size = this.renderer.getSize(new three.Vector2());
    if (size.x !== clientWidth || size.y !== clientHeight) {
      this.renderer.setDrawingBufferSize(clientWidth, clientHeight, devicePixelRatio);
    }
    this.frameOn(new three.Vector3(feet.x, feet.y, feet.z + focusHeight), halfWidth / clientHeight);
    halves.forEach((ownLayers, i) => {
      this.camera.layers.disableAll();
      for (const shown of [...ownLayers, layers.marks, layers.closeUp]) this.camera.layers.enable(shown);
      this.renderer.setViewport(i * halfWidth, 0, halfWidth, clientHeight);
      this.renderer.setScissor(i * halfWidth, 0, halfWidth, clientHeight);
      this.renderer.render(this.scene, this.camera);
    });
  }

  private frameOn(focus: three.Vector3, aspect: number): void {
    const range = focus.distanceTo(muzzle);
    const height = Math.max(frame.height, frame.width / aspect);
    this.camera.fov = three.MathUtils.radToDeg(2 * Math.atan2(height / 2, range));
    this.camera.aspect = aspect;
    this.camera.near = Math.max(range - frame.depth, range / 10);
    this.camera.far = range + frame.depth;
    this.camera.lookAt(focus);
    this.camera.updateProjectionMatrix();
    this.ruler.position.copy(focus).lerp(muzzle, -frame.depth / 2 / range);
    this.ruler.lookAt(this.camera.position);
  }
}
