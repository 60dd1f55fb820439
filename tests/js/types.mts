// What the manual says may be passed must also satisfy the compiler.
import { loadDeadeye, meshFromThree, type Event } from 'deadeye';
import { BoxGeometry, Mesh, Quaternion, Scene, Vector3 } from 'three';

const de = await loadDeadeye();
const world = de.createWorld();
for (const source of [new Scene().add(new Mesh(new BoxGeometry())), new Mesh(new BoxGeometry()), new BoxGeometry()])
  world.addMesh(meshFromThree(de, source), { position: new Vector3(), rotation: new Quaternion() });
const time: number = de.aim({}, {}).time;
de.fly({}, {}, time, { position: new Vector3() });

const events: Event[] = [];
world.hitscan({ position: { x: -5 }, velocity: { x: 1 } }, 10, events);
const part: number = world.hitscan({ position: { x: -5 }, velocity: { x: 1 } }, 10)[0].part;
if (events[0].part !== part) throw new Error('the array was not filled');
world.hitscan({ position: { x: 5 }, velocity: { x: 1 } }, 10, events);
if (events.length > 0) throw new Error('old events were left in the array');
