// Text and marks that keep their size on the screen.
import type { Vec3 } from 'deadeye';
import * as three from 'three';
import { colours, element } from '../../view';
import { drawOrder, layers, type Mark } from './look';

const font = 'system-ui, sans-serif';

/** Centred, with a dark rim so that it reads on any wall. */
function textureOf(text: string, colour: string, width: number, height: number, style: string): three.Texture {
  const canvas = element('canvas', { width, height });
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  Object.assign(pen, { font: `${style} ${font}`, textAlign: 'center', lineJoin: 'round', lineWidth: 7 });
  Object.assign(pen, { strokeStyle: colours.panel, fillStyle: colour });
  const { actualBoundingBoxAscent, actualBoundingBoxDescent } = pen.measureText(text);
  const baseline = (height + actualBoundingBoxAscent - actualBoundingBoxDescent) / 2;
  pen.strokeText(text, width / 2, baseline);
  pen.fillText(text, width / 2, baseline);
  const texture = new three.CanvasTexture(canvas);
  texture.colorSpace = three.SRGBColorSpace;
  return texture;
}

/** One mark at any number of points. */
export class Markers extends three.Points {
  constructor({ glyph, colour, pixels }: Mark) {
    const map = textureOf(glyph, colour, 64, 64, 'bold 64px');
    const onScreen = { size: pixels, sizeAttenuation: false, transparent: true, depthTest: false };
    super(undefined, new three.PointsMaterial({ map, ...onScreen }));
    this.renderOrder = drawOrder.marks;
    this.layers.set(layers.marks);
  }

  show(points: Vec3[]): void {
    this.geometry.dispose();
    this.geometry = new three.BufferGeometry().setFromPoints(points.map((point) => new three.Vector3().copy(point)));
  }
}

/** A label's texture and its height on the screen, in pixels. */
const labelSize = { width: 320, height: 48, onScreen: 20 };

/** A line of text over a player's head. */
export class Label extends three.Sprite {
  private text = '';

  constructor() {
    super(new three.SpriteMaterial({ depthTest: false }));
    this.center.set(0.5, 0);
    this.renderOrder = drawOrder.marks;
  }

  /** `pixelSize` is the length that a pixel covers there. */
  place(position: Vec3, pixelSize: number): void {
    const height = labelSize.onScreen * pixelSize;
    this.position.copy(position);
    this.scale.set((height * labelSize.width) / labelSize.height, height, 1);
  }

  write(text: string): void {
    if (text === this.text) return;
    this.text = text;
    this.material.map?.dispose();
    this.material.map = textureOf(text, colours.white, labelSize.width, labelSize.height, '600 32px');
    this.material.needsUpdate = true;
  }
}
