// Reads a level, and makes the guesses about it, off the page's thread.
import { serveErrand } from '../../errand';
import { guessesFor, type Guesses } from './axes';
import type { Level } from './level';
import type { LevelFiles } from './level-files';
import { readLevel } from './read-level';

export interface ReadLevel {
  level: Level;
  guesses: Guesses;
}

serveErrand<LevelFiles, ReadLevel>(async (files) => {
  const level = await readLevel(files);
  return { level, guesses: guessesFor(level) };
});
