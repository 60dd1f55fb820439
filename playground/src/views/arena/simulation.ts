// Runs the Arena. The last shot is part of the settings, so any change plays that same shot again.
import type { World } from 'deadeye';
import type { Code } from '../../code';
import { download } from '../../download';
import { Newest, runErrand } from '../../errand';
import { announceIfSlow } from '../../files';
import { overlay } from '../../overlay';
import { element, messageOf, type Context, type Readout, type Simulation } from '../../view';
import { Arena } from './arena';
import { objText } from './level';
import { levelAmong } from './level-files';
import { LevelPanel } from './level-panel';
import { Picture } from './picture';
import { levelWorld, Match, play, type Outcome } from './play';
import { aimUnder, blastFan, type Pointing } from './probes';
import { programsFor } from './programs';
import type { ReadLevel } from './reading-worker';
import { EventTable, legend, readoutsOf, whoWasHit } from './results';
import { scenarioFileName, scenarioText } from './scenario';
import { firstTick, schema, shotOf, ticksInRound } from './settings';
import type { Shot } from './weapons';

/** Ticks for which the players stand still when a shot ends, so that it can be seen where they were. */
const heldTicks = 50;
/** Pixels that a pointer may move between going down and a click. More is a drag, which turns the camera. */
const clickSlop = 6;

function button(text: string, onclick: () => void): HTMLButtonElement {
  return element('button', { onclick }, text);
}

/** A swipe that scrolls the page ends in no click, so it needs no check of its own. */
function onTap(canvas: HTMLCanvasElement, act: (event: MouseEvent) => void): void {
  let down = { clientX: 0, clientY: 0 };
  canvas.addEventListener('pointerdown', (event) => {
    down = event;
  });
  canvas.addEventListener('click', (event) => {
    if (Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) <= clickSlop) act(event);
  });
}

export class ArenaSimulation implements Simulation {
  private readonly picture: Picture;
  private readonly arena: Arena;
  private readonly panel: LevelPanel;
  private readonly reading = new Newest();
  private readonly table = new EventTable();
  /** The readouts are a screen or more below the picture, so the main one is repeated on it. */
  private readonly verdict = element('span', { className: 'caption' });
  private readonly saveLevel = button('Save level', () => this.saveBuiltInLevel());
  private readonly backToBuiltIn = button('Built-in level', () => this.openBuiltIn());
  private shot!: Shot;
  private outcome!: Outcome;
  /** The tick that is drawn, and for how many more steps it is held. */
  private tick = firstTick;
  private held = 0;

  constructor(private readonly context: Context<typeof schema>) {
    const { de, stage, changed, redraw, notify, filePicker } = context;
    this.picture = new Picture(stage, redraw);
    this.arena = new Arena(de);
    this.panel = new LevelPanel(this.arena, { rearranged: () => this.enterLevel(), changed, notify });
    const actions = element(
      'div',
      { className: 'row' },
      button('Fire', () => this.fire()),
      filePicker({ id: 'level', label: 'Open a level', multiple: true, open: (files) => this.open(files) }),
      this.backToBuiltIn,
      button('Save scenario', () => this.saveScenario()),
      this.saveLevel,
    );
    const { space, closeUps } = this.picture;
    stage.classList.add('arena');
    overlay(space.canvas, this.verdict);
    stage.append(legend(), closeUps.element, this.table.element, actions, this.panel.element);
    onTap(space.canvas, (event) => this.shootInLevel(event));
    onTap(closeUps.canvas, (event) => this.shootInCloseUp(event));
    this.showControls();
    this.picture.showLevel(this.arena.setup);
  }

  /** Shows the moment at which the shot ends. */
  apply(): void {
    const { de, values } = this.context;
    const { setup, mesh } = this.arena;
    this.shot = shotOf(values, setup.players);
    this.outcome = play(de, setup, mesh, this.shot);
    const { last } = this.outcome;
    const { blastRadius } = this.shot;
    const fan = last && blastRadius ? this.inLevel((world) => blastFan(world, last, blastRadius)) : [];
    this.picture.showShot(this.shot, this.outcome, fan, setup.cutaway);
    this.verdict.textContent = `Hit: ${whoWasHit(this.outcome)}`;
    this.table.show(this.outcome, setup.level.materialNames);
    this.tick = this.shot.tick + this.outcome.flight.length;
    this.held = heldTicks;
  }

  step(): void {
    const hasLanded = this.tick >= this.shot.tick + this.outcome.flight.length;
    if (hasLanded && this.held > 0) this.held -= 1;
    else this.tick += 1;
  }

  draw(): void {
    this.picture.draw(this.tick, this.context.values.lag / 1000, this.outcome.flight[this.tick - this.shot.tick]);
  }

  readouts(): Readout[] {
    return readoutsOf(this.shot, this.outcome);
  }

  code(): Code {
    return programsFor(this.arena.setup, this.shot, this.outcome);
  }

  /** The tick of the first round at which the players stand as they are drawn. */
  private tickInRound(): number {
    return firstTick + ((this.tick - firstTick) % ticksInRound);
  }

  private inLevel<Answer>(ask: (world: World) => Answer): Answer {
    const world = levelWorld(this.context.de, this.arena.setup, this.arena.mesh, this.shot);
    try {
      return ask(world);
    } finally {
      world.dispose();
    }
  }

  /** Fires now, and plays the flight from its start. */
  private fire(): void {
    this.context.values.tick = this.tickInRound();
    this.context.changed();
    this.tick = this.shot.tick;
  }

  private shootInLevel(event: MouseEvent): void {
    const lag = this.context.values.lag / 1000;
    this.shootAlong({ ray: this.picture.space.rayThrough(event), cutaway: this.arena.setup.cutaway }, [lag, 0]);
  }

  private shootInCloseUp(event: MouseEvent): void {
    const { ray, isRewound } = this.picture.closeUps.rayThrough(event);
    this.shootAlong({ ray }, [isRewound ? this.context.values.lag / 1000 : 0]);
  }

  /** `lags` are the seconds ago of the hit boxes that are drawn under the pointer. */
  private shootAlong(pointing: Pick<Pointing, 'ray' | 'cutaway'>, lags: number[]): void {
    const { values } = this.context;
    const aim = this.inLevel((world) => {
      new Match(world, this.arena.setup.players).advanceTo(this.tickInRound());
      return aimUnder(world, { ...pointing, weapon: values.weapon, times: lags.map((lag) => world.time() - lag) });
    });
    Object.assign(values, { target: 'point', aimX: aim.x, aimY: aim.y, aimZ: aim.z });
    this.fire();
  }

  private async open(given: File[]): Promise<string> {
    const files = levelAmong(given);
    const file = files.main;
    const signal = this.reading.begin();
    announceIfSlow(file.name, file.size);
    try {
      const worker = new Worker(new URL('./reading-worker.ts', import.meta.url), { type: 'module' });
      const { level, guesses } = await runErrand<ReadLevel>(worker, files, signal);
      this.arena.open(level, guesses);
    } catch (error) {
      signal.throwIfAborted();
      throw new Error(`${file.name}: ${messageOf(error).replace(/\.?$/, '.')}`);
    }
    this.showControls();
    this.enterLevel();
    const { level, up, scale } = this.arena.setup;
    const triangles = level.materials.length.toLocaleString('en');
    return `Opened ${file.name}: ${triangles} triangles. The guess is ${up} up and ${scale} m to a unit, which you can change.`;
  }

  private openBuiltIn(): void {
    this.reading.cancel();
    this.arena.openBuiltIn();
    this.context.notify('');
    this.showControls();
    this.enterLevel();
  }

  private showControls(): void {
    this.panel.rebuild();
    this.saveLevel.hidden = !this.arena.isBuiltIn;
    this.backToBuiltIn.hidden = this.arena.isBuiltIn;
  }

  /** The last shot means nothing once the level has changed, so one is fired at the player in plain sight. */
  private enterLevel(): void {
    const { values, changed } = this.context;
    this.picture.showLevel(this.arena.setup);
    values.target = 'player 1';
    changed();
  }

  private saveScenario(): void {
    download(scenarioFileName, scenarioText(this.arena.setup, this.shot, this.outcome.launch));
  }

  private saveBuiltInLevel(): void {
    const { level } = this.arena.setup;
    download(level.fileName, objText(level));
  }
}
