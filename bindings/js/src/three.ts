// Levels from three.js. Only the shapes of its objects are relied on, so the package does not depend on it.

import type { Deadeye, Mesh } from './generated/api.js';

interface Attribute {
  count: number;
  getX(index: number): number;
  getY(index: number): number;
  getZ(index: number): number;
}

/** A `BufferGeometry`. */
export interface ThreeGeometry {
  attributes: { position?: Attribute };
  index: Pick<Attribute, 'count' | 'getX'> | null;
  groups: { start: number; count: number; materialIndex?: number }[];
  drawRange: { start: number; count: number };
}

/** An `Object3D`: a scene, a group, a mesh or an instanced mesh. */
export interface ThreeObject {
  matrixWorld: { elements: ArrayLike<number> };
  updateWorldMatrix(parents: boolean, children: boolean): void;
  traverse(visit: (object: object) => void): void;
}

/** One of the meshes under it. */
export interface ThreeMesh extends ThreeObject {
  isMesh?: boolean;
  name: string;
  userData: Record<string, unknown>;
  geometry: ThreeGeometry;
  material: unknown;
  count?: number;
  instanceMatrix?: { array: ArrayLike<number> };
}

export interface ThreeLevelOptions {
  /** Returns false for a mesh to leave out, such as water or a decal. */
  include?: (mesh: ThreeMesh) => boolean;
  /**
   * The material id of a mesh's faces, given the index of their material in that mesh. By default it is 0, and for a
   * bare geometry that index.
   */
  materialOf?: (mesh: ThreeMesh, materialIndex: number) => number;
  /** As for `createMesh`. */
  seam?: number;
}

/** Column-major, as three.js has it. */
type Matrix = ArrayLike<number>;
const identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

function product(a: Matrix, b: Matrix): Matrix {
  const entry = (row: number, column: number) =>
    [0, 1, 2, 3].reduce((sum, k) => sum + a[4 * k + row] * b[4 * column + k], 0);
  return identity.map((_, i) => entry(i % 4, i >> 2));
}

function mirrors(m: Matrix): boolean {
  return (
    m[0] * (m[5] * m[10] - m[6] * m[9]) - m[4] * (m[1] * m[10] - m[2] * m[9]) + m[8] * (m[1] * m[6] - m[2] * m[5]) < 0
  );
}

function placementsOf(mesh: ThreeMesh): Matrix[] {
  const { instanceMatrix, matrixWorld } = mesh;
  if (!instanceMatrix) return [matrixWorld.elements];
  const instance = (i: number) => identity.map((_, k) => instanceMatrix.array[16 * i + k]);
  return Array.from({ length: mesh.count ?? 0 }, (_, i) => product(matrixWorld.elements, instance(i)));
}

class Faces {
  readonly vertices: number[] = [];
  readonly indices: number[] = [];
  readonly materials: number[] = [];

  add(geometry: ThreeGeometry, m: Matrix, materialOf: (materialIndex: number) => number): void {
    const { position } = geometry.attributes;
    if (!position) return;
    const base = this.vertices.length / 3;
    for (let i = 0; i < position.count; i++) {
      const [x, y, z] = [position.getX(i), position.getY(i), position.getZ(i)];
      for (let row = 0; row < 3; row++) this.vertices.push(m[row] * x + m[4 + row] * y + m[8 + row] * z + m[12 + row]);
    }

    // A mirror turns faces inside out, which would put the solid on their other side.
    const corners = mirrors(m) ? [0, 2, 1] : [0, 1, 2];
    const { index, drawRange, groups } = geometry;
    const end = Math.min((index ?? position).count, drawRange.start + drawRange.count);
    const isIn = (first: number, group: (typeof groups)[0]) =>
      first >= group.start && first < group.start + group.count;
    let group: (typeof groups)[0] | undefined;
    for (let first = drawRange.start; first + 3 <= end; first += 3) {
      for (const corner of corners) this.indices.push(base + (index ? index.getX(first + corner) : first + corner));
      if (!group || !isIn(first, group)) group = groups.find((one) => isIn(first, one));
      this.materials.push(materialOf(group?.materialIndex ?? 0));
    }
  }
}

/**
 * Builds one mesh from a three.js geometry, or from all the meshes under an object as they now stand in the world.
 * A contact's `part` counts the faces in the order of `traverse`. Skinning and morphing are not applied.
 */
export function meshFromThree(de: Deadeye, source: ThreeGeometry | ThreeObject, options: ThreeLevelOptions = {}): Mesh {
  const { include, materialOf, seam, ...others } = options;
  for (const key of Object.keys(others))
    throw new TypeError(`options has no field ${key}; it has include, materialOf, seam`);
  const faces = new Faces();
  if (source && 'attributes' in source) {
    const bare = { geometry: source } as ThreeMesh;
    faces.add(source, identity, (index) => (materialOf ? materialOf(bare, index) : index));
  } else if (source && 'traverse' in source) {
    source.updateWorldMatrix(true, true);
    source.traverse((object) => {
      const mesh = object as ThreeMesh;
      if (!mesh.isMesh || (include && !include(mesh))) return;
      for (const matrix of placementsOf(mesh))
        faces.add(mesh.geometry, matrix, (index) => materialOf?.(mesh, index) ?? 0);
    });
  } else {
    throw new TypeError('source must be a three.js BufferGeometry or Object3D');
  }
  return de.createMesh(Float32Array.from(faces.vertices), faces.indices, { materials: faces.materials, seam });
}
