import { cpp, csharp, javascript, programs, type Code } from '../../code';
import { weaponOf, type Settings } from './settings';

const explanation = "// How far the first shot's last pellet lands to the right of the board's centre.";

/** A program that pulls the trigger for one tick. */
export function code(values: Settings): Code {
  const weapon = weaponOf(values);
  return programs(
    `const Weapon weapon${cpp(weapon)};
    WeaponState state = initial_state(weapon);
    const std::array inputs{WeaponInput{.kind = WeaponInputKind::press}};
    std::array<WeaponEvent, 8> shots;
    const auto fired = operate(weapon, state, {.start = 0, .end = 1.0 / 60, .inputs = inputs}, shots);
    const Vec3 velocity = pellet_of(weapon, fired.items.back(), weapon.pellets - 1)->velocity;
    ${explanation}
    std::printf("%.17g\\n", -velocity.y / velocity.x * ${values.range});`,
    `var definition = WeaponDefinition.Default;
${csharp('definition', weapon)}
Weapon.Create(definition, null, null, out Weapon weapon);
weapon.InitialState(out WeaponState state);
var tick = WeaponTick.Default;
tick.End = 1.0 / 60;
var shots = new WeaponEvent[8];
weapon.Operate(ref state, tick, new[] { new WeaponInput { Kind = WeaponInputKind.Press } }, shots, out int fired);
weapon.Pellet(shots[fired - 1], definition.Pellets - 1, out Projectile last);
${explanation}
Console.WriteLine((-last.Velocity.Y / last.Velocity.X * ${values.range}).ToString("G17"));`,
    `const weapon = de.createWeapon(${javascript(weapon)});
const shots = weapon.operate(weapon.initialState(), { end: 1 / 60 }, [{ kind: 'press' }]);
const { x, y } = weapon.pellet(shots.at(-1), ${values.pellets - 1}).velocity;
${explanation}
console.log((-y / x) * ${values.range});`,
  );
}
