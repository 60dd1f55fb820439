// A TypeScript program written against version 1.0: see tour.cpp.
import { DeadeyeError, loadDeadeye, type LevelRay, type Vec3 } from 'deadeye';

const de = await loadDeadeye();
const hex = (bytes: Iterable<number>) => [...bytes].map((byte) => byte.toString(16).padStart(2, '0')).join('');
const say = (name: string, ...values: (number | undefined)[]) =>
  console.log(name, ...values.map((v) => hex(new Uint8Array(Float64Array.of(v ?? NaN).buffer).reverse())));
const sayVector = (name: string, v: Vec3) => say(name, v.x, v.y, v.z);

/** As in three.js: a class with more to it than x, y and z. */
class Vector3 {
  isVector3 = true;
  constructor(
    public x: number,
    public y: number,
    public z: number,
  ) {}
}
const place = new Vector3(40, 5, 2),
  pace = { x: -2, y: 3 },
  up = { z: 1 },
  gravity = { z: -9.81 };
const flight = { gravity, damping: 0.1, drag: 0.002, wind: { x: 1, y: 2 }, engine: 'godot' } as const;
const start = { position: place, velocity: pace },
  request = { target: start, speed: 35, flight };
const cone = { pattern: 'gaussian', halfAngle: 0.02, verticalHalfAngle: 0.01 } as const;

say(
  'vectors',
  de.normalized(place).x,
  de.turnTowards(place, up, 0.5).z,
  de.rotated(place, { x: 1, y: 2, z: 3, w: 4 }).y,
);
say('lead', de.interceptTime({}, 50, place, pace), de.interceptPoint({}, 50, place, pace)?.y);
const thrown = { position: place, velocity: up, acceleration: gravity };
say('kinematics', de.positionAfter(thrown, 2).z, de.apexOf(thrown)?.height, de.timeToPlane(thrown, {}, up));
say(
  'flight',
  de.fly(flight, start, 2).position.x,
  de.sampleFlight(flight, start, 2, 3)[1].z,
  de.maxRange({ speed: 35, flight })?.distance,
);
sayVector('aim', de.aim(request).velocity);
say('all', de.aimAll(request).length, de.aimAll(request)[1].time, de.hitChance(request, de.aim(request), cone, 0.2, 1));
const lob = de.aim({
  ...request,
  goal: { kind: 'apex_height', value: 8 },
  turret: { delay: 0.1, barrelLength: 1, direction: up, turnRate: 2 },
});
say('turret', lob.fireTime, lob.speed);
sayVector('route', de.aimAlongRoute(request, [place, pace], 4, 1).point);
sayVector(
  'callbacks',
  de.aim({ ...request, path: (t) => ({ x: 30, y: t * t }), lineOfFire: (shot) => shot.time > 2 }).direction,
);
try {
  de.aim({ flight: { drag: -1 } });
} catch (error) {
  if (error instanceof DeadeyeError) console.log('refusal', error.status);
}
sayVector('spread', de.spreadDirection(cone, { forward: place }, { seed: 42, shot: 7, index: 3 }));
say('launch', de.halfAngleAt(4, 200), de.launch(start, up, 9, 0.5).velocity.y, de.unitAxes({ forward: place }).right.x);

const targets = [40, 20, 5, -9, 2, 1],
  statuses = new Int32Array(2),
  pellets = { spread: cone, facing: { forward: up }, seed: 42n },
  falling = { flight: { gravity: { z: -10 } } };
const time = new Float64Array(2),
  vectors = new Float64Array(6),
  timeF = new Float32Array(2),
  vectorsF = new Float32Array(6);
de.interceptTimes([], [35], targets, [], time);
de.spreadDirections(pellets, vectors);
say('batch', time[1], vectors[3]);
de.aimMany(falling, [], [], targets, [], [], [35], statuses, time, new Float64Array());
de.segmentPositions([], [1], [], [], targets, [], [0.25, 0.5], vectors, de.bestSimd());
say('batch', time[1], vectors[2]);
de.interceptTimesF([], [35], Float32Array.from(targets), [], timeF);
de.spreadDirectionsF(pellets, vectorsF);
say('batch', timeF[1], vectorsF[3]);
de.aimManyF(falling, [], [], targets, [], [], [35], statuses, timeF, new Float32Array());
de.segmentPositionsF([], [1], [], [], targets, [], [0.25, 0.5], vectorsF);
say('batch', timeF[1], vectorsF[2]);

const path = de.createTrajectory({ orientation: 'quaternion' }),
  moving = { ...start, angularVelocity: up };
path.add(0, {});
path.clear();
path.setStart(0, moving);
path.setEnd(1, {});
path.update(2, moving);
path.add(3, {});
path.dropBefore(1);
say(
  'trajectory',
  path.size(),
  path.position(1.5).x,
  path.sample(1.5).state.rotation.z,
  path.distance(1, 3, 1e-9),
  path.chordDistance(1, 3, 9),
  path.timeAtDistance(1, 5, 1e-9),
  path.aim(1.5, request).time,
);
path.dispose();

const tracker = de.createTracker({ model: 'learned' }),
  history = de.createHistory(),
  filter = { positionThreshold: 0.1 };
let sent = 0;
for (let t = 0; t < 5; t += 0.0625) {
  const snapshot = { time: t, position: { x: t * t, y: 3 * t }, velocity: { x: 2 * t, y: 3 } };
  tracker.receive(1, snapshot, t + 0.125);
  tracker.advance(t + 0.125);
  history.record(1, snapshot);
  if (de.shouldSend(filter, snapshot)) sent++;
}
const expected = tracker.expected(1, 5.5);
say(
  'tracker',
  tracker.delayed(1).position.x,
  tracker.present(1).position.x,
  expected.position.x,
  expected.error,
  tracker.likeliest(1, 5.5, 0.25).position.x,
  tracker.clock().delay,
  tracker.aim(1, 5, 0, request).time,
);
say('history', history.rewind(1, 4.7).position.x, sent);
tracker.remove(1);
history.remove(1);

const weapon = de.createWeapon({ pellets: 8, magazine: 5, spread: cone, bloomPerShot: 0.01 }, [], [{ y: 0.01 }]),
  state = weapon.initialState();
const shots = weapon.operate(state, { end: 0.25, owner: 2 }, [{ time: 0.01, kind: 'press' }]);
say(
  'weapon',
  shots.length,
  state.loaded,
  weapon.halfAngle(state, 0.25, 0, 1),
  weapon.pellet(shots[1], 2).velocity.z,
  de.fanEmitter(3, 1, 2, 3).speed,
  de.spiralEmitter(4, 1, 2, 3).turn,
);

function level(rays: LevelRay[]): void {
  for (const ray of rays)
    if (ray.from.z >= -1 && ray.to.z < -1)
      Object.assign(ray, { fraction: (ray.from.z + 1) / (ray.from.z - ray.to.z), normal: up });
}
const world = de.createWorld({ level }, [{ flight: { gravity }, bounces: 2, turnRate: 1 }]),
  saved = de.createWorld(),
  target = world.addCollider({});
world.removeCollider(world.addCollider({}));
world.updateCollider(target, { position: { x: 20 }, velocity: up, radius: 0.5, id: 5 }, true);
world.removeProjectile(world.spawn({}));
const missile = world.spawn({ velocity: pace });
world.homeOn(missile, target);
world.fire(weapon, shots[0]);
const events = world.advance(0.5),
  hits = world.hitscan({ velocity: { x: 1 }, time: 0.125 }, 99);
saved.copyFrom(world);
say(
  'world',
  events.length,
  events[0].time,
  world.body(missile).position.x,
  world.preview({ velocity: pace }, 1, 2)[1].z,
  world.collider(target).position.z,
  saved.time(),
  world.projectileCount(),
);
say('hitscan', hits.length, hits[0].point.x);
world.updateProjectile(missile, { position: up, velocity: pace });
say(
  'queries',
  world.body(missile).velocity.y,
  world.previewEvents({ velocity: pace }, 1)[0].time,
  world.neighbors(place, 99, 1)[0].distance,
);
say('arrays', world.positions()[0], world.velocities()[1], world.labels()[0].owner, world.handles()[0].generation);
console.log('hash', saved.hash().toString(16).padStart(16, '0'));

const server = de.createProtocol({ seed: 9 }),
  client = de.createProtocol();
server.addWeapon(weapon);
client.decodeHandshake(server.encodeHandshake());
console.log('bytes', hex(server.encodeHandshake()));
const update = client.encodeSnapshot({ id: 3, snapshot: { time: 1, ...start } }),
  blast = client.encodeShot({ event: shots[1], viewDelay: 0.1 });
console.log('bytes', hex(update));
sayVector('snapshot', server.decodeSnapshot(update).snapshot.position);
console.log('bytes', hex(blast));
sayVector('pellet', client.weapon(0).pellet(server.decodeShot(blast).event, 7).velocity);
say('agreed', Number(client.agreedOptions().seed), client.weaponCount());
say('peek', de.peekMessage(blast).kind === 'shot' ? 1 : 0, de.peekMessage(blast).size);
de.selfcheck('automatic');
console.log('selfcheck ok', de.simulationVersion());
