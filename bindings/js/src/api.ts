// Generated from deadeye.h by `make bindings`.

import type { Given, Tables } from './layout.js';
import { Resource, type Runtime } from './runtime.js';

/** How a call ended. */
export type Status = 'ok' | 'unreachable' | 'blocked' | 'outside_pitch_limits' | 'speed_capped' | 'empty' | 'time_not_later' | 'too_long' | 'out_of_memory' | 'unsupported_simd' | 'bad_length' | 'bad_position' | 'bad_velocity' | 'bad_acceleration' | 'bad_orientation' | 'bad_direction' | 'bad_speed' | 'bad_time' | 'bad_angle' | 'bad_radius' | 'bad_inherit' | 'bad_gravity' | 'bad_wind' | 'bad_drag' | 'bad_damping' | 'bad_engine' | 'bad_tick_rate' | 'bad_substeps' | 'bad_max_speed' | 'bad_tolerance' | 'bad_goal' | 'bad_turret' | 'bad_pattern' | 'bad_pellet' | 'bad_option' | 'bad_capacity' | 'not_created' | 'full' | 'unknown_id' | 'bad_fire_mode' | 'bad_ammunition' | 'bad_shape' | 'bad_bounce' | 'bad_projectile_type' | 'stale_handle' | 'too_many_projectiles' | 'too_many_colliders' | 'truncated' | 'malformed' | 'wrong_version' | 'out_of_bounds' | 'null_pointer' | 'flushes_denormals' | 'wrong_rounding' | 'results_differ' | 'no_contact' | 'wrong_kind' | 'no_pellets' | 'bad_index' | 'no_faces' | 'too_many_faces' | 'bad_part_count' | 'bad_pose_count' | 'too_many_parts' | 'history_too_short' | 'bad_thrust' | 'bad_penetration' | 'bad_guidance' | 'bad_speed_curve' | 'damaged' | 'missing_mesh' | 'does_not_fit' | 'bad_game_value' | 'bad_group' | 'bad_step' | 'duplicate_id' | 'wrong_format' | 'missing_baseline' | 'outside_yaw_limits' | 'undecided';

/** The instructions that a batch runs on. */
export type Simd = 'automatic' | 'scalar' | 'sse2' | 'avx2' | 'neon' | 'wasm';

/** Whose stepping a flight follows. */
export type Engine = 'exact' | 'godot' | 'physx' | 'unity' | 'jolt' | 'box2d2' | 'box2d3' | 'bullet' | 'torque' | 'rapier' | 'havok' | 'phaser' | 'unreal' | 'source';

/** Which meeting to choose. */
export type Arc = 'low' | 'high';

/** What a shot must achieve when its speed is free. */
export type GoalKind = 'fixed_speed' | 'flight_time' | 'apex_height' | 'launch_angle' | 'horizontal_speed' | 'least_speed';

/** How pellets fall inside the cone. */
export type Pattern = 'uniform' | 'centered' | 'gaussian' | 'ring' | 'fan' | 'fixed';

/** Where a time lies on a trajectory. */
export type Phase = 'before' | 'inside' | 'after';

/** How a trajectory turns. */
export type Orientation = 'wrapped_angles' | 'plain_angles' | 'quaternion';

/** How a snapshot is carried forward. */
export type Model = 'hold' | 'linear' | 'quadratic' | 'learned' | 'turning';

/** How corrections are blended in. */
export type Blend = 'fade' | 'projective' | 'hermite' | 'snap';

/** What holding the trigger does. */
export type FireMode = 'automatic' | 'semi_automatic' | 'burst';

/** What the player did. */
export type WeaponInputKind = 'press' | 'release' | 'reload';

/** What a weapon did. */
export type WeaponEventKind = 'shot' | 'dry_fire' | 'reload_started' | 'reloaded';

/** A collider's shape. */
export type Shape = 'sphere' | 'capsule' | 'box' | 'plane';

/** What happened to a projectile. */
export type EventKind = 'hit' | 'wall' | 'bounce' | 'rest' | 'expire';

/** Which decoder a message needs. */
export type MessageKind = 'handshake' | 'snapshot' | 'shot' | 'stream' | 'acknowledgement' | 'claim' | 'notice';

/** A point of a pattern. */
export interface Vec2 {
  x: number;
  y: number;
}

/** A point or a direction. */
export interface Vec3 {
  x: number;
  y: number;
  z: number;
}

/** A rotation. */
export interface Quat {
  x: number;
  y: number;
  z: number;
  w: number;
}

/** A position and a velocity. */
export interface Body {
  position: Vec3;
  velocity: Vec3;
}

/** Motion under constant acceleration. */
export interface Motion {
  position: Vec3;
  velocity: Vec3;
  acceleration: Vec3;
}

/** The top of an arc. */
export interface Apex {
  time: number;
  height: number;
  position: Vec3;
}

/** How a projectile flies. */
export interface Flight {
  gravity: Vec3;
  damping: number;
  drag: number;
  wind: Vec3;
  engine: Engine;
  substeps: number;
  tickRate: number;
  maxSpeed: number;
}

/** The cone that shots leave in. Points for the fixed pattern are passed beside it. */
export interface Spread {
  pattern: Pattern;
  halfAngle: number;
  verticalHalfAngle?: number;
}

/** Which way a muzzle points. */
export interface Facing {
  forward: Vec3;
  up: Vec3;
  right: Vec3;
}

/** Names one pellet. */
export interface Pellet {
  seed: bigint;
  shot: number;
  index: number;
  count: number;
}

/** Consecutive shots. */
export interface SpreadBatch {
  spread: Spread;
  facing: Facing;
  seed: bigint;
  firstShot: number;
  pellets: number;
  flat: boolean;
  simd: Simd;
}

/** A free-speed goal. */
export interface Goal {
  kind: GoalKind;
  value: number;
}

/** A mount that pivots at the shooter's position. */
export interface Turret {
  delay: number;
  barrelLength: number;
  barrelRight: number;
  barrelUp: number;
  up: Vec3;
  minPitch: number;
  maxPitch: number;
  direction: Vec3;
  turnRate: number;
  turnTolerance: number;
}

/** An answer from aiming. */
export interface Shot {
  status: Status;
  time: number;
  point: Vec3;
  direction: Vec3;
  velocity: Vec3;
  muzzle: Vec3;
  speed: number;
  fireTime: number;
  miss: number;
}

/** One shot to solve. `path`, if set, stands in for `target`. */
export interface AimRequest {
  shooter: Body;
  target: Motion;
  speed: number;
  flight: Flight;
  inherit: number;
  arc: Arc;
  flat: boolean;
  maxTime: number;
  goal: Goal;
  turret?: Turret;
  tolerance: number;
  path?: (ahead: number) => Given<Vec3>;
  lineOfFire?: (shot: Shot) => boolean;
}

/** What the shots of a batch share. */
export interface AimBatch {
  flight: Flight;
  inherit: number;
  maxTime: number;
  arc: Arc;
  simd: Simd;
}

/** A question about maximum range. */
export interface RangeRequest {
  speed: number;
  flight: Flight;
  heading: Vec3;
  height: number;
}

/** The farthest shot. */
export interface Range {
  distance: number;
  time: number;
  direction: Vec3;
}

/** Everything about a body at one moment. */
export interface State {
  position: Vec3;
  velocity: Vec3;
  acceleration: Vec3;
  angles: Vec3;
  angularVelocity: Vec3;
  angularAcceleration: Vec3;
  rotation: Quat;
}

/** How a trajectory interpolates. */
export interface TrajectoryOptions {
  orientation: Orientation;
  limitOvershoot: boolean;
  maxExtrapolation: number;
  estimateVelocity: boolean;
  estimateAngularVelocity: boolean;
}

/** A state, and where it lies on its trajectory. */
export interface Sample {
  state: State;
  phase: Phase;
}

/** An entity's state at one moment of the sender's clock. */
export interface Snapshot {
  time: number;
  position: Vec3;
  velocity?: Vec3;
  acceleration?: Vec3;
  rotation?: Quat;
  angularVelocity?: Vec3;
  epoch: number;
}

/** An entity as it should be shown or judged. */
export interface View {
  time: number;
  position: Vec3;
  velocity: Vec3;
  rotation: Quat;
  epoch: number;
  stale: boolean;
}

/** How a tracker works. */
export interface TrackerOptions {
  maxEntities: number;
  history: number;
  model: Model;
  blend: Blend;
  blendTime: number;
  maxExtrapolation: number;
  estimateClock: boolean;
  leastLatency: number;
  up: Vec3;
}

/** What a tracker makes of its sender's clock. */
export interface ClockEstimate {
  offset: number;
  drift: number;
  delay: number;
  shownTime: number;
}

/** A predicted position, and its likely error. */
export interface Estimate {
  position: Vec3;
  error: number;
}

/** How much of the past a server keeps. */
export interface HistoryOptions {
  maxEntities: number;
  history: number;
  maxRewind: number;
}

/** Decides when to send one entity. */
export interface SendFilter {
  positionThreshold: number;
  angleThreshold: number;
  heartbeat: number;
  model: Model;
  lastSent?: Snapshot;
}

/** What a weapon is. Its fixed pattern and its recoil are passed beside it. */
export interface WeaponDefinition {
  mode: FireMode;
  burstCount: number;
  interval: number;
  burstPause: number;
  maxCatchUp: number;
  speed: number;
  inherit: number;
  pellets: number;
  projectileType: number;
  magazine: number;
  reserve: number;
  ammoPerShot: number;
  autoReload: boolean;
  reloadTime: number;
  spread: Spread;
  seed: bigint;
  bloomPerShot: number;
  maxBloom: number;
  bloomRecovery: number;
  recoveryDelay: number;
  spreadPerSpeed: number;
  accurateFirstShot: boolean;
  stringGap: number;
  turn: number;
  turnPerShot: number;
}

/** All that changes about a weapon. */
export interface WeaponState {
  loaded: number;
  reserve: number;
  nextShot: number;
  stringLength: number;
  burstLeft: number;
  beats: number;
  beatStart: number;
  lastShotTime: number;
  reloadedAt: number;
  bloom: number;
  held: boolean;
  pressPending: boolean;
  reloading: boolean;
}

/** Something that the player did. */
export interface WeaponInput {
  time: number;
  kind: WeaponInputKind;
}

/** A muzzle's pose and velocity. */
export interface Muzzle {
  position: Vec3;
  velocity: Vec3;
  facing: Facing;
}

/** One tick in a weapon's life. Its inputs are passed beside it. */
export interface WeaponTick {
  start: number;
  end: number;
  muzzle: Muzzle;
  muzzleAtEnd?: Muzzle;
  stance: number;
  owner: number;
  slot: number;
  user: bigint;
  flat: boolean;
}

/** What a weapon did. */
export interface WeaponEvent {
  kind: WeaponEventKind;
  flat: boolean;
  time: number;
  muzzle: Muzzle;
  halfAngle: number;
  shot: number;
  owner: number;
  slot: number;
  user: bigint;
  seed: bigint;
}

/** Names a projectile. All zero names nothing. */
export interface ProjectileHandle {
  index: number;
  generation: number;
}

/** Names a collider. All zero names nothing. */
export interface ColliderHandle {
  index: number;
  generation: number;
}

/** Where a projectile came from. */
export interface Label {
  user: bigint;
  owner: number;
  shot: number;
  pellet: number;
  type: number;
  slot: number;
}

/** A projectile at its launch. */
export interface Projectile {
  position: Vec3;
  velocity: Vec3;
  time?: number;
  label: Label;
  eye?: Vec3;
  homingTarget: ColliderHandle;
}

/** A target or a wall. In 2D, give a box any ample depth. */
export interface Collider {
  shape: Shape;
  position: Vec3;
  velocity: Vec3;
  radius: number;
  extent: Vec3;
  rotation: Quat;
  id: number;
  layers: number;
  wall: boolean;
}

/** How one kind of projectile flies and hits. */
export interface ProjectileType {
  flight: Flight;
  radius: number;
  lifetime: number;
  armingDelay: number;
  mask: number;
  pierce: number;
  bounces: number;
  restitution: number;
  friction: number;
  turnRate: number;
  hitsOwner: boolean;
  hitsFromInside: boolean;
  tolerance: number;
}

/** What happened to a projectile. */
export interface Event {
  kind: EventKind;
  isFinal: boolean;
  time: number;
  point: Vec3;
  normal: Vec3;
  velocity: Vec3;
  projectile: ProjectileHandle;
  label: Label;
  collider: ColliderHandle;
  id: number;
  sequence: number;
}

/** A target near a point. */
export interface Neighbor {
  collider: ColliderHandle;
  id: number;
  distance: number;
  point: Vec3;
}

/** A question to the host's level, and its answer. */
export interface LevelRay {
  from: Vec3;
  to: Vec3;
  radius: number;
  mask: number;
  fraction: number;
  normal: Vec3;
  id: number;
}

/** A world's capacities and callbacks. Its projectile types are passed beside it. */
export interface WorldOptions {
  maxProjectiles: number;
  maxColliders: number;
  history: number;
  maxRewind: number;
  startTime: number;
  level?: (rays: LevelRay[]) => void;
}

/** What both sides agree on, apart from the weapons. */
export interface ProtocolOptions {
  min: Vec3;
  max: Vec3;
  maxSpeed: number;
  maxAcceleration: number;
  startTime: number;
  seed: bigint;
}

/** A message's kind, and its size in bytes. */
export interface MessageHeader {
  kind: MessageKind;
  size: number;
}

/** A snapshot on the wire. */
export interface SnapshotMessage {
  id: number;
  snapshot: Snapshot;
}

/** A shot on the wire. */
export interface ShotMessage {
  weapon: number;
  event: WeaponEvent;
  viewDelay: number;
}

/** An ordered list of timed states. */
export class Trajectory extends Resource {
  /** Replaces the first state. */
  setStart(time: number, state: Given<State>): void {
    this.runtime.call('trajectory_set_start', [this, time, state]);
  }

  /** Replaces the last state. */
  setEnd(time: number, state: Given<State>): void {
    this.runtime.call('trajectory_set_end', [this, time, state]);
  }

  /** Keeps only the old last state and this one. */
  update(time: number, state: Given<State>): void {
    this.runtime.call('trajectory_update', [this, time, state]);
  }

  /** Appends a later state. */
  add(time: number, state: Given<State>): void {
    this.runtime.call('trajectory_add', [this, time, state]);
  }

  /** Drops the states that no query from this time on needs. */
  dropBefore(time: number): void {
    this.runtime.call('trajectory_drop_before', [this, time]);
  }

  /** Drops all states. */
  clear(): void {
    this.runtime.call('trajectory_clear', [this]);
  }

  /** The number of states. */
  size(): number {
    return this.runtime.call('trajectory_size', [this]) as number;
  }

  /** The whole state at a time. */
  sample(time: number): Sample {
    return this.runtime.call('trajectory_sample', [this, time]) as Sample;
  }

  /** The position at a time. */
  position(time: number): Vec3 {
    return this.runtime.call('trajectory_position', [this, time]) as Vec3;
  }

  /** The sum of equal-time chords. */
  chordDistance(from: number, to: number, chords: number): number {
    return this.runtime.call('trajectory_chord_distance', [this, from, to, chords]) as number;
  }

  /** The distance travelled. */
  distance(from: number, to: number, tolerance: number): number {
    return this.runtime.call('trajectory_distance', [this, from, to, tolerance]) as number;
  }

  /** When it has gone a distance. */
  timeAtDistance(from: number, distance: number, tolerance: number): number | undefined {
    return this.runtime.call('trajectory_time_at_distance', [this, from, distance, tolerance]) as number | undefined;
  }

  /** Aims at this trajectory. */
  aim(now: number, request: Given<AimRequest>): Shot {
    return this.runtime.call('trajectory_aim', [this, now, request]) as Shot;
  }
}

/** Follows one sender's entities. */
export class Tracker extends Resource {
  /** Takes a snapshot. */
  receive(id: number, snapshot: Given<Snapshot>, arrival: number): void {
    this.runtime.call('tracker_receive', [this, id, snapshot, arrival]);
  }

  /** Forgets an entity. */
  remove(id: number): void {
    this.runtime.call('tracker_remove', [this, id]);
  }

  /** Moves both views to the local time. */
  advance(now: number): void {
    this.runtime.call('tracker_advance', [this, now]);
  }

  /** The entity a little in the past, interpolated. */
  delayed(id: number): View {
    return this.runtime.call('tracker_delayed', [this, id]) as View;
  }

  /** The entity now, with corrections blended in. */
  present(id: number): View {
    return this.runtime.call('tracker_present', [this, id]) as View;
  }

  /** The position of least error at a local time. */
  expected(id: number, at: number): Estimate {
    return this.runtime.call('tracker_expected', [this, id, at]) as Estimate;
  }

  /** The position most likely to be hit. */
  likeliest(id: number, at: number, radius: number): Estimate {
    return this.runtime.call('tracker_likeliest', [this, id, at, radius]) as Estimate;
  }

  /** Aims at its likeliest path, or with a radius of 0 at its expected one. */
  aim(id: number, now: number, radius: number, request: Given<AimRequest>): Shot {
    return this.runtime.call('tracker_aim', [this, id, now, radius, request]) as Shot;
  }

  /** The sender's clock, and the moment on show. */
  clock(): ClockEstimate {
    return this.runtime.call('tracker_clock', [this]) as ClockEstimate;
  }
}

/** A server's record of where entities were. */
export class History extends Resource {
  /** Takes a snapshot. */
  record(id: number, snapshot: Given<Snapshot>): void {
    this.runtime.call('history_record', [this, id, snapshot]);
  }

  /** Forgets an entity. */
  remove(id: number): void {
    this.runtime.call('history_remove', [this, id]);
  }

  /** The entity as it was. */
  rewind(id: number, time: number): View {
    return this.runtime.call('history_rewind', [this, id, time]) as View;
  }
}

/** A checked definition, with copies of its lists. */
export class Weapon extends Resource {
  /** A full magazine and reserve. */
  initialState(): WeaponState {
    return this.runtime.call('weapon_initial_state', [this]) as WeaponState;
  }

  /** Runs one tick. */
  operate(state: Given<WeaponState>, tick: Given<WeaponTick>, inputs?: ArrayLike<Given<WeaponInput>>): WeaponEvent[] {
    return this.runtime.call('weapon_operate', [this, state, tick, inputs]) as WeaponEvent[];
  }

  /** One pellet of a shot. */
  pellet(shot: Given<WeaponEvent>, index: number): Projectile {
    return this.runtime.call('weapon_pellet', [this, shot, index]) as Projectile;
  }

  /** The present cone. */
  halfAngle(state: Given<WeaponState>, time: number, muzzleSpeed: number, stance: number): number {
    return this.runtime.call('weapon_half_angle', [this, state, time, muzzleSpeed, stance]) as number;
  }
}

/** Flies projectiles and sweeps them against colliders. */
export class World extends Resource {
  /** Adds a target or a wall. */
  addCollider(collider: Given<Collider>): ColliderHandle {
    return this.runtime.call('world_add_collider', [this, collider]) as ColliderHandle;
  }

  /** Replaces a collider as of now. */
  updateCollider(handle: Given<ColliderHandle>, collider: Given<Collider>, teleport?: boolean): void {
    this.runtime.call('world_update_collider', [this, handle, collider, teleport]);
  }

  /** Removes a collider. */
  removeCollider(handle: Given<ColliderHandle>): void {
    this.runtime.call('world_remove_collider', [this, handle]);
  }

  /** A collider as it is now. */
  collider(handle: Given<ColliderHandle>): Collider {
    return this.runtime.call('world_collider', [this, handle]) as Collider;
  }

  /** Launches a projectile. */
  spawn(projectile: Given<Projectile>): ProjectileHandle {
    return this.runtime.call('world_spawn', [this, projectile]) as ProjectileHandle;
  }

  /** Launches all the pellets of a shot, or none. */
  fire(weapon: Weapon, shot: Given<WeaponEvent>): void {
    this.runtime.call('world_fire', [this, weapon, shot]);
  }

  /** Moves or redirects a projectile. */
  updateProjectile(handle: Given<ProjectileHandle>, body: Given<Body>): void {
    this.runtime.call('world_update_projectile', [this, handle, body]);
  }

  /** Removes a projectile. */
  removeProjectile(handle: Given<ProjectileHandle>): void {
    this.runtime.call('world_remove_projectile', [this, handle]);
  }

  /** Sets or ends a projectile's homing. */
  homeOn(handle: Given<ProjectileHandle>, target: Given<ColliderHandle>): void {
    this.runtime.call('world_home_on', [this, handle, target]);
  }

  /** A projectile as it is now. */
  body(handle: Given<ProjectileHandle>): Body {
    return this.runtime.call('world_body', [this, handle]) as Body;
  }

  /** How many are live. */
  projectileCount(): number {
    return this.runtime.call('world_projectile_count', [this]) as number;
  }

  /** Copies x, y, z of each live projectile in turn, for a renderer. */
  positions(): Float32Array {
    return this.runtime.call('world_positions', [this]) as Float32Array;
  }

  /** The same for velocities. */
  velocities(): Float32Array {
    return this.runtime.call('world_velocities', [this]) as Float32Array;
  }

  /** Their labels, in the same order. */
  labels(): Label[] {
    return this.runtime.call('world_labels', [this]) as Label[];
  }

  /** Their handles, in the same order. */
  handles(): ProjectileHandle[] {
    return this.runtime.call('world_handles', [this]) as ProjectileHandle[];
  }

  /** Runs one tick to a clock time. When FULL, the count is how many events there are. */
  advance(end: number): Event[] {
    return this.runtime.call('world_advance', [this, end]) as Event[];
  }

  /** Judges an instant shot against the targets at its time. */
  hitscan(shot: Given<Projectile>, range: number): Event[] {
    return this.runtime.call('world_hitscan', [this, shot, range]) as Event[];
  }

  /** Where a projectile would go. */
  preview(projectile: Given<Projectile>, duration: number, pointsCount: number): Vec3[] {
    return this.runtime.call('world_preview', [this, projectile, duration, pointsCount]) as Vec3[];
  }

  /** What would happen to it. */
  previewEvents(projectile: Given<Projectile>, duration: number): Event[] {
    return this.runtime.call('world_preview_events', [this, projectile, duration]) as Event[];
  }

  /** The targets on any of the mask's layers within a radius of a point, nearest first. */
  neighbors(point: Given<Vec3>, radius: number, mask: number): Neighbor[] {
    return this.runtime.call('world_neighbors', [this, point, radius, mask]) as Neighbor[];
  }

  /** Takes on another world's whole state. */
  copyFrom(other: World): void {
    this.runtime.call('world_copy_from', [this, other]);
  }

  /** Of the whole state. */
  hash(): bigint {
    return this.runtime.call('world_hash', [this]) as bigint;
  }

  /** The present. */
  time(): number {
    return this.runtime.call('world_time', [this]) as number;
  }
}

/** Encodes and decodes messages. Decoding is safe on any bytes. */
export class Protocol extends Resource {
  /** Copies a weapon in. All together may have 4,096 pattern and recoil points. */
  addWeapon(weapon: Weapon): void {
    this.runtime.call('protocol_add_weapon', [this, weapon]);
  }

  /** What was agreed. */
  agreedOptions(): ProtocolOptions {
    return this.runtime.call('protocol_agreed_options', [this]) as ProtocolOptions;
  }

  /** How many weapons were agreed. */
  weaponCount(): number {
    return this.runtime.call('protocol_weapon_count', [this]) as number;
  }

  /** A copy of one, for the caller to destroy. */
  weapon(index: number): Weapon {
    return this.runtime.call('protocol_weapon', [this, index]) as Weapon;
  }

  /** Everything that the other side must agree on. */
  encodeHandshake(): Uint8Array {
    return this.runtime.call('protocol_encode_handshake', [this]) as Uint8Array;
  }

  /** Takes on the other side's options and weapons. */
  decodeHandshake(bytes: ArrayLike<number>): void {
    this.runtime.call('protocol_decode_handshake', [this, bytes]);
  }

  /** At most 42 bytes. */
  encodeSnapshot(message: Given<SnapshotMessage>): Uint8Array {
    return this.runtime.call('protocol_encode_snapshot', [this, message]) as Uint8Array;
  }

  /** Reads one snapshot. */
  decodeSnapshot(bytes: ArrayLike<number>): SnapshotMessage {
    return this.runtime.call('protocol_decode_snapshot', [this, bytes]) as SnapshotMessage;
  }

  /** 40 bytes. */
  encodeShot(message: Given<ShotMessage>): Uint8Array {
    return this.runtime.call('protocol_encode_shot', [this, message]) as Uint8Array;
  }

  /** Reads one shot, to fire from the protocol's weapon. The sender fires from this too. */
  decodeShot(bytes: ArrayLike<number>, flat?: boolean): ShotMessage {
    return this.runtime.call('protocol_decode_shot', [this, bytes, flat]) as ShotMessage;
  }
}

/** The library. */
export class Deadeye {
  constructor(private readonly runtime: Runtime) {}

  /** The library's version, such as "1.0.0". */
  version(): string {
    return this.runtime.call('version', []) as string;
  }

  /** Machines that must compute the same bits need the same one. */
  simulationVersion(): number {
    return this.runtime.call('simulation_version', []) as number;
  }

  /** The status's name, such as "bad_drag". */
  statusName(status: Status): string {
    return this.runtime.call('status_name', [status]) as string;
  }

  /** A sentence that gives the cause. */
  statusDescription(status: Status): string {
    return this.runtime.call('status_description', [status]) as string;
  }

  /** The instructions that batches use by default. */
  bestSimd(): Simd {
    return this.runtime.call('best_simd', []) as Simd;
  }

  /** OK if this build, on this thread, computes the same bits as every other. The hash covers all modules. */
  selfcheck(simd?: Simd): bigint {
    return this.runtime.call('selfcheck', [simd]) as bigint;
  }

  /** A vector at length 1, or zero if it has no direction. */
  normalized(vector: Given<Vec3>): Vec3 {
    return this.runtime.call('normalized', [vector]) as Vec3;
  }

  /** One direction, turned towards another by at most an angle. */
  turnTowards(from: Given<Vec3>, to: Given<Vec3>, maxAngle: number): Vec3 {
    return this.runtime.call('turn_towards', [from, to, maxAngle]) as Vec3;
  }

  /** A vector, turned by a rotation. */
  rotated(vector: Given<Vec3>, rotation: Given<Quat>): Vec3 {
    return this.runtime.call('rotated', [vector, rotation]) as Vec3;
  }

  /** Seconds until a straight shot meets a target that keeps its velocity; NaN if it never does. */
  interceptTime(shooter: Given<Vec3>, speed: number, target: Given<Vec3>, targetVelocity: Given<Vec3>): number {
    return this.runtime.call('intercept_time', [shooter, speed, target, targetVelocity]) as number;
  }

  /** Where that meeting happens; UNREACHABLE if there is none. */
  interceptPoint(shooter: Given<Vec3>, speed: number, target: Given<Vec3>, targetVelocity: Given<Vec3>): Vec3 | undefined {
    return this.runtime.call('intercept_point', [shooter, speed, target, targetVelocity]) as Vec3 | undefined;
  }

  /** The position after a time under constant acceleration. */
  positionAfter(motion: Given<Motion>, time: number): Vec3 {
    return this.runtime.call('position_after', [motion, time]) as Vec3;
  }

  /** The highest point from now on. */
  apexOf(motion: Given<Motion>): Apex | undefined {
    return this.runtime.call('apex_of', [motion]) as Apex | undefined;
  }

  /** Seconds until a body next crosses a plane. */
  timeToPlane(motion: Given<Motion>, point: Given<Vec3>, normal: Given<Vec3>): number | undefined {
    return this.runtime.call('time_to_plane', [motion, point, normal]) as number | undefined;
  }

  /** A body some time after its launch. */
  fly(flight: Given<Flight>, launch: Given<Body>, time: number): Body {
    return this.runtime.call('fly', [flight, launch, time]) as Body;
  }

  /** Positions at even times, for a preview line. */
  sampleFlight(flight: Given<Flight>, launch: Given<Body>, duration: number, pointsCount: number): Vec3[] {
    return this.runtime.call('sample_flight', [flight, launch, duration, pointsCount]) as Vec3[];
  }

  /** Finds the shot that hits. Returns the shot's status. */
  aim(request: Given<AimRequest>): Shot {
    return this.runtime.call('aim', [request]) as Shot;
  }

  /** Aims at a walker on a polyline. */
  aimAlongRoute(request: Given<AimRequest>, route: ArrayLike<Given<Vec3>>, speed: number, travelled: number): Shot {
    return this.runtime.call('aim_along_route', [request, route, speed, travelled]) as Shot;
  }

  /** Every shot that hits, earliest first, as far as they fit. */
  aimAll(request: Given<AimRequest>): Shot[] {
    return this.runtime.call('aim_all', [request]) as Shot[];
  }

  /** The farthest that a still shooter can land a shot. */
  maxRange(request: Given<RangeRequest>): Range | undefined {
    return this.runtime.call('max_range', [request]) as Range | undefined;
  }

  /** The chance that one pellet of a shot passes within a radius of its target. */
  hitChance(request: Given<AimRequest>, shot: Given<Shot>, spread: Given<Spread>, radius: number, pellets: number, points?: ArrayLike<Given<Vec2>>): number {
    return this.runtime.call('hit_chance', [request, shot, spread, radius, pellets, points]) as number;
  }

  /** The half-angle of a circle of a radius at a range. */
  halfAngleAt(radius: number, range: number): number {
    return this.runtime.call('half_angle_at', [radius, range]) as number;
  }

  /** A facing as three unit axes. */
  unitAxes(facing: Given<Facing>): Facing {
    return this.runtime.call('unit_axes', [facing]) as Facing;
  }

  /** The unit direction of one pellet. */
  spreadDirection(spread: Given<Spread>, facing: Given<Facing>, pellet: Given<Pellet>, flat?: boolean, points?: ArrayLike<Given<Vec2>>): Vec3 {
    return this.runtime.call('spread_direction', [spread, facing, pellet, flat, points]) as Vec3;
  }

  /** A projectile's first state. */
  launch(muzzle: Given<Body>, direction: Given<Vec3>, speed: number, inherit: number): Body {
    return this.runtime.call('launch', [muzzle, direction, speed, inherit]) as Body;
  }

  /** Many intercept times. */
  interceptTimes(shooter: ArrayLike<number>, speed: ArrayLike<number>, target: ArrayLike<number>, targetVelocity: ArrayLike<number>, times: Float64Array, simd?: Simd): void {
    this.runtime.call('intercept_times', [shooter, speed, target, targetVelocity, times, simd]);
  }

  /** Many pellet directions. `forward` and `half_angle` are optional, and set each item's own. */
  spreadDirections(batch: Given<SpreadBatch>, directions: Float64Array, forward?: ArrayLike<number>, halfAngle?: ArrayLike<number>, points?: ArrayLike<Given<Vec2>>): void {
    this.runtime.call('spread_directions', [batch, directions, forward, halfAngle, points]);
  }

  /** Many shots under one flight. `times` and `directions` may be empty. */
  aimMany(batch: Given<AimBatch>, shooter: ArrayLike<number>, shooterVelocity: ArrayLike<number>, target: ArrayLike<number>, targetVelocity: ArrayLike<number>, targetAcceleration: ArrayLike<number>, speed: ArrayLike<number>, statuses: Int32Array, times: Float64Array, directions: Float64Array): void {
    this.runtime.call('aim_many', [batch, shooter, shooterVelocity, target, targetVelocity, targetAcceleration, speed, statuses, times, directions]);
  }

  /** One position from each of many Hermite segments. */
  segmentPositions(startTime: ArrayLike<number>, endTime: ArrayLike<number>, startPosition: ArrayLike<number>, startVelocity: ArrayLike<number>, endPosition: ArrayLike<number>, endVelocity: ArrayLike<number>, time: ArrayLike<number>, positions: Float64Array, simd?: Simd): void {
    this.runtime.call('segment_positions', [startTime, endTime, startPosition, startVelocity, endPosition, endVelocity, time, positions, simd]);
  }

  /** Many intercept times. */
  interceptTimesF(shooter: ArrayLike<number>, speed: ArrayLike<number>, target: ArrayLike<number>, targetVelocity: ArrayLike<number>, times: Float32Array, simd?: Simd): void {
    this.runtime.call('intercept_times_f', [shooter, speed, target, targetVelocity, times, simd]);
  }

  /** Many pellet directions. `forward` and `half_angle` are optional, and set each item's own. */
  spreadDirectionsF(batch: Given<SpreadBatch>, directions: Float32Array, forward?: ArrayLike<number>, halfAngle?: ArrayLike<number>, points?: ArrayLike<Given<Vec2>>): void {
    this.runtime.call('spread_directions_f', [batch, directions, forward, halfAngle, points]);
  }

  /** Many shots under one flight. `times` and `directions` may be empty. */
  aimManyF(batch: Given<AimBatch>, shooter: ArrayLike<number>, shooterVelocity: ArrayLike<number>, target: ArrayLike<number>, targetVelocity: ArrayLike<number>, targetAcceleration: ArrayLike<number>, speed: ArrayLike<number>, statuses: Int32Array, times: Float32Array, directions: Float32Array): void {
    this.runtime.call('aim_many_f', [batch, shooter, shooterVelocity, target, targetVelocity, targetAcceleration, speed, statuses, times, directions]);
  }

  /** One position from each of many Hermite segments. */
  segmentPositionsF(startTime: ArrayLike<number>, endTime: ArrayLike<number>, startPosition: ArrayLike<number>, startVelocity: ArrayLike<number>, endPosition: ArrayLike<number>, endVelocity: ArrayLike<number>, time: ArrayLike<number>, positions: Float32Array, simd?: Simd): void {
    this.runtime.call('segment_positions_f', [startTime, endTime, startPosition, startVelocity, endPosition, endVelocity, time, positions, simd]);
  }

  /** An ordered list of timed states. */
  createTrajectory(options?: Given<TrajectoryOptions>): Trajectory {
    return this.runtime.call('trajectory_create', [options]) as Trajectory;
  }

  /** Follows one sender's entities. */
  createTracker(options?: Given<TrackerOptions>): Tracker {
    return this.runtime.call('tracker_create', [options]) as Tracker;
  }

  /** A server's record of where entities were. */
  createHistory(options?: Given<HistoryOptions>): History {
    return this.runtime.call('history_create', [options]) as History;
  }

  /** Whether to send this snapshot, which the filter then takes as sent. */
  shouldSend(filter: Given<SendFilter>, snapshot: Given<Snapshot>): boolean {
    return this.runtime.call('should_send', [filter, snapshot]) as boolean;
  }

  /** A weapon that fires a fan of bullets. */
  fanEmitter(bullets: number, halfAngle: number, speed: number, interval: number): WeaponDefinition {
    return this.runtime.call('fan_emitter', [bullets, halfAngle, speed, interval]) as WeaponDefinition;
  }

  /** A weapon that fires a ring of bullets, and turns it at each shot. */
  spiralEmitter(bullets: number, turnPerShot: number, speed: number, interval: number): WeaponDefinition {
    return this.runtime.call('spiral_emitter', [bullets, turnPerShot, speed, interval]) as WeaponDefinition;
  }

  /** A checked definition, with copies of its lists. */
  createWeapon(definition: Given<WeaponDefinition>, points?: ArrayLike<Given<Vec2>>, recoil?: ArrayLike<Given<Vec2>>): Weapon {
    return this.runtime.call('weapon_create', [definition, points, recoil]) as Weapon;
  }

  /** Flies projectiles and sweeps them against colliders. */
  createWorld(options?: Given<WorldOptions>, types?: ArrayLike<Given<ProjectileType>>): World {
    return this.runtime.call('world_create', [options, types]) as World;
  }

  /** The kind and size of the message at the front of a packet. */
  peekMessage(bytes: ArrayLike<number>): MessageHeader {
    return this.runtime.call('peek_message', [bytes]) as MessageHeader;
  }

  /** Encodes and decodes messages. Decoding is safe on any bytes. */
  createProtocol(options?: Given<ProtocolOptions>): Protocol {
    return this.runtime.call('protocol_create', [options]) as Protocol;
  }
}

export const tables: Tables = {
  enums: {
    status: ["ok", "unreachable", "blocked", "outside_pitch_limits", "speed_capped", "empty", "time_not_later", "too_long", "out_of_memory", "unsupported_simd", "bad_length", "bad_position", "bad_velocity", "bad_acceleration", "bad_orientation", "bad_direction", "bad_speed", "bad_time", "bad_angle", "bad_radius", "bad_inherit", "bad_gravity", "bad_wind", "bad_drag", "bad_damping", "bad_engine", "bad_tick_rate", "bad_substeps", "bad_max_speed", "bad_tolerance", "bad_goal", "bad_turret", "bad_pattern", "bad_pellet", "bad_option", "bad_capacity", "not_created", "full", "unknown_id", "bad_fire_mode", "bad_ammunition", "bad_shape", "bad_bounce", "bad_projectile_type", "stale_handle", "too_many_projectiles", "too_many_colliders", "truncated", "malformed", "wrong_version", "out_of_bounds", "null_pointer", "flushes_denormals", "wrong_rounding", "results_differ", "no_contact", "wrong_kind", "no_pellets", "bad_index", "no_faces", "too_many_faces", "bad_part_count", "bad_pose_count", "too_many_parts", "history_too_short", "bad_thrust", "bad_penetration", "bad_guidance", "bad_speed_curve", "damaged", "missing_mesh", "does_not_fit", "bad_game_value", "bad_group", "bad_step", "duplicate_id", "wrong_format", "missing_baseline", "outside_yaw_limits", "undecided"],
    simd: ["automatic", "scalar", "sse2", "avx2", "neon", "wasm"],
    engine: ["exact", "godot", "physx", "unity", "jolt", "box2d2", "box2d3", "bullet", "torque", "rapier", "havok", "phaser", "unreal", "source"],
    arc: ["low", "high"],
    goal_kind: ["fixed_speed", "flight_time", "apex_height", "launch_angle", "horizontal_speed", "least_speed"],
    pattern: ["uniform", "centered", "gaussian", "ring", "fan", "fixed"],
    phase: ["before", "inside", "after"],
    orientation: ["wrapped_angles", "plain_angles", "quaternion"],
    model: ["hold", "linear", "quadratic", "learned", "turning"],
    blend: ["fade", "projective", "hermite", "snap"],
    fire_mode: ["automatic", "semi_automatic", "burst"],
    weapon_input_kind: ["press", "release", "reload"],
    weapon_event_kind: ["shot", "dry_fire", "reload_started", "reloaded"],
    shape: ["sphere", "capsule", "box", "plane"],
    event_kind: ["hit", "wall", "bounce", "rest", "expire"],
    message_kind: ["handshake", "snapshot", "shot", "stream", "acknowledgement", "claim", "notice"],
  },
  structs: {
    vec2: {"size": 16, "hasDefault": false, "fields": {"x": ["double", 0, -1], "y": ["double", 8, -1]}},
    vec3: {"size": 24, "hasDefault": false, "fields": {"x": ["double", 0, -1], "y": ["double", 8, -1], "z": ["double", 16, -1]}},
    quat: {"size": 32, "hasDefault": false, "fields": {"x": ["double", 0, -1], "y": ["double", 8, -1], "z": ["double", 16, -1], "w": ["double", 24, -1]}},
    body: {"size": 48, "hasDefault": false, "fields": {"position": ["vec3", 0, -1], "velocity": ["vec3", 24, -1]}},
    motion: {"size": 72, "hasDefault": false, "fields": {"position": ["vec3", 0, -1], "velocity": ["vec3", 24, -1], "acceleration": ["vec3", 48, -1]}},
    apex: {"size": 40, "hasDefault": false, "fields": {"time": ["double", 0, -1], "height": ["double", 8, -1], "position": ["vec3", 16, -1]}},
    allocator: {"size": 12, "hasDefault": false, "fields": {"allocate": ["allocate_fn", 0, -1], "release": ["release_fn", 4, -1], "$user": ["void", 8, -1]}},
    flight: {"size": 120, "hasDefault": true, "fields": {"gravity": ["vec3", 0, -1], "damping": ["double", 24, -1], "drag": ["double", 32, -1], "wind": ["vec3", 40, -1], "engine": ["engine", 64, -1], "substeps": ["int32_t", 68, -1], "tickRate": ["double", 72, -1], "maxSpeed": ["double", 80, -1]}},
    spread: {"size": 48, "hasDefault": false, "fields": {"pattern": ["pattern", 0, -1], "halfAngle": ["double", 8, -1], "verticalHalfAngle": ["double", 24, 16]}},
    facing: {"size": 72, "hasDefault": false, "fields": {"forward": ["vec3", 0, -1], "up": ["vec3", 24, -1], "right": ["vec3", 48, -1]}},
    pellet: {"size": 24, "hasDefault": true, "fields": {"seed": ["uint64_t", 0, -1], "shot": ["uint32_t", 8, -1], "index": ["uint32_t", 12, -1], "count": ["uint32_t", 16, -1]}},
    spread_batch: {"size": 160, "hasDefault": true, "fields": {"spread": ["spread", 0, -1], "facing": ["facing", 48, -1], "seed": ["uint64_t", 120, -1], "firstShot": ["uint32_t", 128, -1], "pellets": ["uint32_t", 132, -1], "flat": ["bool", 136, -1], "simd": ["simd", 140, -1]}},
    goal: {"size": 16, "hasDefault": false, "fields": {"kind": ["goal_kind", 0, -1], "value": ["double", 8, -1]}},
    turret: {"size": 144, "hasDefault": true, "fields": {"delay": ["double", 0, -1], "barrelLength": ["double", 8, -1], "barrelRight": ["double", 16, -1], "barrelUp": ["double", 24, -1], "up": ["vec3", 32, -1], "minPitch": ["double", 56, -1], "maxPitch": ["double", 64, -1], "direction": ["vec3", 72, -1], "turnRate": ["double", 96, -1], "turnTolerance": ["double", 104, -1]}},
    shot: {"size": 168, "hasDefault": false, "fields": {"status": ["status", 0, -1], "time": ["double", 8, -1], "point": ["vec3", 16, -1], "direction": ["vec3", 40, -1], "velocity": ["vec3", 64, -1], "muzzle": ["vec3", 88, -1], "speed": ["double", 112, -1], "fireTime": ["double", 120, -1], "miss": ["double", 128, -1]}},
    aim_request: {"size": 528, "hasDefault": true, "fields": {"shooter": ["body", 0, -1], "target": ["motion", 48, -1], "speed": ["double", 120, -1], "flight": ["flight", 128, -1], "inherit": ["double", 248, -1], "arc": ["arc", 256, -1], "flat": ["bool", 260, -1], "maxTime": ["double", 264, -1], "goal": ["goal", 272, -1], "turret": ["turret", 296, 288], "tolerance": ["double", 440, -1], "path": ["path_fn", 448, -1], "lineOfFire": ["line_of_fire_fn", 452, -1], "$user": ["void", 456, -1]}},
    aim_batch: {"size": 176, "hasDefault": true, "fields": {"flight": ["flight", 0, -1], "inherit": ["double", 120, -1], "maxTime": ["double", 128, -1], "arc": ["arc", 136, -1], "simd": ["simd", 140, -1]}},
    range_request: {"size": 192, "hasDefault": true, "fields": {"speed": ["double", 0, -1], "flight": ["flight", 8, -1], "heading": ["vec3", 128, -1], "height": ["double", 152, -1]}},
    range: {"size": 40, "hasDefault": false, "fields": {"distance": ["double", 0, -1], "time": ["double", 8, -1], "direction": ["vec3", 16, -1]}},
    state: {"size": 176, "hasDefault": true, "fields": {"position": ["vec3", 0, -1], "velocity": ["vec3", 24, -1], "acceleration": ["vec3", 48, -1], "angles": ["vec3", 72, -1], "angularVelocity": ["vec3", 96, -1], "angularAcceleration": ["vec3", 120, -1], "rotation": ["quat", 144, -1]}},
    trajectory_options: {"size": 72, "hasDefault": true, "fields": {"orientation": ["orientation", 0, -1], "limitOvershoot": ["bool", 4, -1], "maxExtrapolation": ["double", 8, -1], "estimateVelocity": ["bool", 16, -1], "estimateAngularVelocity": ["bool", 20, -1]}},
    sample: {"size": 184, "hasDefault": false, "fields": {"state": ["state", 0, -1], "phase": ["phase", 176, -1]}},
    snapshot: {"size": 192, "hasDefault": false, "fields": {"time": ["double", 0, -1], "position": ["vec3", 8, -1], "velocity": ["vec3", 40, 32], "acceleration": ["vec3", 72, 64], "rotation": ["quat", 104, 96], "angularVelocity": ["vec3", 144, 136], "epoch": ["uint32_t", 168, -1]}},
    view: {"size": 112, "hasDefault": false, "fields": {"time": ["double", 0, -1], "position": ["vec3", 8, -1], "velocity": ["vec3", 32, -1], "rotation": ["quat", 56, -1], "epoch": ["uint32_t", 88, -1], "stale": ["bool", 92, -1]}},
    tracker_options: {"size": 152, "hasDefault": true, "fields": {"maxEntities": ["uint32_t", 0, -1], "history": ["uint32_t", 4, -1], "model": ["model", 8, -1], "blend": ["blend", 12, -1], "blendTime": ["double", 16, -1], "maxExtrapolation": ["double", 24, -1], "estimateClock": ["bool", 32, -1], "leastLatency": ["double", 40, -1], "up": ["vec3", 48, -1]}},
    clock_estimate: {"size": 32, "hasDefault": false, "fields": {"offset": ["double", 0, -1], "drift": ["double", 8, -1], "delay": ["double", 16, -1], "shownTime": ["double", 24, -1]}},
    estimate: {"size": 32, "hasDefault": false, "fields": {"position": ["vec3", 0, -1], "error": ["double", 24, -1]}},
    history_options: {"size": 64, "hasDefault": true, "fields": {"maxEntities": ["uint32_t", 0, -1], "history": ["uint32_t", 4, -1], "maxRewind": ["double", 8, -1]}},
    send_filter: {"size": 256, "hasDefault": true, "fields": {"positionThreshold": ["double", 0, -1], "angleThreshold": ["double", 8, -1], "heartbeat": ["double", 16, -1], "model": ["model", 24, -1], "lastSent": ["snapshot", 32, 28]}},
    weapon_definition: {"size": 288, "hasDefault": true, "fields": {"mode": ["fire_mode", 0, -1], "burstCount": ["uint32_t", 4, -1], "interval": ["double", 8, -1], "burstPause": ["double", 16, -1], "maxCatchUp": ["double", 24, -1], "speed": ["double", 32, -1], "inherit": ["double", 40, -1], "pellets": ["uint32_t", 48, -1], "projectileType": ["uint32_t", 52, -1], "magazine": ["uint32_t", 56, -1], "reserve": ["uint32_t", 60, -1], "ammoPerShot": ["uint32_t", 64, -1], "autoReload": ["bool", 68, -1], "reloadTime": ["double", 72, -1], "spread": ["spread", 80, -1], "seed": ["uint64_t", 128, -1], "bloomPerShot": ["double", 136, -1], "maxBloom": ["double", 144, -1], "bloomRecovery": ["double", 152, -1], "recoveryDelay": ["double", 160, -1], "spreadPerSpeed": ["double", 168, -1], "accurateFirstShot": ["bool", 176, -1], "stringGap": ["double", 184, -1], "turn": ["double", 192, -1], "turnPerShot": ["double", 200, -1]}},
    weapon_state: {"size": 104, "hasDefault": false, "fields": {"loaded": ["uint32_t", 0, -1], "reserve": ["uint32_t", 4, -1], "nextShot": ["uint32_t", 8, -1], "stringLength": ["uint32_t", 12, -1], "burstLeft": ["uint32_t", 16, -1], "beats": ["uint32_t", 20, -1], "beatStart": ["double", 24, -1], "lastShotTime": ["double", 32, -1], "reloadedAt": ["double", 40, -1], "bloom": ["double", 48, -1], "held": ["bool", 56, -1], "pressPending": ["bool", 60, -1], "reloading": ["bool", 64, -1]}},
    weapon_input: {"size": 16, "hasDefault": false, "fields": {"time": ["double", 0, -1], "kind": ["weapon_input_kind", 8, -1]}},
    muzzle: {"size": 120, "hasDefault": false, "fields": {"position": ["vec3", 0, -1], "velocity": ["vec3", 24, -1], "facing": ["facing", 48, -1]}},
    weapon_tick: {"size": 328, "hasDefault": true, "fields": {"start": ["double", 0, -1], "end": ["double", 8, -1], "muzzle": ["muzzle", 16, -1], "muzzleAtEnd": ["muzzle", 144, 136], "stance": ["double", 264, -1], "owner": ["uint32_t", 272, -1], "slot": ["uint32_t", 276, -1], "user": ["uint64_t", 280, -1], "flat": ["bool", 288, -1]}},
    weapon_event: {"size": 192, "hasDefault": true, "fields": {"kind": ["weapon_event_kind", 0, -1], "flat": ["bool", 4, -1], "time": ["double", 8, -1], "muzzle": ["muzzle", 16, -1], "halfAngle": ["double", 136, -1], "shot": ["uint32_t", 144, -1], "owner": ["uint32_t", 148, -1], "slot": ["uint32_t", 152, -1], "user": ["uint64_t", 160, -1], "seed": ["uint64_t", 168, -1]}},
    projectile_handle: {"size": 8, "hasDefault": false, "fields": {"index": ["uint32_t", 0, -1], "generation": ["uint32_t", 4, -1]}},
    collider_handle: {"size": 8, "hasDefault": false, "fields": {"index": ["uint32_t", 0, -1], "generation": ["uint32_t", 4, -1]}},
    label: {"size": 32, "hasDefault": false, "fields": {"user": ["uint64_t", 0, -1], "owner": ["uint32_t", 8, -1], "shot": ["uint32_t", 12, -1], "pellet": ["uint32_t", 16, -1], "type": ["uint32_t", 20, -1], "slot": ["uint32_t", 24, -1]}},
    projectile: {"size": 152, "hasDefault": true, "fields": {"position": ["vec3", 0, -1], "velocity": ["vec3", 24, -1], "time": ["double", 56, 48], "label": ["label", 64, -1], "eye": ["vec3", 104, 96], "homingTarget": ["collider_handle", 128, -1]}},
    collider: {"size": 168, "hasDefault": true, "fields": {"shape": ["shape", 0, -1], "position": ["vec3", 8, -1], "velocity": ["vec3", 32, -1], "radius": ["double", 56, -1], "extent": ["vec3", 64, -1], "rotation": ["quat", 88, -1], "id": ["uint32_t", 120, -1], "layers": ["uint32_t", 124, -1], "wall": ["bool", 128, -1]}},
    projectile_type: {"size": 264, "hasDefault": true, "fields": {"flight": ["flight", 0, -1], "radius": ["double", 120, -1], "lifetime": ["double", 128, -1], "armingDelay": ["double", 136, -1], "mask": ["uint32_t", 144, -1], "pierce": ["uint32_t", 148, -1], "bounces": ["uint32_t", 152, -1], "restitution": ["double", 160, -1], "friction": ["double", 168, -1], "turnRate": ["double", 176, -1], "hitsOwner": ["bool", 184, -1], "hitsFromInside": ["bool", 188, -1], "tolerance": ["double", 192, -1]}},
    event: {"size": 160, "hasDefault": false, "fields": {"kind": ["event_kind", 0, -1], "isFinal": ["bool", 4, -1], "time": ["double", 8, -1], "point": ["vec3", 16, -1], "normal": ["vec3", 40, -1], "velocity": ["vec3", 64, -1], "projectile": ["projectile_handle", 88, -1], "label": ["label", 96, -1], "collider": ["collider_handle", 128, -1], "id": ["uint32_t", 136, -1], "sequence": ["uint32_t", 140, -1]}},
    neighbor: {"size": 64, "hasDefault": false, "fields": {"collider": ["collider_handle", 0, -1], "id": ["uint32_t", 8, -1], "distance": ["double", 16, -1], "point": ["vec3", 24, -1]}},
    level_ray: {"size": 104, "hasDefault": false, "fields": {"from": ["vec3", 0, -1], "to": ["vec3", 24, -1], "radius": ["double", 48, -1], "mask": ["uint32_t", 56, -1], "fraction": ["double", 64, -1], "normal": ["vec3", 72, -1], "id": ["uint32_t", 96, -1]}},
    world_options: {"size": 120, "hasDefault": true, "fields": {"maxProjectiles": ["uint32_t", 0, -1], "maxColliders": ["uint32_t", 4, -1], "history": ["uint32_t", 8, -1], "maxRewind": ["double", 16, -1], "startTime": ["double", 24, -1], "level": ["level_fn", 32, -1], "$user": ["void", 40, -1]}},
    protocol_options: {"size": 128, "hasDefault": true, "fields": {"min": ["vec3", 0, -1], "max": ["vec3", 24, -1], "maxSpeed": ["double", 48, -1], "maxAcceleration": ["double", 56, -1], "startTime": ["double", 64, -1], "seed": ["uint64_t", 72, -1]}},
    message_header: {"size": 8, "hasDefault": false, "fields": {"kind": ["message_kind", 0, -1], "size": ["uint32_t", 4, -1]}},
    snapshot_message: {"size": 200, "hasDefault": false, "fields": {"id": ["uint32_t", 0, -1], "snapshot": ["snapshot", 8, -1]}},
    shot_message: {"size": 208, "hasDefault": true, "fields": {"weapon": ["uint32_t", 0, -1], "event": ["weapon_event", 8, -1], "viewDelay": ["double", 200, -1]}},
  },
  functions: {
    version: ["char", []],
    simulation_version: ["uint32_t", []],
    status_name: ["char", [["value", "status", "status"]]],
    status_description: ["char", [["value", "status", "status"]]],
    best_simd: ["simd", []],
    selfcheck: ["status", [["value", "simd", "simd"], ["out", "uint64_t", "hash"]]],
    normalized: ["status", [["in", "vec3", "vector"], ["out", "vec3", "unit"]]],
    turn_towards: ["status", [["in", "vec3", "from"], ["in", "vec3", "to"], ["value", "double", "maxAngle"], ["out", "vec3", "direction"]]],
    rotated: ["status", [["in", "vec3", "vector"], ["in", "quat", "rotation"], ["out", "vec3", "turned"]]],
    intercept_time: ["double", [["in", "vec3", "shooter"], ["value", "double", "speed"], ["in", "vec3", "target"], ["in", "vec3", "targetVelocity"]]],
    intercept_point: ["status", [["in", "vec3", "shooter"], ["value", "double", "speed"], ["in", "vec3", "target"], ["in", "vec3", "targetVelocity"], ["out", "vec3", "point"]]],
    position_after: ["status", [["in", "motion", "motion"], ["value", "double", "time"], ["out", "vec3", "position"]]],
    apex_of: ["status", [["in", "motion", "motion"], ["out", "apex", "apex"]]],
    time_to_plane: ["status", [["in", "motion", "motion"], ["in", "vec3", "point"], ["in", "vec3", "normal"], ["out", "double", "time"]]],
    fly: ["status", [["in", "flight", "flight"], ["in", "body", "launch"], ["value", "double", "time"], ["out", "body", "body"]]],
    sample_flight: ["status", [["in", "flight", "flight"], ["in", "body", "launch"], ["value", "double", "duration"], ["fill", "vec3", "points"]]],
    aim: ["status", [["in", "aim_request", "request"], ["out", "shot", "shot"]]],
    aim_along_route: ["status", [["in", "aim_request", "request"], ["list", "vec3", "route"], ["value", "double", "speed"], ["value", "double", "travelled"], ["out", "shot", "shot"]]],
    aim_all: ["status", [["in", "aim_request", "request"], ["collect", "shot", "shots"]]],
    max_range: ["status", [["in", "range_request", "request"], ["out", "range", "range"]]],
    hit_chance: ["status", [["in", "aim_request", "request"], ["in", "shot", "shot"], ["in", "spread", "spread"], ["value", "double", "radius"], ["value", "uint32_t", "pellets"], ["list", "vec2", "points"], ["out", "double", "chance"]]],
    half_angle_at: ["double", [["value", "double", "radius"], ["value", "double", "range"]]],
    unit_axes: ["status", [["in", "facing", "facing"], ["out", "facing", "axes"]]],
    spread_direction: ["status", [["in", "spread", "spread"], ["in", "facing", "facing"], ["in", "pellet", "pellet"], ["value", "bool", "flat"], ["list", "vec2", "points"], ["out", "vec3", "direction"]]],
    launch: ["status", [["in", "body", "muzzle"], ["in", "vec3", "direction"], ["value", "double", "speed"], ["value", "double", "inherit"], ["out", "body", "body"]]],
    intercept_times: ["status", [["list", "double", "shooter"], ["list", "double", "speed"], ["list", "double", "target"], ["list", "double", "targetVelocity"], ["fill", "double", "times"], ["value", "simd", "simd"]]],
    spread_directions: ["status", [["in", "spread_batch", "batch"], ["fill", "double", "directions"], ["list", "double", "forward"], ["list", "double", "halfAngle"], ["list", "vec2", "points"]]],
    aim_many: ["status", [["in", "aim_batch", "batch"], ["list", "double", "shooter"], ["list", "double", "shooterVelocity"], ["list", "double", "target"], ["list", "double", "targetVelocity"], ["list", "double", "targetAcceleration"], ["list", "double", "speed"], ["fill", "status", "statuses"], ["fill", "double", "times"], ["fill", "double", "directions"]]],
    segment_positions: ["status", [["list", "double", "startTime"], ["list", "double", "endTime"], ["list", "double", "startPosition"], ["list", "double", "startVelocity"], ["list", "double", "endPosition"], ["list", "double", "endVelocity"], ["list", "double", "time"], ["fill", "double", "positions"], ["value", "simd", "simd"]]],
    intercept_times_f: ["status", [["list", "float", "shooter"], ["list", "float", "speed"], ["list", "float", "target"], ["list", "float", "targetVelocity"], ["fill", "float", "times"], ["value", "simd", "simd"]]],
    spread_directions_f: ["status", [["in", "spread_batch", "batch"], ["fill", "float", "directions"], ["list", "float", "forward"], ["list", "float", "halfAngle"], ["list", "vec2", "points"]]],
    aim_many_f: ["status", [["in", "aim_batch", "batch"], ["list", "float", "shooter"], ["list", "float", "shooterVelocity"], ["list", "float", "target"], ["list", "float", "targetVelocity"], ["list", "float", "targetAcceleration"], ["list", "float", "speed"], ["fill", "status", "statuses"], ["fill", "float", "times"], ["fill", "float", "directions"]]],
    segment_positions_f: ["status", [["list", "double", "startTime"], ["list", "double", "endTime"], ["list", "float", "startPosition"], ["list", "float", "startVelocity"], ["list", "float", "endPosition"], ["list", "float", "endVelocity"], ["list", "double", "time"], ["fill", "float", "positions"], ["value", "simd", "simd"]]],
    trajectory_create: ["status", [["in", "trajectory_options", "options"], ["new", "trajectory", "self"]]],
    trajectory_set_start: ["status", [["self", "trajectory", "self"], ["value", "double", "time"], ["in", "state", "state"]]],
    trajectory_set_end: ["status", [["self", "trajectory", "self"], ["value", "double", "time"], ["in", "state", "state"]]],
    trajectory_update: ["status", [["self", "trajectory", "self"], ["value", "double", "time"], ["in", "state", "state"]]],
    trajectory_add: ["status", [["self", "trajectory", "self"], ["value", "double", "time"], ["in", "state", "state"]]],
    trajectory_drop_before: ["status", [["self", "trajectory", "self"], ["value", "double", "time"]]],
    trajectory_clear: ["status", [["self", "trajectory", "self"]]],
    trajectory_size: ["status", [["self", "trajectory", "self"], ["out", "uint32_t", "size"]]],
    trajectory_sample: ["status", [["self", "trajectory", "self"], ["value", "double", "time"], ["out", "sample", "sample"]]],
    trajectory_position: ["status", [["self", "trajectory", "self"], ["value", "double", "time"], ["out", "vec3", "position"]]],
    trajectory_chord_distance: ["status", [["self", "trajectory", "self"], ["value", "double", "from"], ["value", "double", "to"], ["value", "uint32_t", "chords"], ["out", "double", "distance"]]],
    trajectory_distance: ["status", [["self", "trajectory", "self"], ["value", "double", "from"], ["value", "double", "to"], ["value", "double", "tolerance"], ["out", "double", "distance"]]],
    trajectory_time_at_distance: ["status", [["self", "trajectory", "self"], ["value", "double", "from"], ["value", "double", "distance"], ["value", "double", "tolerance"], ["out", "double", "time"]]],
    trajectory_aim: ["status", [["self", "trajectory", "self"], ["value", "double", "now"], ["in", "aim_request", "request"], ["out", "shot", "shot"]]],
    tracker_create: ["status", [["in", "tracker_options", "options"], ["new", "tracker", "self"]]],
    tracker_receive: ["status", [["self", "tracker", "self"], ["value", "uint32_t", "id"], ["in", "snapshot", "snapshot"], ["value", "double", "arrival"]]],
    tracker_remove: ["status", [["self", "tracker", "self"], ["value", "uint32_t", "id"]]],
    tracker_advance: ["status", [["self", "tracker", "self"], ["value", "double", "now"]]],
    tracker_delayed: ["status", [["self", "tracker", "self"], ["value", "uint32_t", "id"], ["out", "view", "view"]]],
    tracker_present: ["status", [["self", "tracker", "self"], ["value", "uint32_t", "id"], ["out", "view", "view"]]],
    tracker_expected: ["status", [["self", "tracker", "self"], ["value", "uint32_t", "id"], ["value", "double", "at"], ["out", "estimate", "estimate"]]],
    tracker_likeliest: ["status", [["self", "tracker", "self"], ["value", "uint32_t", "id"], ["value", "double", "at"], ["value", "double", "radius"], ["out", "estimate", "estimate"]]],
    tracker_aim: ["status", [["self", "tracker", "self"], ["value", "uint32_t", "id"], ["value", "double", "now"], ["value", "double", "radius"], ["in", "aim_request", "request"], ["out", "shot", "shot"]]],
    tracker_clock: ["status", [["self", "tracker", "self"], ["out", "clock_estimate", "clock"]]],
    history_create: ["status", [["in", "history_options", "options"], ["new", "history", "self"]]],
    history_record: ["status", [["self", "history", "self"], ["value", "uint32_t", "id"], ["in", "snapshot", "snapshot"]]],
    history_remove: ["status", [["self", "history", "self"], ["value", "uint32_t", "id"]]],
    history_rewind: ["status", [["self", "history", "self"], ["value", "uint32_t", "id"], ["value", "double", "time"], ["out", "view", "view"]]],
    should_send: ["status", [["inout", "send_filter", "filter"], ["in", "snapshot", "snapshot"], ["out", "bool", "send"]]],
    fan_emitter: ["status", [["value", "uint32_t", "bullets"], ["value", "double", "halfAngle"], ["value", "double", "speed"], ["value", "double", "interval"], ["out", "weapon_definition", "definition"]]],
    spiral_emitter: ["status", [["value", "uint32_t", "bullets"], ["value", "double", "turnPerShot"], ["value", "double", "speed"], ["value", "double", "interval"], ["out", "weapon_definition", "definition"]]],
    weapon_create: ["status", [["in", "weapon_definition", "definition"], ["list", "vec2", "points"], ["list", "vec2", "recoil"], ["new", "weapon", "self"]]],
    weapon_initial_state: ["status", [["self", "weapon", "self"], ["out", "weapon_state", "state"]]],
    weapon_operate: ["status", [["self", "weapon", "self"], ["inout", "weapon_state", "state"], ["in", "weapon_tick", "tick"], ["list", "weapon_input", "inputs"], ["collect", "weapon_event", "events"]]],
    weapon_pellet: ["status", [["self", "weapon", "self"], ["in", "weapon_event", "shot"], ["value", "uint32_t", "index"], ["out", "projectile", "projectile"]]],
    weapon_half_angle: ["status", [["self", "weapon", "self"], ["in", "weapon_state", "state"], ["value", "double", "time"], ["value", "double", "muzzleSpeed"], ["value", "double", "stance"], ["out", "double", "halfAngle"]]],
    world_create: ["status", [["in", "world_options", "options"], ["list", "projectile_type", "types"], ["new", "world", "self"]]],
    world_add_collider: ["status", [["self", "world", "self"], ["in", "collider", "collider"], ["out", "collider_handle", "handle"]]],
    world_update_collider: ["status", [["self", "world", "self"], ["in", "collider_handle", "handle"], ["in", "collider", "collider"], ["value", "bool", "teleport"]]],
    world_remove_collider: ["status", [["self", "world", "self"], ["in", "collider_handle", "handle"]]],
    world_collider: ["status", [["self", "world", "self"], ["in", "collider_handle", "handle"], ["out", "collider", "collider"]]],
    world_spawn: ["status", [["self", "world", "self"], ["in", "projectile", "projectile"], ["out", "projectile_handle", "handle"]]],
    world_fire: ["status", [["self", "world", "self"], ["handle", "weapon", "weapon"], ["in", "weapon_event", "shot"]]],
    world_update_projectile: ["status", [["self", "world", "self"], ["in", "projectile_handle", "handle"], ["in", "body", "body"]]],
    world_remove_projectile: ["status", [["self", "world", "self"], ["in", "projectile_handle", "handle"]]],
    world_home_on: ["status", [["self", "world", "self"], ["in", "projectile_handle", "handle"], ["in", "collider_handle", "target"]]],
    world_body: ["status", [["self", "world", "self"], ["in", "projectile_handle", "handle"], ["out", "body", "body"]]],
    world_projectile_count: ["status", [["self", "world", "self"], ["out", "uint32_t", "size"]]],
    world_positions: ["status", [["self", "world", "self"], ["collect", "float", "positions"]]],
    world_velocities: ["status", [["self", "world", "self"], ["collect", "float", "velocities"]]],
    world_labels: ["status", [["self", "world", "self"], ["collect", "label", "labels"]]],
    world_handles: ["status", [["self", "world", "self"], ["collect", "projectile_handle", "handles"]]],
    world_advance: ["status", [["self", "world", "self"], ["value", "double", "end"], ["collect", "event", "events"]]],
    world_hitscan: ["status", [["self", "world", "self"], ["in", "projectile", "shot"], ["value", "double", "range"], ["collect", "event", "events"]]],
    world_preview: ["status", [["self", "world", "self"], ["in", "projectile", "projectile"], ["value", "double", "duration"], ["fill", "vec3", "points"]]],
    world_preview_events: ["status", [["self", "world", "self"], ["in", "projectile", "projectile"], ["value", "double", "duration"], ["collect", "event", "events"]]],
    world_neighbors: ["status", [["self", "world", "self"], ["in", "vec3", "point"], ["value", "double", "radius"], ["value", "uint32_t", "mask"], ["collect", "neighbor", "found"]]],
    world_copy_from: ["status", [["self", "world", "self"], ["handle", "world", "other"]]],
    world_hash: ["status", [["self", "world", "self"], ["out", "uint64_t", "hash"]]],
    world_time: ["status", [["self", "world", "self"], ["out", "double", "time"]]],
    peek_message: ["status", [["list", "uint8_t", "bytes"], ["out", "message_header", "header"]]],
    protocol_create: ["status", [["in", "protocol_options", "options"], ["new", "protocol", "self"]]],
    protocol_add_weapon: ["status", [["self", "protocol", "self"], ["handle", "weapon", "weapon"]]],
    protocol_agreed_options: ["status", [["self", "protocol", "self"], ["out", "protocol_options", "options"]]],
    protocol_weapon_count: ["status", [["self", "protocol", "self"], ["out", "uint32_t", "size"]]],
    protocol_weapon: ["status", [["self", "protocol", "self"], ["value", "uint32_t", "index"], ["new", "weapon", "weapon"]]],
    protocol_encode_handshake: ["status", [["self", "protocol", "self"], ["collect", "uint8_t", "bytes"]]],
    protocol_decode_handshake: ["status", [["self", "protocol", "self"], ["list", "uint8_t", "bytes"]]],
    protocol_encode_snapshot: ["status", [["self", "protocol", "self"], ["in", "snapshot_message", "message"], ["collect", "uint8_t", "bytes"]]],
    protocol_decode_snapshot: ["status", [["self", "protocol", "self"], ["list", "uint8_t", "bytes"], ["out", "snapshot_message", "message"]]],
    protocol_encode_shot: ["status", [["self", "protocol", "self"], ["in", "shot_message", "message"], ["collect", "uint8_t", "bytes"]]],
    protocol_decode_shot: ["status", [["self", "protocol", "self"], ["list", "uint8_t", "bytes"], ["value", "bool", "flat"], ["out", "shot_message", "message"]]],
  },
};

export const classes = { trajectory: Trajectory, tracker: Tracker, history: History, weapon: Weapon, world: World, protocol: Protocol };
