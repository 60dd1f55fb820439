// Reads a level in whichever format its name says.
import { LevelBuilder, type Level } from './level';
import { mostLevelBytes, tooLarge, type LevelFiles } from './level-files';
import { readGltf } from './read-gltf';
import { readObj } from './read-obj';

/** Throws an error that gives the cause, in words that can follow the file's name. */
export async function readLevel(files: LevelFiles): Promise<Level> {
  const { main } = files;
  if (main.size > mostLevelBytes) throw new Error(tooLarge);
  const faces = /\.obj$/i.test(main.name) ? await readObj(main) : await readGltf(files);
  const builder = new LevelBuilder();
  for (const { triangle, material } of faces) builder.add(triangle, material);
  return builder.finish(main.name);
}
