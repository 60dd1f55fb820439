// The built-in level. It has a player in the open, one behind planks, one in a shelter and one behind a low wall.
import * as three from 'three';
import { LevelBuilder, type Level } from './level';
import { vec, type Player } from './rig';
import { noCutaway, usualResistance, type Setup } from './setup';
import { facesUnder } from './three-faces';

type Span = [least: number, most: number];
type Block = [material: string, x: Span, y: Span, z: Span];

const blocks: Block[] = [
  ['paving', [-2, 19], [-8, 8], [-0.3, 0]],
  ['concrete', [19, 19.4], [-8, 8.4], [-0.3, 3]],
  ['concrete', [-2, 19], [8, 8.4], [-0.3, 3]],
  // The shelter. Its roof keeps out a lob, so a grenade must bank off the side wall.
  ['concrete', [8, 8.4], [2.8, 5.8], [0, 2.5]],
  ['glass', [8, 13.4], [2.8, 8], [2.5, 2.56]],
  ['concrete', [13, 13.4], [2.8, 3.2], [0, 2.5]],
  ['concrete', [14.6, 14.9], [-6, -2], [0, 0.8]],
  // The fence.
  ['planks', [6.5, 6.62], [-5.8, -5], [0, 2]],
  ['planks', [6.5, 6.62], [-5, -4.2], [0, 2.15]],
  ['planks', [6.5, 6.62], [-4.2, -3.4], [0, 1.95]],
  ['planks', [6.5, 6.62], [-3.4, -2.6], [0, 2.1]],
  ['planks', [17.2, 18.6], [5.8, 7.2], [0, 1.4]],
];

const players: Player[] = [
  { position: vec(12, -3.5, 0), velocity: vec(0, 3, 0), heading: Math.PI / 2 },
  { position: vec(9, -6.6, 0), velocity: vec(0, 1, 0), heading: Math.PI / 2 },
  { position: vec(11.5, 4.4, 0), velocity: vec(0, 0.4, 0), heading: Math.PI / 2 },
  { position: vec(15.9, -4.8, 0), velocity: vec(0, 0.8, 0), heading: Math.PI / 2 },
];

function build(): Level {
  const builder = new LevelBuilder();
  for (const [material, ...spans] of blocks) {
    const geometry = new three.BoxGeometry();
    geometry.clearGroups();
    const coordinates = geometry.attributes.position.array;
    coordinates.set(coordinates.map((side, i) => spans[i % 3][side < 0 ? 0 : 1]));
    for (const { triangle } of facesUnder(new three.Mesh(geometry))) builder.add(triangle, material);
  }
  return builder.finish('courtyard.obj');
}

export const courtyardLevel = build();

export function courtyard(): Setup {
  const resistances = courtyardLevel.materialNames.map(usualResistance);
  return { level: courtyardLevel, up: 'z', scale: 1, position: vec(0, 0, 0), players, resistances, cutaway: noCutaway };
}
