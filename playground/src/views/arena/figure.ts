// Draws a player's hit boxes, as they are now or as the server rewinds them.
import * as three from 'three';
import { drawOrder, layers, palette } from './look';
import { bodyParts, stanceAt, type BodyPart, type Player } from './rig';
import { tickRate } from './weapons';

/** Few enough that a wire frame stays readable. */
const segments = { around: 10, along: 6, cap: 3 };

function geometryOf({ box: { shape, position, radius, extent } }: BodyPart): three.BufferGeometry {
  const arm = new three.Vector3().copy(extent);
  const alongArm = new three.Quaternion().setFromUnitVectors(new three.Vector3(0, 1, 0), arm.clone().normalize());
  let geometry: three.BufferGeometry = new three.SphereGeometry(radius, segments.around, segments.along).rotateX(
    Math.PI / 2,
  );
  if (shape === 'box') geometry = new three.BoxGeometry(2 * extent.x, 2 * extent.y, 2 * extent.z);
  if (shape === 'capsule') {
    geometry = new three.CapsuleGeometry(radius, 2 * arm.length(), segments.cap, segments.around).applyQuaternion(
      alongArm,
    );
  }
  return geometry.translate(position.x, position.y, position.z);
}

export type Style = 'present' | 'rewound' | 'shooter';

function solidPart(geometry: three.BufferGeometry, colour: string): three.Mesh[] {
  const body = new three.Mesh(geometry, new three.MeshLambertMaterial({ color: colour }));
  body.renderOrder = drawOrder.present;
  const behindWalls = { color: palette.hidden, depthTest: false, depthWrite: false };
  const hidden = new three.Mesh(geometry, new three.MeshBasicMaterial(behindWalls));
  hidden.renderOrder = drawOrder.hidden;
  return [body, hidden];
}

function ghostPart(geometry: three.BufferGeometry): three.Object3D[] {
  const overAll = { color: palette.rewound, transparent: true, depthTest: false };
  const body = new three.Mesh(geometry, new three.MeshBasicMaterial({ ...overAll, opacity: 0.45 }));
  const edges = new three.LineSegments(
    new three.EdgesGeometry(geometry),
    new three.LineBasicMaterial({ ...overAll, opacity: 0.5 }),
  );
  body.renderOrder = drawOrder.rewound;
  edges.renderOrder = drawOrder.rewound;
  body.layers.set(layers.rewound);
  edges.layers.set(layers.wireFrame);
  return [body, edges];
}

export class Figure extends three.Group {
  constructor(private readonly style: Style) {
    super();
    for (const part of bodyParts) {
      const geometry = geometryOf(part);
      const drawn = style === 'rewound' ? ghostPart(geometry) : solidPart(geometry, palette[style]);
      this.add(new three.Group().add(...drawn));
    }
    if (style === 'present') this.traverse((object) => object.layers.set(layers.present));
  }

  /** Between two ticks the bones are blended, as a scene's history blends them. */
  pose(player: Player, tick: number): void {
    const before = Math.floor(tick);
    const [earlier, later] = [before, before + 1].map((whole) => stanceAt(player, whole / tickRate).bones);
    this.children.forEach((bone, i) => {
      const [from, to] = [earlier[i], later[i]].map(({ rotation: { x, y, z, w } }) => new three.Quaternion(x, y, z, w));
      bone.position.copy(earlier[i].position).lerp(later[i].position, tick - before);
      bone.quaternion.slerpQuaternions(from, to, tick - before);
    });
  }

  /** Colours the part that was hit, and no other. */
  markStruck(part: number | undefined): void {
    this.children.forEach((bone, i) => {
      const colours = [palette[this.style], this.style === 'rewound' ? palette.rewound : palette.hidden];
      bone.children.forEach((drawn, k) => {
        const material = (drawn as three.Mesh).material as three.MeshBasicMaterial;
        material.color.set(i === part ? palette.struck : colours[k]);
      });
    });
  }
}
