// The two pictures: the whole level, and the close-ups of the player who was last aimed at.
import type { Vec3 } from 'deadeye';
import * as three from 'three';
import { Space } from '../../space';
import { distance } from '../../view';
import { CloseUps } from './close-ups';
import { Figure } from './figure';
import { Label } from './label';
import { LevelModel } from './level-model';
import { layers } from './look';
import type { Outcome } from './play';
import { patrolSeconds, stanceAt, vec, type Player } from './rig';
import { noCutaway, type Setup } from './setup';
import { ShotModel } from './shot-model';
import { muzzle, tickRate, type Shot } from './weapons';

/** The camera looks over the shooter's right shoulder: radians round from behind them, and up from the ground. */
const viewpoint = { round: 0.85, up: 0.52, indoorsUp: 0.95 };
/** In metres: a label's height, and the room that is kept in the picture around each player. */
const labelHeight = 1.95;
const elbowRoom = 0.5;

interface DrawnPlayer {
  present: Figure;
  rewound: Figure;
  label: Label;
}

function lights(): three.Light[] {
  const sky = new three.HemisphereLight('#ffffff', '#8d96ad', 1.9);
  sky.position.set(0, 0, 1);
  const sun = new three.DirectionalLight('#fff4e0', 1.5);
  sun.position.set(-5, -2, 7);
  for (const light of [sky, sun]) light.layers.enableAll();
  return [sky, sun];
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

export class Picture {
  readonly space: Space;
  readonly closeUps: CloseUps;
  private readonly level = new LevelModel();
  private readonly shot = new ShotModel();
  private readonly shooter = new Figure('shooter');
  /** There may be more of these than players. The rest are hidden. */
  private readonly drawn: DrawnPlayer[] = [];
  private players: Player[] = [];
  /** The index of the player in the close-ups. */
  private watched = 0;

  constructor(stage: HTMLElement, redraw: () => void) {
    const description = 'A level with players in it, and the last shot';
    this.space = new Space(stage, { description, eye: vec(-1, -1, 1), focus: vec(0, 0, 0), redraw });
    const { scene, camera } = this.space;
    // The level takes the place of the ground grid, and needs a sun for its walls to differ.
    scene.clear().add(...lights(), this.level, this.shot, this.shooter);
    scene.onBeforeRender = (renderer) => {
      renderer.localClippingEnabled = true;
    };
    camera.layers.enableAll();
    camera.layers.disable(layers.closeUp);
    camera.layers.disable(layers.wireFrame);
    this.closeUps = new CloseUps(scene);
  }

  showLevel(setup: Setup): void {
    this.level.show(setup);
    this.players = setup.players;
    while (this.drawn.length < this.players.length) {
      const drawn = { present: new Figure('present'), rewound: new Figure('rewound'), label: new Label() };
      this.space.scene.add(...Object.values(drawn));
      this.drawn.push(drawn);
    }
    this.drawn.forEach((drawn, i) => {
      for (const object of Object.values(drawn)) object.visible = i < this.players.length;
    });
    this.lookAtPlayers(setup.cutaway === noCutaway ? viewpoint.up : viewpoint.indoorsUp);
  }

  showShot(shot: Shot, outcome: Outcome, blastFan: Vec3[], cutaway: number): void {
    this.level.cutAbove(cutaway);
    this.shot.show(outcome, shot.aim, blastFan);
    const { velocity } = outcome.launch;
    this.shooter.pose(
      { position: vec(0, 0, 0), velocity: vec(0, 0, 0), heading: Math.atan2(velocity.y, velocity.x) },
      0,
    );
    this.drawn.forEach(({ present, rewound, label }, i) => {
      const own = outcome.happenings.filter(({ victim }) => victim?.player === i + 1);
      const struck = own.find(({ kind }) => kind === 'hit')?.victim?.part;
      present.markStruck(struck);
      rewound.markStruck(struck);
      const blast = own.find(({ kind }) => kind === 'splash')?.blast;
      label.write(blast ? `${i + 1}: ${percent(blast.cover)} cover` : String(i + 1));
    });
    const misses = this.players.map((player) => distance(stanceAt(player, shot.tick / tickRate).feet, shot.aim));
    this.watched = misses.indexOf(Math.min(...misses));
  }

  /** `lag` is in seconds, and `projectile` is where a shot in flight is. */
  draw(tick: number, lag: number, projectile: Vec3 | undefined): void {
    this.space.updateCamera();
    this.shot.showInFlight(projectile);
    this.players.forEach((player, i) => {
      const { present, rewound, label } = this.drawn[i];
      present.pose(player, tick);
      rewound.pose(player, tick - lag * tickRate);
      const { x, y, z } = stanceAt(player, tick / tickRate).feet;
      const overHead = vec(x, y, z + labelHeight);
      label.place(overHead, this.space.pixelSize(overHead));
    });
    this.space.draw();
    const name = `Player ${this.watched + 1}`;
    this.closeUps.caption(`${name} in the present`, `Rewound by ${Math.round(1000 * lag)} ms`);
    this.closeUps.draw(stanceAt(this.players[this.watched], tick / tickRate - lag).feet);
  }

  private lookAtPlayers(elevation: number): void {
    const { camera, orbit } = this.space;
    const walkEnds = this.players.flatMap((player) => [0, patrolSeconds].map((time) => stanceAt(player, time).feet));
    const middle = new three.Box3().setFromPoints(walkEnds as three.Vector3[]).getCenter(new three.Vector3());
    const bearing = Math.atan2(-middle.y, -middle.x) + viewpoint.round;
    orbit.target.copy(middle);
    camera.position.set(Math.cos(bearing), Math.sin(bearing), Math.tan(elevation)).add(middle);
    const around = [vec(muzzle.x, muzzle.y, 0), ...walkEnds].flatMap(({ x, y, z }) => [
      vec(x - elbowRoom, y - elbowRoom, z),
      vec(x + elbowRoom, y + elbowRoom, z + labelHeight),
    ]);
    this.space.fit(around);
  }
}
