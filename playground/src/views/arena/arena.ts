// The level that is open, with its players. A change that fails leaves all as it was.
import type { Deadeye, Mesh } from 'deadeye';
import type { Guesses, UpAxis } from './axes';
import { courtyard, courtyardLevel } from './courtyard';
import { scaledLevel, type Level } from './level';
import { meshOf, usualResistance, type Setup } from './setup';
import { findSpawns } from './spawns';

/** How the user's level is stood up and peopled. */
interface Arrangement {
  up: UpAxis;
  scale: number;
  /** Of the shooter's site, where 0 is the best. */
  rank: number;
}

const noFloor = 'it has no floor with room for two players';

export class Arena {
  setup: Setup = courtyard();
  mesh: Mesh;
  /** In the units of its file. */
  private original = courtyardLevel;
  private rank = 0;

  constructor(private readonly de: Deadeye) {
    this.mesh = meshOf(de, this.setup.level);
  }

  get isBuiltIn(): boolean {
    return this.original === courtyardLevel;
  }

  openBuiltIn(): void {
    this.use(courtyardLevel, courtyard(), 0);
  }

  /** Throws an error that gives the cause, in words that can follow the file's name. */
  open(level: Level, { upAxes, scale }: Guesses): void {
    const resistances = level.materialNames.map(usualResistance);
    const isOpen = upAxes.some((up) => this.arrange(level, { up, scale, rank: 0 }, resistances));
    if (!isOpen) throw new Error(`${noFloor}, whichever way is up`);
  }

  /** Throws as `open` does. */
  rearrange(change: Partial<Arrangement>): void {
    const { up, scale, resistances } = this.setup;
    const isArranged = this.arrange(this.original, { up, scale, rank: 0, ...change }, resistances);
    if (!isArranged) throw new Error(noFloor);
  }

  movePlayers(): void {
    this.rearrange({ rank: this.rank + 1 });
  }

  private arrange(original: Level, { up, scale, rank }: Arrangement, resistances: number[]): boolean {
    const level = scaledLevel(original, scale);
    const spawns = findSpawns(this.de, level, up, rank);
    if (spawns) this.use(original, { level, up, scale, resistances, ...spawns }, rank);
    return spawns !== undefined;
  }

  private use(original: Level, setup: Setup, rank: number): void {
    const mesh = meshOf(this.de, setup.level);
    this.mesh.dispose();
    this.mesh = mesh;
    this.original = original;
    this.setup = setup;
    this.rank = rank;
  }
}
