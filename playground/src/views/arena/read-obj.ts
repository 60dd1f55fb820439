// Reads a Wavefront OBJ file with three.js's loader. Materials are only names, so no .mtl file is needed.
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { quote } from '../../quote';
import { withConcaveFacesRecut } from './concave';
import { facesUnder, placeholderMaterial, type Face } from './three-faces';

/**
 * Keeps the statements that a level is made of, spelled as the loader expects. It would otherwise take a whole object
 * for lines because of one loose edge, a comment for a corner, and "1,5" for 1.
 */
function levelStatements(text: string): string {
  const lines = text.replace(/^[ \t]*#.*/gm, '').replace(/\\[ \t]*(\r\n?|\n)/g, ' ');
  const statements = lines.matchAll(/^[ \t]*(v|f|usemtl)(?:[ \t]+(.*))?$/gm);
  const spelled = Array.from(statements, ([, keyword, rest = '']) => {
    if (keyword === 'usemtl') return `usemtl ${rest}`;
    const numbers = rest.replace(/#.*|\/\S*/g, '').replaceAll(',', '.');
    if (!/\S\s+\S+\s+\S/.test(numbers)) {
      throw new Error(`the line ${quote(`${keyword} ${rest}`)} needs three numbers; the file may be cut short`);
    }
    return `${keyword} ${numbers}`;
  });
  // Faces before the first material would otherwise be given that one.
  return [`usemtl ${placeholderMaterial}`, ...spelled].join('\n');
}

export async function readObj(file: File): Promise<Iterable<Face>> {
  const object = new OBJLoader().parse(levelStatements(await file.text()));
  return withConcaveFacesRecut(facesUnder(object));
}
