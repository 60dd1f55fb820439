// A level's triangles, as plain arrays that can be drawn, shot at and written out.
import * as three from 'three';

/** In the axes and units of its file. */
export interface Level {
  /** What a scenario calls it. */
  fileName: string;
  /** Nine numbers for each face. */
  corners: Float32Array;
  /** For each face, an index into `materialNames`. */
  materials: number[];
  materialNames: string[];
}

/** Beyond these, the page would stall while it draws the faces and lists the materials. */
const mostFaces = 1_000_000;
const mostMaterials = 2000;

export class LevelBuilder {
  private readonly corners: number[] = [];
  private readonly materials: number[] = [];
  private readonly materialIds = new Map<string, number>();

  add({ a, b, c }: three.Triangle, materialName: string): void {
    if (this.materials.length === mostFaces) throw tooMany(mostFaces, 'triangles');
    const material = this.materialIds.get(materialName) ?? this.materialIds.size;
    if (material === mostMaterials) throw tooMany(mostMaterials, 'materials');
    this.materialIds.set(materialName, material);
    this.materials.push(material);
    this.corners.push(a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z);
  }

  finish(fileName: string): Level {
    if (this.materials.length === 0) throw new Error('it has no faces; export the level as polygons');
    const corners = Float32Array.from(this.corners);
    if (!corners.every(Number.isFinite)) {
      throw new Error('a face uses a vertex that is missing or is not a finite number; the file may be cut short');
    }
    return { fileName, corners, materials: this.materials, materialNames: [...this.materialIds.keys()] };
  }
}

function tooMany(most: number, things: string): Error {
  return new Error(`it has over ${most.toLocaleString('en')} ${things}; use deadeye run for it`);
}

export function faceOf({ corners }: Level, face: number, into = new three.Triangle()): three.Triangle {
  into.a.fromArray(corners, 9 * face);
  into.b.fromArray(corners, 9 * face + 3);
  into.c.fromArray(corners, 9 * face + 6);
  return into;
}

/** Rounds as a scenario's `scale` does, so that both shoot at the same faces. */
export function scaledLevel(level: Level, scale: number): Level {
  return { ...level, corners: level.corners.map((coordinate) => coordinate * scale) };
}

/** The fewest digits that read back as this float. */
function floatText(value: number): string {
  for (let digits = 1; ; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return String(rounded);
  }
}

/** Lists each vertex once, as the text of its three coordinates, with three indices for each face. */
export function indexedText({ corners }: Level): { vertices: string[][]; indices: number[] } {
  const known = new Map<string, number>();
  const indices: number[] = [];
  for (let at = 0; at < corners.length; at += 3) {
    const vertex = Array.from(corners.subarray(at, at + 3), floatText).join(' ');
    const index = known.get(vertex) ?? known.size;
    known.set(vertex, index);
    indices.push(index);
  }
  return { vertices: [...known.keys()].map((vertex) => vertex.split(' ')), indices };
}

export function objText(level: Level): string {
  const { vertices, indices } = indexedText(level);
  const lines = ['# In metres, with z up.', ...vertices.map((vertex) => `v ${vertex.join(' ')}`)];
  level.materials.forEach((material, face) => {
    if (material !== level.materials[face - 1]) lines.push(`usemtl ${level.materialNames[material]}`);
    const numbers = indices.slice(3 * face, 3 * face + 3).map((index) => index + 1);
    lines.push(`f ${numbers.join(' ')}`);
  });
  return `${lines.join('\n')}\n`;
}
