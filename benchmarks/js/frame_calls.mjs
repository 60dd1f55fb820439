// The calls that a game makes in each frame, written to make no garbage. Each function does one frame's worth.
// They are timed by main.mjs, checked for garbage by a test, and show scripts/shrink which code must stay fast.

const players = 16;
const gravity = { x: 0, y: 0, z: -9.81 };
const vec = (x = 0, y = 0, z = 0) => ({ x, y, z });
const range = (count) => Array.from({ length: count }, (_, i) => i);

/** Keeps its time in a field, where it needs no box. */
class Clock {
  now = 0.5;
  tick() {
    this.now += 1 / 60;
  }
}

/** Rough ground, with a ridge of thin planks across it. */
function buildLevel(de) {
  const side = 33;
  const vertices = range(side * side).flatMap((i) => [
    4 * (i % side) - 64,
    4 * Math.floor(i / side) - 64,
    ((i * 7) % 5) / 8 - 1,
  ]);
  const cells = range(side * (side - 1)).filter((i) => i % side < side - 1);
  const indices = cells.flatMap((i) => [i, i + 1, i + side, i + 1, i + side + 1, i + side]);
  const plank = side * side;
  vertices.push(12, -20, -1, 12, 20, -1, 12, 0, 5);
  return de.createMesh(vertices, [...indices, plank, plank + 1, plank + 2], {
    materials: [...cells.flatMap(() => [0, 0]), 1],
  });
}

/** A level with rigged players in it, and bullets, grenades and rockets. */
class Game {
  clock = new Clock();
  events = [];

  constructor(de, options = {}) {
    const types = [
      { lifetime: 1, penetration: 2, pierce: 1 },
      { lifetime: 1, flight: { gravity, drag: 0.002 }, ricochetAngle: 0.2 },
      { lifetime: 3, flight: { gravity, engine: 'godot', damping: 0.1 }, radius: 0.1, bounces: 65535, friction: 0.4 },
      { lifetime: 2, flight: { thrust: 20, maxSpeed: 60 }, turnRate: 2, guidance: 'lead', fuseRadius: 1 },
    ];
    const materials = [{}, { resistance: 5, sheetThickness: 0.1 }];
    this.world = de.createWorld({ maxParts: 8 * players, startTime: this.clock.now, materials, ...options }, types);
    this.world.addMesh(buildLevel(de));
    const parts = range(8).map((i) => ({
      shape: ['capsule', 'sphere', 'box'][i % 3],
      radius: 0.2,
      extent: vec(0.1, 0.1, 0.2),
    }));
    this.poses = range(players).map((i) => ({
      bones: range(8).map((k) => ({
        position: vec(0, 0.05 * k, 0.25 * k),
        rotation: { x: 0.01 * k, y: 0, z: 0, w: 1 },
      })),
      root: { position: vec(20.5 + i, 2.5 * i - 20), rotation: { x: 0, y: 0, z: 0.5, w: 1 } },
    }));
    this.rigs = this.poses.map((pose, id) => this.world.addRig({ parts, id }, pose));
  }

  pose() {
    for (let i = 0; i < players; i++) {
      this.poses[i].root.position.y = 2.5 * i - 20 + Math.abs((this.clock.now % 4) - 2);
      this.world.pose(this.rigs[i], this.poses[i]);
    }
  }

  advance() {
    this.clock.tick();
    return this.world.advance(this.clock.now, this.events);
  }
}

function aiming(de) {
  const target = { position: vec(40.5, 5, 2), velocity: vec(-2.5, 3, 0) };
  const shot = de.aim({});
  const aimer = (flight, turret, times) => {
    const request = { target, speed: 35.5, flight, turret };
    return () => {
      target.position.y = ((target.position.y + 21.3) % 40) - 20;
      for (let i = 0; i < times; i++) de.aim(request, shot);
    };
  };
  const turret = { barrelLength: 1, direction: vec(0, 1, 0), yawRate: 2, pitchRate: 1 };
  const count = 256;
  const targets = Float32Array.from(range(3 * count), (i) => (i % 37) - 9.5);
  const [none, speed, statuses] = [new Float32Array(), Float32Array.of(35), new Int32Array(count)];
  const [times, directions] = [new Float32Array(count), new Float32Array(3 * count)];
  const falling = { flight: { gravity } };
  const pellets = { spread: { halfAngle: 0.1 }, facing: { forward: vec(1.5, 0, 0) }, pellets: 8 };
  return {
    aim_straight: aimer(undefined, undefined, 64),
    aim_arc: aimer({ gravity }, undefined, 64),
    aim_engine: aimer({ gravity, engine: 'rapier', damping: 0.1 }, undefined, 8),
    aim_drag: aimer({ gravity, drag: 0.004 }, undefined, 8),
    aim_turret: aimer({ gravity }, turret, 2),
    batches() {
      de.interceptTimesF(none, speed, targets, none, times);
      de.aimManyF(falling, none, none, targets, none, none, speed, statuses, times, directions);
      de.spreadDirectionsF(pellets, directions);
    },
  };
}

function shooting(de, options) {
  const game = new Game(de, options);
  const weapons = [200, 80, 18, 30].map((speed, projectileType) =>
    de.createWeapon({ speed, projectileType, interval: 0.05, pellets: 8, spread: { halfAngle: 0.3 } }),
  );
  const states = weapons.map((weapon) => ({ ...weapon.initialState(), held: true }));
  const tick = { start: 0.5, end: 0.5, muzzle: { position: vec(0.5, 0, 1.5) }, owner: 99 };
  const [shots, positions] = [[], new Float32Array(3 * 4096)];
  return () => {
    game.pose();
    tick.start = game.clock.now;
    tick.end = game.clock.now + 1 / 60;
    for (let i = 0; i < weapons.length; i++) {
      const count = weapons[i].operate(states[i], tick, undefined, shots);
      for (let k = 0; k < count; k++) game.world.fire(weapons[i], shots[k]);
    }
    game.advance();
    game.world.positions(positions);
  };
}

function asking(de) {
  const game = new Game(de);
  const cast = { from: vec(0.5, 0, 1.5), to: vec(60.5, 0, -1.5), radius: 0, time: 0.5 };
  const bullet = { position: cast.from, velocity: cast.to, time: 0.5 };
  const blast = { centre: vec(25.5, -8, 0.5), radius: 5 };
  const request = {
    shooter: { position: cast.from },
    target: { position: game.poses[9].root.position },
    speed: 30.5,
    flight: { gravity },
  };
  const line = { target: game.rigs[9] };
  const grenade = { position: cast.from, velocity: vec(8.5, 9, 4), label: { type: 2 } };
  const [contact, clear, found, points] = [
    game.world.cast(cast),
    game.world.aimClear(request, line),
    [],
    new Float32Array(96),
  ];
  const victims = [];
  return () => {
    game.pose();
    cast.time = bullet.time = game.clock.now - 0.1;
    for (let i = 0; i < 32; i++) {
      cast.to.y = 2.5 * i - 40;
      cast.radius = i % 4 === 0 ? 0.25 : 0;
      game.world.cast(cast, contact);
      game.world.hitscan(bullet, 100, found);
    }
    game.world.splash(blast, victims);
    game.world.aimClear(request, line, clear);
    game.world.preview(grenade, 1, points);
    game.advance();
  };
}

function streaming(de, model) {
  const clock = new Clock();
  const format = { values: [{ kind: 'angle' }] };
  const [sender, receiver] = [de.createStreamSender({ format }), de.createStreamReceiver(format)];
  const tracker = de.createTracker({ model, ...format });
  sender.addClient(0);
  const entities = range(players).map((id) => ({
    id,
    snapshot: {
      time: 0.5,
      position: vec(id + 0.5),
      velocity: vec(0.5),
      rotation: { x: 0, y: 0, z: 0.5, w: 1 },
      values: [0.5],
    },
  }));
  const [packet, reply, values] = [new Uint8Array(1200), new Uint8Array(10), new Float64Array(1)];
  // A socket hands over arrays of the right length, which these stand in for.
  const received = range(packet.length).map((length) => packet.subarray(0, length));
  const [view, delivery] = [{}, {}];
  return () => {
    clock.tick();
    for (let i = 0; i < players; i++) {
      const { snapshot } = entities[i];
      const phase = ((clock.now + 0.3 * i) % 4) - 2;
      snapshot.time = clock.now;
      snapshot.position.y = phase * phase;
      snapshot.velocity.y = snapshot.values[0] = 2 * phase;
    }
    sender.publish(clock.now, entities);
    receiver.read(received[sender.write(0, packet)], clock.now + 0.05, tracker, delivery);
    receiver.writeAcknowledgement(reply);
    sender.readAcknowledgement(0, reply);
    tracker.advance(clock.now + 0.05);
    for (let id = 0; id < players; id++) {
      tracker.delayed(id, view);
      tracker.present(id, view);
      tracker.delayedValues(id, values);
    }
  };
}

function rollingBack(de) {
  const [game, saved] = [new Game(de), new Game(de)];
  for (let i = 0; i < 200; i++)
    game.world.spawn({ position: vec(0, i, 900), velocity: vec(1, 0, 0), lifetime: Infinity });
  return () => {
    game.pose();
    game.advance();
    saved.world.copyFrom(game.world);
  };
}

/** A client fires a rifle and a server judges it. Nothing answers, as each notice would be a new array. */
function checking(de) {
  const [server, client] = [new Game(de), new Game(de)];
  const protocol = de.createProtocol();
  const rifle = de.createWeapon({ speed: Infinity, interval: 1 / 60, pellets: 4, spread: { halfAngle: 0.1 } });
  protocol.addWeapon(rifle);
  const [referee, reconciler] = [
    de.createReferee(protocol),
    de.createReconciler(protocol, { shooter: 99, timeout: 0.05 }),
  ];
  const tracker = de.createTracker();
  referee.addShooter(99);
  referee.arm(99, 0, 0);
  const eye = vec(15.5, 0, 1);
  const [shooter, tick] = [
    { time: 0.5, eye },
    { start: 0.5, end: 0.5, muzzle: { position: eye }, owner: 99 },
  ];
  const state = { ...rifle.initialState(), held: true };
  const [shots, events, packet] = [[], [], new Uint8Array(1200)];
  const received = range(packet.length + 1).map((length) => packet.subarray(0, length));
  return () => {
    shooter.time = tick.start = client.clock.now;
    tick.end = tick.start + 1 / 60;
    tracker.advance(tick.start);
    referee.record(99, shooter);
    referee.noteRoundTrip(99, tick.start, tick.start);
    if (rifle.operate(state, tick, undefined, shots) > 0)
      reconciler.fire(0, shots[0], eye, tracker, client.world, undefined, events);
    referee.receive(99, received[reconciler.write(packet)], server.world);
    server.advance();
    client.advance();
    reconciler.report(client.events, client.world);
  };
}

export function frameCalls(de) {
  return {
    ...aiming(de),
    world: shooting(de),
    world_with_level: shooting(de, { level() {} }),
    queries: asking(de),
    rollback: rollingBack(de),
    checked_shots: checking(de),
    stream: streaming(de, 'linear'),
    stream_learned: streaming(de, 'learned'),
  };
}
