import type { Shot, Vec3 } from 'deadeye';
import * as three from 'three';
import { cpp, csharp, javascript, programs } from '../code';
import { choice, slider, type Values } from '../settings';
import { Space } from '../space';
import { colours, distance, tick, type Context, type Readout, type Simulation, type View } from '../view';

const schema = {
  speed: slider('Flight', 'Speed (m/s)', 23, 1, 150, 0.5),
  gravity: slider('Flight', 'Gravity (m/s²)', 9.81, 0, 30, 0.01),
  drag: slider('Flight', 'Drag (1/m)', 0.002, 0, 0.03, 0.0005),
  damping: slider('Flight', 'Damping (1/s)', 0.1, 0, 0.9, 0.01),
  windX: slider('Flight', 'Wind x (m/s)', 0, -25, 25, 0.5),
  windY: slider('Flight', 'Wind y (m/s)', 0, -25, 25, 0.5),
  engine: choice(
    'Flight',
    'Engine',
    ['exact', 'godot', 'unity', 'physx', 'jolt', 'box2d2', 'box2d3', 'bullet', 'torque', 'rapier', 'havok', 'phaser'],
    'godot',
  ),
  tickRate: slider('Flight', 'Tick rate (Hz)', 60, 10, 240, 1),
  targetX: slider('Target', 'x (m)', 18, -60, 60, 0.1),
  targetY: slider('Target', 'y (m)', -6, -60, 60, 0.1),
  targetZ: slider('Target', 'Height (m)', 1, 0, 40, 0.1),
  velocityX: slider('Target', 'Velocity x (m/s)', -1, -25, 25, 0.1),
  velocityY: slider('Target', 'Velocity y (m/s)', 4, -25, 25, 0.1),
  velocityZ: slider('Target', 'Climb (m/s)', 0, -25, 25, 0.1),
  shooterX: slider('Shooter', 'x (m)', -18, -60, 60, 0.1),
  shooterY: slider('Shooter', 'y (m)', 0, -60, 60, 0.1),
  shooterZ: slider('Shooter', 'Height (m)', 1, 0, 40, 0.1),
};
type Settings = Values<typeof schema>;
type Handle = 'shooter' | 'target' | 'velocity';

const vectorOf = (v: Settings, name: Handle): Vec3 => ({ x: v[`${name}X`], y: v[`${name}Y`], z: v[`${name}Z`] });

const requestOf = (v: Settings) => ({
  shooter: { position: vectorOf(v, 'shooter') },
  target: { position: vectorOf(v, 'target'), velocity: vectorOf(v, 'velocity') },
  speed: v.speed,
  flight: {
    gravity: { x: 0, y: 0, z: -v.gravity },
    damping: v.damping,
    drag: v.drag,
    wind: { x: v.windX, y: v.windY, z: 0 },
    engine: v.engine,
    tickRate: v.tickRate,
  },
});

/** Dragging moves a handle over the ground, and with Shift up and down. */
function enableDragging(
  space: Space,
  handles: Record<Handle, three.Mesh>,
  { values, changed, signal, stage }: Context<typeof schema>,
): void {
  let held: Handle | undefined;
  const under = (event: PointerEvent) => {
    const ray = space.rayThrough(event);
    const offAxis = (name: Handle) =>
      ray.distanceToPoint(handles[name].position) / ray.origin.distanceTo(handles[name].position);
    return (['velocity', 'target', 'shooter'] as const)
      .filter((name) => offAxis(name) < 0.03)
      .sort((a, b) => offAxis(a) - offAxis(b))[0];
  };
  const grab = (event: PointerEvent) => {
    held = under(event);
    space.orbit.enabled = !held;
    if (held) space.canvas.setPointerCapture(event.pointerId);
  };
  const drag = (event: PointerEvent) => {
    space.canvas.style.cursor = held || under(event) ? 'grab' : '';
    if (!held) return;
    const ray = space.rayThrough(event);
    const normal = event.shiftKey ? ray.direction.clone().setZ(0).normalize() : new three.Vector3(0, 0, 1);
    const point = ray.intersectPlane(
      new three.Plane().setFromNormalAndCoplanarPoint(normal, handles[held].position),
      new three.Vector3(),
    );
    if (!point) return;
    if (held === 'velocity') point.sub(handles.target.position);
    for (const axis of event.shiftKey ? (['Z'] as const) : (['X', 'Y'] as const)) {
      const { min, max } = schema[`${held}${axis}`];
      values[`${held}${axis}`] =
        Math.round(10 * three.MathUtils.clamp(point.getComponent('XYZ'.indexOf(axis)), min, max)) / 10;
    }
    changed();
  };
  stage.addEventListener('pointerdown', grab, { capture: true, signal });
  stage.addEventListener('pointermove', drag, { signal });
  for (const end of ['pointerup', 'pointercancel']) stage.addEventListener(end, () => (held = undefined), { signal });
}

function start(context: Context<typeof schema>): Simulation {
  const { de, values } = context;
  const space = new Space(
    context.stage,
    'Arcs from the shooter to the moving target',
    { x: 14, y: -47, z: 20 },
    { x: 0, y: 0, z: 6.5 },
  );
  const handles = {
    shooter: space.solid(new three.BoxGeometry(1.5, 1.5, 1.5), colours.white),
    target: space.ball(0.9, colours.yellow),
    velocity: space.solid(new three.OctahedronGeometry(0.7), colours.yellow),
  };
  const [runner, route, gap] = [
    space.ball(0.6, colours.white),
    space.line(colours.yellow, 1.5),
    space.line(colours.red, 4),
  ];
  const arcs = [colours.sky, colours.green, colours.red].map((colour, i) => ({
    line: space.line(colour, 3, i === 2),
    shadow: space.line('#55657f', 1),
    ball: space.ball(0.4, colour),
    end: space.solid(new three.TorusGeometry(1, 0.12, 8, 32), colour),
    points: [] as Vec3[],
    time: 0,
  }));
  enableDragging(space, handles, context);

  let clock = 0;
  let readouts: Readout[] = [];
  const targetAt = (time: number) => de.positionAfter(requestOf(values).target, time);
  const longest = () => Math.max(...arcs.map(({ time }) => time));

  /** Flies a shot under the real flight, and gives its miss. */
  function show(index: number, shot: Shot | undefined): number {
    const arc = arcs[index];
    arc.time = shot?.time ?? 0;
    arc.points = shot
      ? de.sampleFlight(requestOf(values).flight, { position: shot.muzzle, velocity: shot.velocity }, shot.time, 120)
      : [];
    arc.line(arc.points);
    arc.shadow(arc.points.map((point) => ({ ...point, z: 0 })));
    arc.ball.visible = arc.end.visible = shot !== undefined;
    if (shot) arc.end.position.copy(arc.points[119]);
    return shot ? distance(arc.points[119], shot.point) : NaN;
  }

  return {
    apply() {
      const request = requestOf(values);
      const maxTime = 30;
      const [low, high] = [de.aim({ ...request, maxTime }), de.aim({ ...request, maxTime, arc: 'high' })];
      const textbook = de.aim({ ...request, maxTime, flight: { gravity: request.flight.gravity } });
      const hits = low.status === 'ok';
      const hasTwo = hits && high.time > low.time + 1e-6;
      const [miss, , textbookMiss] = [
        show(0, low),
        show(1, hasTwo ? high : undefined),
        show(2, textbook.status === 'ok' ? textbook : undefined),
      ];
      gap(hits ? arcs[2].points.slice(-1).concat(textbook.point) : [arcs[0].points[119], low.point]);
      route([targetAt(0), targetAt(Math.max(longest(), 1))]);
      handles.shooter.position.copy(request.shooter.position);
      handles.target.position.copy(targetAt(0));
      handles.velocity.position.copy(targetAt(1));
      readouts = [
        { label: 'Low arc', value: hits ? low.time : 'Unreachable', unit: 's', colour: colours.sky },
        { label: 'High arc', value: hasTwo ? high.time : 'None', unit: 's', colour: colours.green },
        {
          label: hits ? 'Deadeye misses by' : 'The closest shot misses by',
          value: miss,
          unit: 'm',
          colour: colours.sky,
        },
        {
          label: 'Textbook (dashed) misses by',
          value: isNaN(textbookMiss) ? 'No solution' : textbookMiss,
          unit: 'm',
          colour: colours.red,
        },
      ];
    },
    step: () => (clock = clock > longest() + 0.7 ? 0 : clock + tick),
    draw() {
      runner.position.copy(targetAt(Math.min(clock, longest())));
      for (const { ball, points, time } of arcs)
        if (points.length) ball.position.copy(points[Math.round(119 * (clock < time ? clock / time : 1))]);
      space.draw();
    },
    readouts: () => readouts,
  };
}

export const aimView: View<typeof schema> = {
  name: 'Aim',
  hint: 'Drag the shooter (cube), the target (ball) or its velocity (diamond); hold Shift for height. Drag elsewhere to orbit.',
  schema,
  presets: {
    'Godot lob': {},
    'Unity grenade': { engine: 'unity', tickRate: 50, damping: 0, drag: 0, speed: 21 },
    'Arrow in a gale': { engine: 'exact', damping: 0, drag: 0.012, speed: 34, windX: -6, windY: 16 },
    'Out of range': { speed: 16 },
  },
  start,
  code: (values) =>
    programs(
      `const Shot shot = aim(${cpp(requestOf(values))});
    if (shot) std::printf("%.17g\\n", shot.time);  // Launch at shot.velocity.
    else std::puts(describe(shot.status));`,
      `var request = AimRequest.Default;\n${csharp('request', requestOf(values))}
if (Api.Aim(request, out Shot shot) == Status.Ok) Console.WriteLine(shot.Time.ToString("G17"));  // Launch at shot.Velocity.`,
      `const shot = de.aim(${javascript(requestOf(values))});\nif (shot.status === 'ok') console.log(shot.time); // Launch at shot.velocity.`,
    ),
};
