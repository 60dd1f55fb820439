import { programs, type Code } from '../../code';
import { degree } from '../../view';
import { fillTick, interval, lifetime, mostProjectiles, pierce, schema, type Settings } from './settings';

/** The expressions that read the same in all three languages. Those that vary are in terms of an index, `i`. */
function expressionsOf({ emitters, arms, twist, speed }: Settings) {
  return {
    emitter: `${arms}, ${twist * degree}, ${speed}, ${interval}`,
    muzzleX: `16.0 * i - ${8 * (emitters - 1)}`,
    muzzleY: '14.0 * (i % 2) - 7',
    x: 'i * 37 % 121 - 60.0',
    y: 'i * 53 % 81 - 40.0',
    velocityX: 'i % 7 - 3.0',
    velocityY: 'i % 5 - 2.0',
  };
}

function inCpp(values: Settings): string {
  const { emitter, muzzleX, muzzleY, x, y, velocityX, velocityY } = expressionsOf(values);
  return `const ProjectileType bullet{.lifetime = ${lifetime}, .pierce = ${pierce}};
    Result<World> world = World::create({.types = {&bullet, 1}, .max_projectiles = ${mostProjectiles}, .max_colliders = ${schema.targets.max}});
    for (EntityId i = 0; i < ${values.targets}; ++i) {
        const Vec3 position{${x}, ${y}, 1};
        const Vec3 velocity{${velocityX}, ${velocityY}, 0};
        if (!world->add({.position = position, .velocity = velocity, .radius = ${values.radius}, .id = i})) return 1;
    }
    const Weapon weapon = spiral_emitter(${emitter});
    std::vector<WeaponState> states(${values.emitters}, {.reserve = unlimited, .held = true});
    std::vector<Event> events(${mostProjectiles});
    std::array<WeaponEvent, 16> shots;
    int hits = 0;
    for (double end = ${fillTick}; end <= ${lifetime}; end += ${fillTick}) {
        for (int i = 0; i < ${values.emitters}; ++i) {
            const Vec3 muzzle{${muzzleX}, ${muzzleY}, 1};
            const WeaponTick tick{.start = world->time(), .end = end, .muzzle = {.position = muzzle}};
            for (const WeaponEvent& shot : operate(weapon, states[i], tick, shots)) world->fire(weapon, shot);
        }
        for (const Event& event : world->advance(end, events)) {
            if (event.kind == EventKind::hit) ++hits;
        }
    }
    std::printf("%d\\n", hits);  // Draw from world->projectiles().`;
}

function inCsharp(values: Settings): string {
  const { emitter, muzzleX, muzzleY, x, y, velocityX, velocityY } = expressionsOf(values);
  return `var bullet = ProjectileType.Default;
bullet.Lifetime = ${lifetime};
bullet.Pierce = ${pierce};
var options = WorldOptions.Default;
options.MaxProjectiles = ${mostProjectiles};
options.MaxColliders = ${schema.targets.max};
World.Create(options, new[] { bullet }, out World world);
for (int i = 0; i < ${values.targets}; i++)
{
    var ball = Collider.Default;
    ball.Position = new Vec3(${x}, ${y}, 1);
    ball.Velocity = new Vec3(${velocityX}, ${velocityY});
    ball.Radius = ${values.radius};
    world.AddCollider(ball, out ColliderHandle handle);
}
Api.SpiralEmitter(${emitter}, out WeaponDefinition definition);
Weapon.Create(definition, null, null, out Weapon weapon);
var states = new WeaponState[${values.emitters}];
for (int i = 0; i < states.Length; i++)
{
    weapon.InitialState(out states[i]);
    states[i].Held = true;
}
var shots = new WeaponEvent[16];
var events = new Event[${mostProjectiles}];
int hits = 0;
for (var tick = WeaponTick.Default; tick.Start < ${lifetime}; tick.Start = tick.End)
{
    tick.End += ${fillTick};
    for (int i = 0; i < states.Length; i++)
    {
        tick.Muzzle.Position = new Vec3(${muzzleX}, ${muzzleY}, 1);
        weapon.Operate(ref states[i], tick, null, shots, out int fired);
        for (int k = 0; k < fired; k++) world.Fire(weapon, shots[k]);
    }
    world.Advance(tick.End, events, out int count);
    for (int k = 0; k < count; k++)
    {
        if (events[k].Kind == EventKind.Hit) hits++;
    }
}
Console.WriteLine(hits);  // Draw from world.Positions.`;
}

function inJavascript(values: Settings): string {
  const { emitter, muzzleX, muzzleY, x, y, velocityX, velocityY } = expressionsOf(values);
  return `const bullet = { lifetime: ${lifetime}, pierce: ${pierce} };
const world = de.createWorld({ maxProjectiles: ${mostProjectiles}, maxColliders: ${schema.targets.max} }, [bullet]);
for (let i = 0; i < ${values.targets}; i++) {
  const position = { x: ${x}, y: ${y}, z: 1 };
  const velocity = { x: ${velocityX}, y: ${velocityY} };
  world.addCollider({ position, velocity, radius: ${values.radius}, id: i });
}
const weapon = de.createWeapon(de.spiralEmitter(${emitter}));
const states = Array.from({ length: ${values.emitters} }, () => ({ ...weapon.initialState(), held: true }));
let hits = 0;
for (let end = ${fillTick}; end <= ${lifetime}; end += ${fillTick}) {
  states.forEach((state, i) => {
    const muzzle = { position: { x: ${muzzleX}, y: ${muzzleY}, z: 1 } };
    for (const shot of weapon.operate(state, { start: world.time(), end, muzzle })) world.fire(weapon, shot);
  });
  hits += world.advance(end).filter((event) => event.kind === 'hit').length;
}
console.log(hits); // Draw from world.positions().`;
}

/** A program that fills the sky as the view does, and prints the hits. */
export function code(values: Settings): Code {
  return programs(inCpp(values), inCsharp(values), inJavascript(values));
}
