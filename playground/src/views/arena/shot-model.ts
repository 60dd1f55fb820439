// Draws what became of a shot: its path, where it met things, and how far its blast got.
import type { Vec3 } from 'deadeye';
import * as three from 'three';
import { Line2 } from 'three/addons/lines/Line2.js';
import { LineGeometry } from 'three/addons/lines/LineGeometry.js';
import { LineMaterial } from 'three/addons/lines/LineMaterial.js';
import { distance } from '../../view';
import { Markers } from './label';
import { drawOrder, layers, marks, palette } from './look';
import type { Outcome } from './play';

/** Metres from its aim within which a shot's own mark takes the place of the crosshair. */
const arrivalDistance = 0.5;

export class ShotModel extends three.Group {
  private readonly path: Line2;
  private readonly blast: three.Mesh;
  private readonly projectile = new Markers({ label: 'Shot', glyph: '●', colour: palette.path, pixels: 16 });
  private readonly aim = new Markers({ label: 'Aim', glyph: '+', colour: palette.path, pixels: 30 });
  private readonly markers = Object.entries(marks).map(([kind, mark]) => ({ kind, points: new Markers(mark) }));

  constructor() {
    super();
    const line = { color: palette.path, linewidth: 2, transparent: true, opacity: 0.9, depthTest: false };
    this.path = new Line2(new LineGeometry(), new LineMaterial(line));
    this.path.renderOrder = drawOrder.path;
    const glow = { color: palette.blast, transparent: true, opacity: 0.4, depthWrite: false, side: three.DoubleSide };
    this.blast = new three.Mesh(undefined, new three.MeshBasicMaterial(glow));
    this.blast.renderOrder = drawOrder.blast;
    this.aim.layers.set(layers.closeUp);
    this.add(this.path, this.blast, this.projectile, this.aim, ...this.markers.map(({ points }) => points));
  }

  /** `blastFan` is a blast's centre and then its outline, or is empty. */
  show({ path, happenings, last }: Outcome, aim: Vec3, blastFan: Vec3[]): void {
    this.path.geometry.dispose();
    this.path.geometry = new LineGeometry().setPositions(path.flatMap(({ x, y, z }) => [x, y, z]));
    const hasArrived = last && distance(last.point, aim) < arrivalDistance;
    this.aim.show(hasArrived ? [] : [aim]);
    for (const { kind, points } of this.markers) {
      points.show(happenings.filter((happening) => happening.kind === kind).map(({ point }) => point));
    }
    const corners = blastFan.map((point) => new three.Vector3().copy(point));
    const indices = corners.slice(2).flatMap((_, i) => [0, i + 1, i + 2]);
    this.blast.geometry.dispose();
    this.blast.geometry = new three.BufferGeometry().setFromPoints(corners).setIndex(indices);
  }

  /** Without a position it has landed, and its blast shows. */
  showInFlight(position: Vec3 | undefined): void {
    this.projectile.show(position ? [position] : []);
    this.blast.visible = !position;
  }
}
