// Finds the level among the user's files, and reads it.
import { LevelBuilder, type Level } from './level';
import { readGltf } from './read-gltf';
import { readObj } from './read-obj';

/** A browser's longest string is 512 MB, and the loaders make several copies. */
const mostMegabytes = 200;

/** The others may be its buffers, textures or .mtl file. */
export function levelFileAmong(files: File[]): File {
  const levels = files.filter(({ name }) => /\.(obj|gltf|glb)$/i.test(name));
  if (levels.length === 0) throw new Error(`${files[0].name}: a level's name ends in .obj, .gltf or .glb.`);
  if (levels.length > 1)
    throw new Error(`${levels[0].name} and ${levels[1].name} are both levels. Open one at a time.`);
  return levels[0];
}

/** Throws an error that gives the cause, in words that can follow the file's name. */
export async function readLevel(file: File, files: File[]): Promise<Level> {
  if (file.size > mostMegabytes * 1e6) throw new Error(`it is over ${mostMegabytes} MB; use deadeye run for it`);
  const faces = /\.obj$/i.test(file.name) ? await readObj(file) : await readGltf(file, files);
  const builder = new LevelBuilder();
  for (const { triangle, material } of faces) builder.add(triangle, material);
  return builder.finish(file.name);
}
