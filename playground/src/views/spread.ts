import type { Weapon, WeaponState } from 'deadeye';
import { cpp, csharp, javascript, programs } from '../code';
import { choice, count, slider, type Values } from '../settings';
import { Sketch, type Point } from '../sketch';
import { colours, degree, element, tick, type Context, type Simulation, type View } from '../view';

const schema = {
  pattern: choice('Cone', 'Pattern', ['uniform', 'centered', 'gaussian', 'ring', 'fan']),
  halfAngle: slider('Cone', 'Half-angle (°)', 1, 0, 15, 0.05),
  pellets: count('Cone', 'Pellets', 1, 1, 32),
  seed: count('Cone', 'Seed', 1, 0, 999),
  rate: slider('Weapon', 'Shots a second', 12, 1, 40, 0.5),
  bloom: slider('Weapon', 'Growth a shot (°)', 0.15, 0, 2, 0.01),
  maxBloom: slider('Weapon', 'Most growth (°)', 2, 0, 10, 0.1),
  recovery: slider('Weapon', 'Recovery (°/s)', 2, 0, 20, 0.1),
  range: slider('Board', 'Range (m)', 30, 2, 100, 0.5),
  radius: slider('Board', 'Target radius (m)', 0.4, 0.05, 2, 0.05),
};
type Settings = Values<typeof schema>;

const weaponOf = (v: Settings) => ({
  interval: 1 / v.rate,
  pellets: v.pellets,
  spread: { pattern: v.pattern, halfAngle: v.halfAngle * degree },
  seed: v.seed,
  bloomPerShot: v.bloom * degree,
  maxBloom: v.maxBloom * degree,
  bloomRecovery: v.recovery * degree,
  recoveryDelay: 0.15,
});

function start({ de, stage, values, signal }: Context<typeof schema>): Simulation {
  const board = new Sketch(stage, 'half tall', 'The board: target (solid) and present cone (dashed)');
  const plot = new Sketch(stage, 'half tall', 'Chance to hit (%): at rest (solid) and now (dashed)');
  const trigger = stage.appendChild(element('button', { id: 'trigger' }, 'Hold to fire (pointer, Space or Enter)'));
  let weapon: Weapon | undefined;
  let state: WeaponState;
  let [frames, isHeld] = [0, false];
  let inputs: { kind: 'press' | 'release' }[] = [];
  let holes: Point[] = [];
  let atRest: Point[] = [];
  let lastRight: number | undefined;

  const hold = (held: boolean) => {
    if (held !== isHeld) inputs.push({ kind: held ? 'press' : 'release' });
    trigger.ariaPressed = String((isHeld = held));
  };
  for (const surface of [trigger, board.canvas]) surface.addEventListener('pointerdown', () => hold(true));
  trigger.addEventListener('keydown', ({ key }) => (key === ' ' || key === 'Enter') && hold(true));
  for (const end of ['pointerup', 'pointercancel', 'keyup', 'blur'])
    addEventListener(end, () => hold(false), { signal });
  signal.addEventListener('abort', () => weapon?.dispose());

  const cone = () => (weapon as Weapon).halfAngle(state, frames * tick, 0, 1);
  const chance = (range: number, halfAngle: number) => {
    const request = { target: { position: { x: range } }, speed: Infinity };
    return (
      100 *
      de.hitChance(request, de.aim(request), { pattern: values.pattern, halfAngle }, values.radius, values.pellets)
    );
  };
  const curve = (halfAngle: number) =>
    Array.from({ length: 50 }, (_, i): Point => [2 * i + 2, chance(2 * i + 2, halfAngle)]);
  const onBoard = ({ x, y, z }: { x: number; y: number; z: number }): Point => [
    (-y / x) * values.range,
    (z / x) * values.range,
  ];

  return {
    apply() {
      weapon?.dispose();
      weapon = de.createWeapon(weaponOf(values));
      state = weapon.initialState();
      inputs = isHeld ? [{ kind: 'press' }] : [];
      atRest = curve(values.halfAngle * degree);
      // Until the trigger is pulled, show the pattern at rest.
      const { spread, pellets: count, seed } = weaponOf(values);
      holes = Array.from({ length: count * Math.ceil(150 / count) }, (_, i) =>
        onBoard(
          de.spreadDirection(
            spread,
            { forward: { x: 1 } },
            { seed, shot: Math.floor(i / count), index: i % count, count },
          ),
        ),
      );
      lastRight = undefined;
    },
    step() {
      const gun = weapon as Weapon;
      for (const shot of gun.operate(state, { start: frames * tick, end: ++frames * tick }, inputs.splice(0))) {
        if (shot.shot === 0) holes = [];
        for (let i = 0; i < values.pellets; i++) holes.push(onBoard(gun.pellet(shot, i).velocity));
        lastRight = holes[holes.length - 1][0];
      }
      holes = holes.slice(-500);
    },
    draw() {
      const [width, height] = board.begin();
      const reach = Math.max(
        values.range * Math.tan((values.halfAngle + (values.bloom > 0 ? values.maxBloom : 0)) * degree),
        values.radius,
      );
      const scale = (0.42 * Math.min(width, height)) / reach;
      const centre: Point = [width / 2, height / 2 + 8];
      for (const share of [0.5, 1]) board.ring(centre, share * reach * scale, colours.grid);
      board.text(`${(2 * reach).toFixed(1)} m across`, [width - 10, height - 10], colours.grey, 'right');
      for (const [x, y] of holes)
        board.dot(
          [centre[0] + x * scale, centre[1] - y * scale],
          2.2,
          Math.hypot(x, y) <= values.radius ? colours.sky : colours.orange,
        );
      board.ring(centre, values.radius * scale, colours.white);
      board.ring(centre, values.range * Math.tan(cone()) * scale, colours.yellow, [6, 5]);
      const here: Point[] = [
        [values.range, 0],
        [values.range, 100],
      ];
      plot.chart(
        [
          { colour: colours.grey, points: here, dashes: [2, 4] },
          { colour: colours.sky, points: atRest },
          { colour: colours.yellow, points: state.bloom > 0 ? curve(cone()) : atRest, dashes: [6, 5] },
        ],
        0,
        100,
        100,
        'm',
      );
    },
    readouts: () => [
      { label: 'Present cone', value: cone() / degree, unit: '°', colour: colours.yellow },
      { label: 'Chance now', value: chance(values.range, cone()), unit: '%', colour: colours.yellow },
      {
        label: 'Chance at rest',
        value: chance(values.range, values.halfAngle * degree),
        unit: '%',
        colour: colours.sky,
      },
      { label: 'Shots fired', value: state.nextShot },
      { label: 'Last pellet, right', value: lastRight ?? 'None yet', unit: 'm' },
    ],
  };
}

export const spreadView: View<typeof schema> = {
  name: 'Spread',
  hint: 'Hold the trigger to watch the cone grow, and let go to watch it recover.',
  schema,
  presets: {
    Rifle: {},
    Shotgun: { pattern: 'gaussian', halfAngle: 6, pellets: 12, rate: 1.5, bloom: 0, range: 12 },
    'Classic disc': { pattern: 'centered', halfAngle: 1.146, bloom: 0, range: 100, radius: 1 },
    'Flak ring': { pattern: 'ring', halfAngle: 2, pellets: 10, rate: 5, bloom: 0.5 },
  },
  start,
  code: (values) =>
    programs(
      `const Weapon weapon${cpp(weaponOf(values))};
    WeaponState state = initial_state(weapon);
    const std::array inputs{WeaponInput{0, WeaponInputKind::press}};
    std::array<WeaponEvent, 8> shots;
    const auto fired = operate(weapon, state, {.start = 0, .end = 1. / 60, .inputs = inputs}, shots);
    const Vec3 v = pellet_of(weapon, fired.items.back(), weapon.pellets - 1)->velocity;
    std::printf("%.17g\\n", -v.y / v.x * ${values.range});  // The last pellet, right of the board's centre.`,
      `var definition = WeaponDefinition.Default;\n${csharp('definition', weaponOf(values))}
Weapon.Create(definition, null, null, out Weapon weapon);
weapon.InitialState(out WeaponState state);
var tick = WeaponTick.Default;
tick.End = 1.0 / 60;
var shots = new WeaponEvent[8];
weapon.Operate(ref state, tick, new[] { new WeaponInput { Kind = WeaponInputKind.Press } }, shots, out int fired);
weapon.Pellet(shots[fired - 1], definition.Pellets - 1, out Projectile last);
Console.WriteLine((-last.Velocity.Y / last.Velocity.X * ${values.range}).ToString("G17"));`,
      `const weapon = de.createWeapon(${javascript(weaponOf(values))});
const shots = weapon.operate(weapon.initialState(), { end: 1 / 60 }, [{ kind: 'press' }]);
const { x, y } = weapon.pellet(shots.at(-1), ${values.pellets - 1}).velocity;
console.log((-y / x) * ${values.range}); // The last pellet, right of the board's centre.`,
    ),
};
