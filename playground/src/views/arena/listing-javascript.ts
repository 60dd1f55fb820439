// The shot as a JavaScript program.
import { javascript } from '../../code';
import { inComment, levelArrays, lineForEach, wrapped, type Listing } from './listing';
import { bodyParts, patrolSeconds, strideSeconds } from './rig';
import { placementOf, sheetThickness } from './setup';
import * as weapons from './weapons';

const inline = (value: object) => javascript(value, 1);

function aiming({ shot, launch }: Listing): string {
  if (launch)
    return `const shot = { position: muzzle, velocity: ${inline(launch.velocity)}, lifetime: ${launch.lifetime} };`;
  const search = inline({ speed: weapons.speeds.grenade, ...weapons.bankSearch }).slice(2, -2);
  return `const target = { position: ${inline(shot.aim)} };
const bank = world.aimBank({ shooter: { position: muzzle }, target, ${search} }).shot;
// The fuse ends as it gets there.
const shot = { position: muzzle, velocity: bank.velocity, lifetime: bank.time + ${weapons.fuseDelay} };`;
}

function firing({ shot }: Listing): string {
  if (shot.weapon === 'rifle') return `world.hitscan(shot, ${weapons.rifleRange}).forEach(print);`;
  return `world.spawn(shot);
while (world.projectileCount() > 0) {
  for (const event of world.advance(++tick / ${weapons.tickRate})) {
    print(event);
    if (!event.isFinal) continue;
    const blast = { centre: event.point, radius: ${shot.blastRadius}, time: event.time, normal: event.normal };
    for (const { point, id, part, cover } of world.splash(blast)) {
      console.log(\`splash \${millimetres(point)} player \${id} \${limbs[part].name} cover \${Math.round(100 * cover)}\`);
    }
  }
  posePlayers();
}`;
}

export function javascriptProgram(listing: Listing): string {
  const { setup, shot, levelNote } = listing;
  const { vertices, indices, materials } = levelArrays(setup);
  const indent = '  ';
  const surfaces = lineForEach(setup.level.materialNames, indent, (name, i) => {
    return `${inline({ resistance: setup.resistances[i], sheetThickness })}, // ${inComment(name)}`;
  });
  const limbs = lineForEach(bodyParts, indent, ({ name, joint, swing, box }) => {
    return `${inline({ name, joint, swing, part: box })},`;
  });
  return `import { loadDeadeye } from 'deadeye';
const de = await loadDeadeye();

// ${levelNote}
const vertices = new Float32Array([\n${wrapped(vertices.flat(), indent)}\n]);
const indices = [\n${wrapped(indices, indent)}\n];
const faceMaterials = [\n${wrapped(materials, indent)}\n];
const materials = [\n${surfaces}\n];

// Each hit box hangs from a joint at some height, and swings by some degrees.
const limbs = [\n${limbs}\n];
const players = [\n${lineForEach(setup.players, indent, (player) => `${inline(player)},`)}\n];

// A walk to and fro, in place of your game's animation.
function poseAt({ position, velocity, heading }, time) {
  const [patrol, stride] = [${patrolSeconds}, ${strideSeconds}];
  const intoTrip = time % (2 * patrol);
  const isReturning = intoTrip >= patrol;
  const out = isReturning ? 2 * patrol - intoTrip : intoTrip;
  const feet = { x: position.x + velocity.x * out, y: position.y + velocity.y * out, z: position.z + velocity.z * out };
  const halfYaw = (heading + (isReturning ? Math.PI : 0)) / 2;
  const bones = limbs.map(({ joint, swing }) => {
    const halfPitch = (swing * (Math.PI / 180) * Math.sin(2 * Math.PI * (time / stride))) / 2;
    const rotation = {
      x: -Math.sin(halfYaw) * Math.sin(halfPitch),
      y: Math.cos(halfYaw) * Math.sin(halfPitch),
      z: Math.sin(halfYaw) * Math.cos(halfPitch),
      w: Math.cos(halfYaw) * Math.cos(halfPitch),
    };
    return { position: { ...feet, z: feet.z + joint }, rotation };
  });
  return { bones, velocity: isReturning ? { x: -velocity.x, y: -velocity.y, z: -velocity.z } : velocity };
}

const millimetres = ({ x, y, z }) => [x, y, z].map((metres) => Math.floor(1000 * metres + 0.5)).join(' ');
function print({ kind, point, id, part }) {
  const victim = kind === 'hit' ? \` player \${id} \${limbs[part].name}\` : '';
  console.log(\`\${kind} \${millimetres(point)}\${victim}\`);
}

const type = ${javascript(weapons.projectileType(shot))};
const world = de.createWorld({ maxRewind: ${weapons.maxRewind}, maxParts: ${setup.players.length * bodyParts.length}, materials }, [type]);
const level = de.createMesh(vertices, indices, { materials: faceMaterials });
world.addMesh(level, ${inline(placementOf(setup))});
const muzzle = ${inline(weapons.muzzle)};
${aiming(listing)}

const parts = limbs.map((limb) => limb.part);
const rigs = players.map((player, i) => world.addRig({ parts, id: i + 1 }, poseAt(player, 0)));
const posePlayers = () => rigs.forEach((rig, i) => world.pose(rig, poseAt(players[i], world.time())));

let tick = 0;
while (tick < ${shot.tick}) {
  world.advance(++tick / ${weapons.tickRate});
  posePlayers();
}
shot.time = world.time() - ${shot.latency}; // The server rewinds by this much.
${firing(listing)}
`;
}
