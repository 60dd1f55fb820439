// Finds the level among the user's files.

export interface LevelFiles {
  main: File;
  /** All that came together. They may hold its buffers, textures or .mtl file. */
  all: File[];
}

/** A browser's longest string is 512 MB, and the loaders make several copies. */
export const mostLevelBytes = 200e6;
export const tooLarge = `it is over ${mostLevelBytes / 1e6} MB; use deadeye run for it`;

export function levelAmong(all: File[]): LevelFiles {
  const [main, other] = all.filter(({ name }) => /\.(obj|gltf|glb)$/i.test(name));
  if (!main) throw new Error(`${all[0].name}: a level's name ends in .obj, .gltf or .glb.`);
  if (other) throw new Error(`${main.name} and ${other.name} are both levels. Open one at a time.`);
  return { main, all };
}
