import type { ColliderHandle, Weapon, WeaponState, World } from 'deadeye';
import * as three from 'three';
import { programs } from '../code';
import { count, slider, type Values } from '../settings';
import { Space } from '../space';
import { colours, degree, tick, type Context, type Simulation, type View } from '../view';

const schema = {
  emitters: count('Emitters', 'Emitters', 5, 1, 8),
  arms: count('Emitters', 'Bullets a ring', 50, 1, 100),
  twist: slider('Emitters', 'Turn a shot (°)', 0.5, -10, 10, 0.1),
  speed: slider('Emitters', 'Speed (m/s)', 9, 2, 30, 0.5),
  targets: count('Targets', 'Targets', 60, 0, 400),
  radius: slider('Targets', 'Radius (m)', 1, 0.2, 3, 0.1),
};
const [interval, lifetime, most] = [0.025, 5, 170_000];

/** Emitters stand in a row. Targets are strewn by whole-number arithmetic, which is the same in every language. */
const emitterAt = (i: number, count: number) => ({ x: 16 * i - 8 * (count - 1), y: 14 * (i % 2) - 7, z: 1 });
const targetAt = (i: number) => ({
  position: { x: ((i * 37) % 121) - 60, y: ((i * 53) % 81) - 40, z: 1 },
  velocity: { x: (i % 7) - 3, y: (i % 5) - 2, z: 0 },
});

function start({ de, stage, values, signal }: Context<typeof schema>): Simulation {
  const space = new Space(
    stage,
    'Spirals of projectiles among moving targets',
    { x: 0, y: -88, z: 92 },
    { x: 0, y: -6, z: 0 },
  );
  const buffer = new three.BufferAttribute(new Float32Array(3 * most), 3);
  const bullets = new three.Points(
    new three.BufferGeometry().setAttribute('position', buffer),
    new three.PointsMaterial({
      color: colours.sky,
      size: 1.3,
      sizeAttenuation: false,
      transparent: true,
      opacity: 0.6,
    }),
  );
  const balls = new three.InstancedMesh(
    new three.SphereGeometry(1, 14, 10),
    new three.MeshLambertMaterial(),
    schema.targets.max,
  );
  bullets.frustumCulled = balls.frustumCulled = false;
  space.scene.add(bullets, balls);

  let scene: { world: World; weapon: Weapon; states: WeaponState[]; targets: ColliderHandle[] } | undefined;
  let [hits, milliseconds] = [0, 0];
  let flashes: number[] = [];
  const dispose = () => [scene?.world, scene?.weapon].forEach((resource) => resource?.dispose());
  signal.addEventListener('abort', dispose);

  function advance(end: number): number {
    if (!scene) return 0;
    const { world, weapon, states } = scene;
    states.forEach((state, i) => {
      for (const shot of weapon.operate(state, {
        start: world.time(),
        end,
        muzzle: { position: emitterAt(i, states.length) },
      }))
        world.fire(weapon, shot);
    });
    const before = performance.now();
    const events = world.advance(end);
    const took = performance.now() - before;
    for (const { kind, id } of events) if (kind === 'hit') [hits, flashes[id]] = [hits + 1, 1];
    return took;
  }

  return {
    apply() {
      dispose();
      const world = de.createWorld({ maxProjectiles: most, maxColliders: schema.targets.max, history: 0 }, [
        { lifetime, pierce: 65535 },
      ]);
      const weapon = de.createWeapon(de.spiralEmitter(values.arms, values.twist * degree, values.speed, interval));
      const states = Array.from({ length: values.emitters }, () => ({ ...weapon.initialState(), held: true }));
      const targets = Array.from({ length: values.targets }, (_, id) =>
        world.addCollider({ ...targetAt(id), radius: values.radius, id }),
      );
      [scene, hits, flashes, milliseconds] = [{ world, weapon, states, targets }, 0, [], 0];
      // Start with the sky full.
      for (let i = 1; i <= 4 * lifetime; i++) advance(i / 4);
      flashes = [];
    },
    step() {
      if (!scene) return;
      const { world, targets } = scene;
      const took = advance(world.time() + tick);
      milliseconds += (took - milliseconds) * (milliseconds ? 0.05 : 1);
      flashes = flashes.map((flash) => flash * 0.8);
      for (const handle of targets) {
        const ball = world.collider(handle);
        if (
          Math.hypot(ball.position.x, ball.position.y) < 70 ||
          ball.position.x * ball.velocity.x + ball.position.y * ball.velocity.y <= 0
        )
          continue;
        world.updateCollider(handle, { ...ball, velocity: { x: -ball.velocity.x, y: -ball.velocity.y } });
      }
    },
    draw() {
      if (!scene) return;
      const { world, targets } = scene;
      const positions = world.positions();
      buffer.set(positions).needsUpdate = true;
      bullets.geometry.setDrawRange(0, positions.length / 3);
      targets.forEach((handle, i) => {
        const { x, y, z } = world.collider(handle).position;
        balls.setMatrixAt(
          i,
          new three.Matrix4().makeScale(values.radius, values.radius, values.radius).setPosition(x, y, z),
        );
        balls.setColorAt(i, new three.Color(colours.red).lerp(new three.Color(colours.yellow), flashes[i] ?? 0));
      });
      balls.count = targets.length;
      for (const changed of [balls.instanceMatrix, balls.instanceColor]) if (changed) changed.needsUpdate = true;
      space.draw();
    },
    readouts: () => [
      { label: 'Projectiles', value: scene?.world.projectileCount() ?? 0, colour: colours.sky },
      { label: 'Time per tick', value: milliseconds ? Number(milliseconds.toFixed(2)) : 'Paused', unit: 'ms' },
      { label: 'Hits', value: hits, colour: colours.yellow },
    ],
  };
}

function code({ emitters, arms, twist, speed, targets, radius }: Values<typeof schema>) {
  const emitter = `${arms}, ${twist * degree}, ${speed}, ${interval}`;
  const [muzzleX, muzzleY] = [`16.0 * i - ${8 * (emitters - 1)}`, '14.0 * (i % 2) - 7'];
  const [x, y, vx, vy] = ['i * 37 % 121 - 60.0', 'i * 53 % 81 - 40.0', 'i % 7 - 3.0', 'i % 5 - 2.0'];
  return programs(
    `const ProjectileType bullet{.lifetime = ${lifetime}, .pierce = 65535};
    Result<World> world = World::create({.types = {&bullet, 1}, .max_projectiles = ${most}, .max_colliders = 400});
    for (EntityId i = 0; i < ${targets}; ++i) (void)world->add({.position = {${x}, ${y}, 1}, .velocity = {${vx}, ${vy}, 0}, .radius = ${radius}, .id = i});
    const Weapon weapon = spiral_emitter(${emitter});
    std::vector<WeaponState> states(${emitters}, {.reserve = unlimited, .held = true});
    std::vector<Event> events(${most});
    std::array<WeaponEvent, 16> shots;
    int hits = 0;
    for (double end = 0.25; end <= ${lifetime}; end += 0.25) {
        for (int i = 0; i < ${emitters}; ++i) {
            const auto fired = operate(weapon, states[i], {world->time(), end, {{${muzzleX}, ${muzzleY}, 1}}}, shots);
            for (const WeaponEvent& shot : fired) world->fire(weapon, shot);
        }
        for (const Event& event : world->advance(end, events)) hits += event.kind == EventKind::hit;
    }
    std::printf("%d\\n", hits);  // Draw from world->projectiles().`,
    `var bullet = ProjectileType.Default;
bullet.Lifetime = ${lifetime}; bullet.Pierce = 65535;
var options = WorldOptions.Default;
options.MaxProjectiles = ${most}; options.MaxColliders = 400;
World.Create(options, new[] { bullet }, out World world);
for (int i = 0; i < ${targets}; i++)
{
    var ball = Collider.Default;
    ball.Position = new Vec3(${x}, ${y}, 1); ball.Velocity = new Vec3(${vx}, ${vy}); ball.Radius = ${radius};
    world.AddCollider(ball, out ColliderHandle handle);
}
Api.SpiralEmitter(${emitter}, out WeaponDefinition definition);
Weapon.Create(definition, null, null, out Weapon weapon);
var states = new WeaponState[${emitters}];
for (int i = 0; i < states.Length; i++) { weapon.InitialState(out states[i]); states[i].Held = true; }
var shots = new WeaponEvent[16];
var events = new Event[${most}];
int hits = 0;
for (var tick = WeaponTick.Default; tick.Start < ${lifetime}; tick.Start = tick.End)
{
    tick.End += 0.25;
    for (int i = 0; i < states.Length; i++)
    {
        tick.Muzzle.Position = new Vec3(${muzzleX}, ${muzzleY}, 1);
        weapon.Operate(ref states[i], tick, null, shots, out int fired);
        for (int k = 0; k < fired; k++) world.Fire(weapon, shots[k]);
    }
    world.Advance(tick.End, events, out int count);
    for (int k = 0; k < count; k++) if (events[k].Kind == EventKind.Hit) hits++;
}
Console.WriteLine(hits);  // Draw from world.Positions.`,
    `const world = de.createWorld({ maxProjectiles: ${most}, maxColliders: 400 }, [{ lifetime: ${lifetime}, pierce: 65535 }]);
for (let i = 0; i < ${targets}; i++) world.addCollider({ position: { x: ${x}, y: ${y}, z: 1 }, velocity: { x: ${vx}, y: ${vy} }, radius: ${radius}, id: i });
const weapon = de.createWeapon(de.spiralEmitter(${emitter}));
const states = Array.from({ length: ${emitters} }, () => ({ ...weapon.initialState(), held: true }));
let hits = 0;
for (let end = 0.25; end <= ${lifetime}; end += 0.25) {
  states.forEach((state, i) => {
    const muzzle = { position: { x: ${muzzleX}, y: ${muzzleY}, z: 1 } };
    for (const shot of weapon.operate(state, { start: world.time(), end, muzzle })) world.fire(weapon, shot);
  });
  hits += world.advance(end).filter((event) => event.kind === 'hit').length;
}
console.log(hits); // Draw from world.positions().`,
  );
}

export const swarmView: View<typeof schema> = {
  name: 'Swarm',
  hint: 'Every projectile is swept against every moving target, each tick, on one thread. Targets flash when hit.',
  schema,
  presets: {
    '50,000': {},
    Galaxy: { emitters: 1, arms: 12, twist: 1.5, speed: 14 },
    '160,000': { emitters: 8, arms: 100, targets: 200 },
  },
  start,
  code,
};
