import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { CallbackError, loadDeadeye } from 'deadeye';

const de = await loadDeadeye();
setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

function floor(rays) {
  for (const ray of rays) {
    if (ray.from.z >= 0 && ray.to.z < 0)
      Object.assign(ray, { fraction: ray.from.z / (ray.from.z - ray.to.z), normal: { z: 1 } });
  }
}

test("a request's methods and getters count", () => {
  class Lob {
    speed = 20;
    target = { position: { x: 30 } };
    flight = new (class {
      get gravity() {
        return { z: -10 };
      }
    })();
    lineOfFire(shot) {
      return shot.time > this.speed / 10;
    }
  }
  const lob = new Lob();
  const plain = { speed: 20, target: lob.target, flight: { gravity: { z: -10 } } };
  assert.deepEqual(de.aim(lob).velocity, de.aim({ ...plain, arc: 'high' }).velocity);
});

for (const name of ['level', 'contactRule']) {
  test(`a ${name} that throws leaves the world as it was, and the tick can be run again`, () => {
    let mistake = new Error('mine');
    const answer = name === 'level' ? floor : (contact, usual) => usual;
    const create = (callback) => {
      const world = de.createWorld({ level: floor, [name]: callback });
      world.addCollider({ position: { x: 5, z: 1 }, radius: 1, id: 7 });
      world.spawnAll([
        { position: { z: 1 }, velocity: { x: 10 } },
        { position: { z: 1 }, velocity: { z: -4 } },
      ]);
      return world;
    };
    const world = create((...given) => {
      if (mistake) throw mistake;
      return answer(...given);
    });
    const before = world.hash();
    assert.throws(
      () => world.advance(1),
      (error) => error === mistake,
    );
    assert.equal(world.hash(), before);
    mistake = undefined;
    const events = world.advance(1);
    assert.deepEqual(
      events.map((event) => event.kind),
      ['wall', 'hit'],
    );
    assert.deepEqual(events, create(answer).advance(1));
  });
}

test("a level's own objects are not written to, and its mistakes are named", () => {
  const back = Object.freeze({ x: -1, y: 0, z: 0 });
  const hitting = (answer) => {
    const world = de.createWorld({ level: (rays) => rays.forEach((ray) => Object.assign(ray, answer)) });
    return () => world.hitscan({ velocity: { x: 1 } }, 10);
  };
  const shoot = hitting({ fraction: 0.5, normal: back, id: 3 });
  assert.deepEqual([shoot()[0].id, shoot()[0].normal], [3, back]);
  assert.throws(hitting({ fractoin: 0.5 }), /a ray has no field fractoin/);
  assert.throws(hitting({ fraction: 0.5, normal: [0, 0, 1] }), /a ray\.normal must be an object/);
  assert.throws(() => de.aim({ path: () => 3 }), /the result of path must be an object/);
});

test('a callback may call the library, grow its memory, and dispose of its own world', () => {
  const world = de.createWorld({
    level(rays) {
      de.createWorld({ maxProjectiles: 200_000 });
      assert.equal(de.aim({ speed: 5, path: () => ({ x: 10 }) }).time, 2);
      world.dispose();
      floor(rays);
    },
  });
  world.spawn({ position: { z: 1 }, velocity: { z: -4 } });
  assert.equal(world.advance(1)[0].kind, 'wall');
  assert.throws(() => world.time(), /disposed/);
});

test('a world whose callback refers to its owner is collected', async () => {
  function create() {
    const game = { world: undefined };
    game.world = de.createWorld({ level: () => void game });
    return new WeakRef(game);
  }
  const game = create();
  for (let i = 0; i < 5; i++) {
    await pause(1);
    collect();
  }
  assert.equal(game.deref(), undefined);
});

test("a tracker keeps its level's memory", () => {
  const tracker = de.createTracker({ model: 'learned', up: { z: 1 } });
  const world = de.createWorld();
  world.addCollider(de.planeWall({ x: 5 }, { x: -1 }));
  tracker.setLevel(world);
  world.dispose();
  de.createWorld();
  for (let i = 0; i <= 20; i++)
    tracker.receive(1, { time: i / 20, position: { x: i / 5 }, velocity: { x: 4 } }, i / 20);
  assert.ok(tracker.expected(1, 2).position.x <= 5);
});

/** A server and a client with one target, and a hitscan weapon. */
function match({ onRuling, onUpdate, level }) {
  const protocol = de.createProtocol();
  const rifle = de.createWeapon({ speed: Infinity });
  protocol.addWeapon(rifle);
  const notices = [];
  const [server, client] = [level, undefined].map((level) => de.createWorld({ startTime: 1, level }));
  for (const world of [server, client]) world.addCollider({ position: { x: 10 }, radius: 1, id: 2 });
  const referee = de.createReferee(protocol, { onRuling, send: (notice, bytes) => notices.push(bytes) });
  const reconciler = de.createReconciler(protocol, { shooter: 1, onUpdate });
  protocol.dispose();
  referee.addShooter(1);
  for (const time of [0.5, 1]) referee.record(1, { time });
  referee.arm(1, 0, 0);
  referee.noteRoundTrip(1, 0.9, 1);
  const tracker = de.createTracker();
  for (let tick = 0; tick <= 60; tick++) {
    tracker.receive(2, { time: tick / 60 }, tick / 60);
    tracker.advance(tick / 60);
  }
  const shots = rifle.operate({ ...rifle.initialState(), held: true }, { start: 0.85, end: 1, owner: 1 });
  const packet = new Uint8Array(1000);
  return {
    fire: (i) => reconciler.fire(0, shots[i], {}, tracker, client),
    deliver: () => referee.receive(1, packet.slice(0, reconciler.write(packet)).buffer, server),
    answer: () => notices.forEach((bytes) => reconciler.read(new DataView(bytes.buffer), client)),
  };
}

test('every ruling is told of, though each callback throws', () => {
  const [rulings, updates] = [[], []];
  const game = match({
    onRuling(ruling, events) {
      rulings.push([ruling.refusal, events[0]?.id]);
      throw new Error(`ruling ${rulings.length}`);
    },
    onUpdate: (update) => updates.push(update.kind),
  });
  game.fire(0);
  game.fire(1);
  assert.throws(game.deliver, (error) => error.errors.map(({ message }) => message).join() === 'ruling 1,ruling 2');
  assert.deepEqual(rulings, [
    ['none', 2],
    ['none', 2],
  ]);
  game.answer();
  assert.deepEqual(updates.join(' '), `hit_predicted hit_predicted${' hit_confirmed shot_confirmed'.repeat(2)}`);
});

test('a referee confirms no hit through a level that could not answer', () => {
  const hits = [];
  const game = match({
    onRuling: (ruling, events) => hits.push(events.filter((event) => event.kind === 'hit').length),
    level() {
      throw new Error('mine');
    },
  });
  game.fire(0);
  game.fire(1);
  assert.throws(game.deliver, /mine/);
  assert.deepEqual(hits, [0, 0]);
});

test('the result of a call that has taken effect comes with the error', () => {
  const mistake = new Error('mine');
  const game = match({
    onUpdate() {
      throw mistake;
    },
  });
  assert.throws(
    () => game.fire(0),
    (error) => error instanceof CallbackError && error.cause === mistake && error.result[0].id === 2,
  );
});

test('a callback cannot change the world that is asking it, but may ask it in turn', () => {
  const create = (meddle) => {
    const world = de.createWorld({ contactRule: (contact, usual) => (meddle(world, contact), usual) }, [
      { bounces: 1 },
      {},
    ]);
    world.addCollider(de.planeWall({ x: 5 }, { x: -1 }));
    world.spawn({ velocity: { x: 10 } });
    return world;
  };
  assert.throws(() => create((world, contact) => world.removeProjectile(contact.projectile)).advance(1), {
    status: 'busy',
  });
  const asking = create(
    (world, contact) => contact.label.type === 0 && world.hitscan({ velocity: { x: 1 }, label: { type: 1 } }, 9),
  );
  assert.equal(asking.advance(1)[0].kind, 'bounce');
});

test('callbacks that call the library without end are stopped, and leave it sound', () => {
  const request = { speed: 5, path: () => de.aim(request).point };
  assert.throws(() => de.aim(request), /at most 8 deep/);
  de.selfcheck();
});

test('a misspelt key is found on any ray', () => {
  const world = de.createWorld({ level: (rays) => (rays[1].fracton = 0.5) });
  world.spawnAll([{ velocity: { x: 1 } }, { velocity: { y: 1 } }]);
  assert.throws(() => world.advance(1), /a ray has no field fracton/);
});

test("a flat world ignores the z of its level's normals, and a flat tracker that of a request", () => {
  const wall = (rays) =>
    rays.filter((ray) => ray.to.x > 5).map((ray) => Object.assign(ray, { fraction: 0.5, normal: { x: -0.6, z: 0.8 } }));
  const world = de.createWorld({ flat: true, level: wall }, [{ bounces: 1 }]);
  const handle = world.spawn({ velocity: { x: 10 } });
  assert.equal(world.advance(1)[0].kind, 'bounce');
  assert.equal(world.body(handle).position.z, 0);
  const tracker = de.createTracker({ flat: true });
  tracker.receive(1, { position: { x: 10, z: 3 } }, 0);
  assert.equal(tracker.aim(1, 0, 0, { shooter: { position: { z: 9 } }, speed: 5 }).time, 2);
});
