// The game of scenario.cpp, in TypeScript.
import { loadDeadeye, type EventKind, type Vec3 } from 'deadeye';

const de = await loadDeadeye();
const players = [0, 1, 2];
const client = 9;
const gravity = { z: -9.81 };

class Digest {
  private value = 2166136261;
  add(...numbers: number[]) {
    for (const byte of new Uint8Array(Float64Array.from(numbers).buffer))
      this.value = Math.imul(this.value ^ byte, 16777619);
  }
  toString() {
    return (this.value >>> 0).toString(16).padStart(8, '0');
  }
}

const boxes = [
  [-30, -30, -1, 30, 30, 0],
  [5, -4, 0, 5.125, 4, 1.5],
  [20, -9, 0, 21, 9, 6],
];
const faces = [
  0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5,
];
const level = de.createMesh(
  boxes.flatMap((box) =>
    [0, 1, 2, 3, 4, 5, 6, 7].flatMap((k) => [box[k & 1 ? 3 : 0], box[k & 2 ? 4 : 1], box[k & 4 ? 5 : 2]]),
  ),
  boxes.flatMap((_, b) => faces.map((corner) => 8 * b + corner)),
  { materials: [0, 1, 0].flatMap((material) => new Array<number>(12).fill(material)) },
);

function createWorld() {
  const flight = { gravity, drag: 0.001 };
  return de.createWorld({ maxParts: 16, materials: [{ restitution: 0.25 }, { resistance: 10 }] }, [
    { flight, lifetime: 2, pierce: 1, penetration: 3 },
    { flight, radius: 0.1, lifetime: 1.5, bounces: 5, speedCurve: [{ time: 0 }, { time: 1, factor: 0.5 }] },
  ]);
}

const placeOf = (player: number, tick: number): Vec3 => ({
  x: 10 + 2 * player,
  y: Math.abs((tick % 80) - 40) / 20 - player * 0.5,
  z: 0,
});

let world = createWorld();
world.addMesh(level);
const parts = [
  { shape: 'capsule', radius: 0.3, extent: { z: 0.5 } },
  { radius: 0.2, material: 2 },
] as const;
const bones = [
  { position: { z: 0.8 }, rotation: { x: 0 } },
  { position: { z: 1.75 }, rotation: { x: 0 } },
];
const rigs = players.map((id) => world.addRig({ parts, id }, { bones, root: { position: placeOf(id, 0) } }));

const shotgun = de.createWeapon({ speed: 80, pellets: 4, spread: { halfAngle: 0.05 }, seed: 7 });
const state = { ...shotgun.initialState(), held: true };
const format = { values: [{}] };
const sender = de.createStreamSender({ format });
const receiver = de.createStreamReceiver(format);
const tracker = de.createTracker(format);
sender.addClient(client);

const [events, queries, stream, saved] = [0, 1, 2, 3].map(() => new Digest());
const counts: Partial<Record<EventKind, number>> = {};
const packet = new Uint8Array(200);
for (let tick = 0; tick < 120; tick++) {
  const [now, end] = [tick / 60, (tick + 1) / 60];
  bones[0].rotation.x = tick / 400;
  for (const id of players) world.pose(rigs[id], { bones, root: { position: placeOf(id, tick) } });

  for (const shot of shotgun.operate(state, { start: now, end, muzzle: { position: { z: 1.25 } }, owner: client }))
    world.fire(shotgun, shot);
  if (tick % 20 === 0) {
    world.spawn({ position: { z: 1 }, velocity: { x: 9, y: 1, z: 2 }, label: { type: 1 }, lifetime: 1.25 });
    const seen = world.cast({ from: { x: 8, z: 1 }, to: { x: 30, z: 1 }, time: now - 0.1 });
    const { shot, part } = world.aimClear(
      {
        shooter: { position: { z: 1 } },
        target: { position: { ...placeOf(0, tick), z: 1 } },
        speed: 15,
        flight: { gravity },
      },
      { target: rigs[0] },
    );
    queries.add(seen?.entry ?? NaN, seen?.id ?? NaN, shot.time, shot.direction.z, part);
    for (const victim of world.splash({ centre: { x: 4, z: 1 }, radius: 9 }))
      queries.add(victim.distance, victim.cover);
  }

  for (const event of world.advance(end)) {
    counts[event.kind] = (counts[event.kind] ?? 0) + 1;
    events.add(event.time, event.point.x, event.velocity.z, event.id, event.part, event.material);
  }

  sender.publish(
    now,
    players.map((id) => ({ id, snapshot: { time: now, position: placeOf(id, tick), values: [100 - tick * 0.25] } })),
  );
  const sent = packet.subarray(0, sender.write(client, packet));
  stream.add(...sent);
  if (tick % 5 !== 4) {
    receiver.read(sent, now + 0.05, tracker);
    sender.readAcknowledgement(client, receiver.writeAcknowledgement());
  }
  tracker.advance(now + 0.05);
  stream.add(tracker.delayed(1).position.y, tracker.delayedValues(1)[0]);

  if (tick === 60) {
    const bytes = world.save();
    for (const byte of bytes) saved.add(byte);
    world.dispose();
    world = createWorld();
    world.load(bytes, [level]);
  }
}
const hex = (hash: bigint) => hash.toString(16).padStart(16, '0');
console.log(`hits ${counts.hit}, walls ${counts.wall}, bounces ${counts.bounce}, entries ${counts.enter}`);
console.log(
  `events ${events}\nqueries ${queries}\nstream ${stream}\nsaved ${saved}\nlevel ${hex(level.hash())}\nworld ${hex(world.hash())}`,
);
