// OBJLoader cuts each polygon into a fan from its first corner, which covers too much of a concave one, such as an
// L-shaped floor. Such a fan folds back on itself. So each flat fan with a fold is cut again, by ear clipping.
import * as three from 'three';
import type { Face } from './three-faces';

/** The sine of the largest angle between triangles that count as lying in one plane. It allows for rounded files. */
const flatness = 0.02;

/** Consecutive faces that may have been one polygon. */
class Fan {
  private readonly faces: Face[] = [];
  /** Of its first face with area. */
  private readonly normal = new three.Vector3();
  private isFolded = false;

  /** Takes a face if it carries the fan on. */
  add(face: Face): boolean {
    const last = this.faces.at(-1);
    if (last && !follows(last, face)) return false;
    // Going back to the start is how a sheet is given a second side.
    if (last && face.triangle.c.equals(this.faces[0].triangle.b)) return false;
    const normal = face.triangle.getNormal(new three.Vector3());
    if (normal.clone().cross(this.normal).length() > flatness) return false;
    if (this.normal.lengthSq() === 0) this.normal.copy(normal);
    if (normal.dot(this.normal) < 0) this.isFolded = true;
    this.faces.push(face);
    return true;
  }

  triangulated(): Face[] {
    if (!this.isFolded) return this.faces;
    const [{ triangle: first, material }] = this.faces;
    const outline = [first.a, first.b, ...this.faces.map(({ triangle }) => triangle.c)];
    const toPlane = new three.Quaternion().setFromUnitVectors(this.normal, new three.Vector3(0, 0, 1));
    const flat = outline.map((corner) => new three.Vector2().copy(corner.clone().applyQuaternion(toPlane)));
    const isClockwise = three.ShapeUtils.isClockWise(flat);
    return three.ShapeUtils.triangulateShape(flat, []).map((corners) => {
      if (three.ShapeUtils.isClockWise(corners.map((i) => flat[i])) !== isClockwise) corners.reverse();
      return { triangle: new three.Triangle(...corners.map((i) => outline[i])), material };
    });
  }
}

function follows(last: Face, next: Face): boolean {
  const sharesEdge = next.triangle.a.equals(last.triangle.a) && next.triangle.b.equals(last.triangle.c);
  return sharesEdge && next.material === last.material;
}

export function* withConcaveFacesRecut(faces: Iterable<Face>): Generator<Face> {
  let fan = new Fan();
  for (const face of faces) {
    if (fan.add(face)) continue;
    yield* fan.triangulated();
    fan = new Fan();
    fan.add(face);
  }
  yield* fan.triangulated();
}
