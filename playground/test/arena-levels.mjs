// One room, saved in the ways that people save levels. In metres with z up, its floor is an L at a height of 2: the
// square from 0 to 24 without the corner beyond x = 12 and y = 12. It has a wall on two sides and a plank screen.
import { writeFileSync } from 'node:fs';

export const floorHeight = 2;
export const markup = '<img src=x onerror=alert(1)> "é" \\ planks';

/** It starts at a corner from which a fan of triangles would cover the missing part. */
const floorOutline = [
  [24, 12],
  [12, 12],
  [12, 24],
  [0, 24],
  [0, 0],
  [24, 0],
];
const blocks = [
  { material: 'stone', min: [-0.5, 0, 2], max: [0, 24, 6] },
  { material: 'stone', min: [0, -0.5, 2], max: [24, 0, 6] },
  { material: markup, min: [6, 3, 2], max: [6.125, 9, 5] },
];

/** Bit i of a corner's number says that it is at the far end of axis i. The quads are wound outwards. */
const boxCorners = (min, max) => [...Array(8).keys()].map((n) => [0, 1, 2].map((i) => ((n >> i) & 1 ? max : min)[i]));
const boxQuads = ['0231', '4576', '0154', '2673', '0462', '1375'].map((quad) => [...quad].map(Number));

export function isOnFloor([x, y, z]) {
  const isInside = x >= 0 && y >= 0 && x <= 24 && y <= 24 && (x <= 12 || y <= 12);
  return isInside && Math.abs(z - floorHeight) < 0.002;
}

/** It has a byte-order mark, CRLF, polygons, negative indices, a loose edge, a comment after a face and no .mtl file. */
export function writeObj(path, toFile) {
  const vertex = (point) => `v ${toFile(point).join(' ')}`;
  const lines = floorOutline.map(([x, y]) => vertex([x, y, floorHeight]));
  lines.push('mtllib missing.mtl', 'f 1 2 3 4 5 6 # The floor.', 'l 1 3');
  for (const { material, min, max } of blocks) {
    lines.push('o block', `usemtl ${material}`, ...boxCorners(min, max).map(vertex));
    lines.push(...boxQuads.map((quad) => `f ${quad.map((corner) => corner - 8).join(' ')}`));
  }
  writeFileSync(path, `\ufeff${lines.join('\r\n')}\r\n`);
}

/** Every block is one unit cube under a node of its own, the screen by a mirror. A root node turns z up into y up. */
function gltfParts(textureUri) {
  const cube = boxQuads.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]).map((n) => boxCorners([0, 0, 0], [1, 1, 1])[n]);
  const bytes = Buffer.from(Float32Array.from(cube.flat()).buffer);
  const slabs = [
    { min: [0, 0, 1.5], max: [24, 12, 2] },
    { min: [0, 12, 1.5], max: [12, 24, 2] },
  ];
  const nodes = [...slabs, ...blocks].map(({ material, min, max }) => {
    const scale = max.map((end, i) => end - min[i]);
    if (material !== markup) return { mesh: material ? 1 : 0, translation: min, scale };
    return { mesh: 2, translation: [max[0], min[1], min[2]], scale: [-scale[0], scale[1], scale[2]] };
  });
  const textured = { pbrMetallicRoughness: { baseColorTexture: { index: 0 } } };
  const json = {
    asset: { version: '2.0' },
    scene: 0,
    scenes: [{ nodes: [nodes.length] }],
    nodes: [...nodes, { children: [...nodes.keys()], matrix: [1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1] }],
    meshes: [undefined, 0, 1].map((material) => ({ primitives: [{ attributes: { POSITION: 0 }, material }] })),
    materials: [{ name: 'stone', ...textured }, { name: markup }],
    textures: [{ source: 0 }],
    images: [{ uri: textureUri }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: cube.length, type: 'VEC3', min: [0, 0, 0], max: [1, 1, 1] },
    ],
    bufferViews: [{ buffer: 0, byteLength: bytes.length }],
    buffers: [{ byteLength: bytes.length }],
  };
  return { json, bytes };
}

/** Without a `bufferUri` the buffer is embedded. Gives the buffer's bytes. */
export function writeGltf(path, { bufferUri, textureUri = 'wall.png', extensionsUsed } = {}) {
  const { json, bytes } = gltfParts(textureUri);
  json.buffers[0].uri = bufferUri ?? `data:application/octet-stream;base64,${bytes.toString('base64')}`;
  writeFileSync(path, JSON.stringify({ ...json, extensionsUsed }));
  return bytes;
}

export function writeGlb(path) {
  const { json, bytes } = gltfParts('wall.png');
  const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
  const text = Buffer.from(JSON.stringify(json));
  const padded = Buffer.concat([text, Buffer.alloc(-text.length & 3, ' ')]);
  const chunks = Buffer.concat([
    words(padded.length),
    Buffer.from('JSON'),
    padded,
    words(bytes.length),
    Buffer.from('BIN\0'),
    bytes,
  ]);
  writeFileSync(path, Buffer.concat([Buffer.from('glTF'), words(2, 12 + chunks.length), chunks]));
}

/** A floor of 900 tiles with a grid of wooden posts, which is too large for the copied code to hold whole. */
export function writeTiledObj(path) {
  const lines = [];
  const addQuad = (corners) => lines.push(...corners.map((corner) => `v ${corner.join(' ')}`), 'f -4 -3 -2 -1');
  for (let x = 0; x < 30; x++) {
    for (let y = 0; y < 30; y++) {
      lines.push('usemtl tile');
      addQuad([0, 1, 3, 2].map((n) => boxCorners([x, y, 0], [x + 1, y + 1, 0])[n]));
      if (x % 3 !== 0 || y % 3 !== 0) continue;
      lines.push('usemtl wood');
      for (const quad of boxQuads) addQuad(quad.map((n) => boxCorners([x, y, 0], [x + 0.5, y + 0.5, 2.5])[n]));
    }
  }
  writeFileSync(path, `${lines.join('\n')}\n`);
}
