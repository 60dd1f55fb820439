// Takes the triangles out of what three.js's loaders give.
import * as three from 'three';

export interface Face {
  triangle: three.Triangle;
  material: string;
}

/** Exporters that are built on assimp give this name to faces without a material, and `deadeye run` reads it so. */
export const placeholderMaterial = 'DefaultMaterial';

function* facesOfMesh({ geometry, material, matrixWorld }: three.Mesh): Generator<Face> {
  const { index, attributes, groups } = geometry;
  const { position } = attributes;
  if (!position) return;
  const cornerAt = (corner: number) =>
    new three.Vector3().fromBufferAttribute(position, index ? index.getX(corner) : corner).applyMatrix4(matrixWorld);
  // A mirror would turn solids inside out.
  const [second, third] = matrixWorld.determinant() < 0 ? [2, 1] : [1, 2];
  const materials = [material].flat();
  const runs = groups.length > 0 ? groups : [{ start: 0, count: (index ?? position).count, materialIndex: 0 }];
  for (const { start, count, materialIndex = 0 } of runs) {
    const { name } = materials[materialIndex];
    for (let first = start; first + 3 <= start + count; first += 3) {
      const triangle = new three.Triangle(cornerAt(first), cornerAt(first + second), cornerAt(first + third));
      yield { triangle, material: name === placeholderMaterial ? '' : name };
    }
  }
}

/** The faces of every mesh under an object, with its transforms applied. */
export function* facesUnder(root: three.Object3D): Generator<Face> {
  root.updateWorldMatrix(true, true);
  for (const mesh of root.getObjectsByProperty('isMesh', true)) yield* facesOfMesh(mesh as three.Mesh);
}
