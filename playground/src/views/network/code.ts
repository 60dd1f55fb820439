// A program that tracks a runner over the chosen link with the chosen method, and aims the chosen shot at it.
import { cpp, csharp, javascript, programs, type Code } from '../../code';
import type { MatchOptions } from '../../lab';
import type { Method } from './methods';

/** A step of the program, in each language. */
interface Statements {
  cpp: string[];
  csharp: string[];
  javascript: string[];
}

/** The numbers in the program, to six figures. */
interface Numbers {
  latency: number;
  sendRate: number;
  distance: number;
  pace: number;
  speed: number;
  radius: number;
}

/** The last packet is sent at time 0, as the runner crosses the x axis. Enough come before for the tracker to settle. */
function receiving({ latency, sendRate, distance, pace }: Numbers): Statements {
  const comment = `// A runner's snapshots arrive ${latency} s late. In a game, receive each packet and advance each frame.`;
  const packets = 40;
  return {
    cpp: [
      comment,
      'double now = 0;',
      `for (int packet = -${packets}; packet <= 0; ++packet) {`,
      `    const double sent = static_cast<double>(packet) / ${sendRate};`,
      `    now = sent + ${latency};`,
      `    tracker->receive(1, {.time = sent, .position = {${distance}, ${pace} * sent, 0}, .velocity = Vec3{0, ${pace}, 0}}, now);`,
      '    tracker->advance(now);',
      '}',
    ],
    csharp: [
      comment,
      'double now = 0;',
      `for (int packet = -${packets}; packet <= 0; ++packet)`,
      '{',
      `    double sent = (double)packet / ${sendRate};`,
      `    now = sent + ${latency};`,
      `    var snapshot = new Snapshot { Time = sent, Position = new Vec3(${distance}, ${pace} * sent), HasVelocity = true, Velocity = new Vec3(0, ${pace}) };`,
      '    tracker.Receive(1, snapshot, now);',
      '    tracker.Advance(now);',
      '}',
    ],
    javascript: [
      comment,
      'let now = 0;',
      `for (let packet = -${packets}; packet <= 0; packet++) {`,
      `  const sent = packet / ${sendRate};`,
      `  now = sent + ${latency};`,
      `  tracker.receive(1, { time: sent, position: { x: ${distance}, y: ${pace} * sent }, velocity: { y: ${pace} } }, now);`,
      '  tracker.advance(now);',
      '}',
    ],
  };
}

function aimingAtDelayedView({ speed }: Numbers): Statements {
  const comment = [
    '// Draw the delayed view, and aim at it from the origin. Send its time with the shot: the server gives that',
    "// as the projectile's time, and its world rewinds the targets.",
  ];
  return {
    cpp: [
      ...comment,
      'const View view = *tracker->delayed(1);',
      `const Shot shot = aim({.target = {.position = view.position, .velocity = view.velocity}, .speed = ${speed}});`,
    ],
    csharp: [
      ...comment,
      'tracker.Delayed(1, out View view);',
      'var request = AimRequest.Default;',
      'request.Target = new Motion { Position = view.Position, Velocity = view.Velocity };',
      `request.Speed = ${speed};`,
      'Api.Aim(request, out Shot shot);',
    ],
    javascript: [
      ...comment,
      'const view = tracker.delayed(1);',
      `const shot = de.aim({ target: { position: view.position, velocity: view.velocity }, speed: ${speed} });`,
    ],
  };
}

function aimingAlongPath({ distance, speed, radius }: Numbers, isLikeliest: boolean): Statements {
  const path = isLikeliest ? `the path most likely to pass within ${radius} of it` : 'its expected path';
  const comment = `// Draw the present view, and aim from the origin along ${path}.`;
  const prediction = isLikeliest ? `likeliest(1, now + ${figures(distance / speed)}, ${radius})` : 'expected(1)';
  // In C# and JavaScript, a radius of 0 asks for the expected path.
  const hitRadius = isLikeliest ? radius : 0;
  return {
    cpp: [
      comment,
      'const View view = *tracker->present(1);',
      `const Prediction path = *tracker->${prediction};`,
      `const Shot shot = aim({.target = {.path = path.path_from(now)}, .speed = ${speed}});`,
    ],
    csharp: [
      comment,
      'tracker.Present(1, out View view);',
      'var request = AimRequest.Default;',
      `request.Speed = ${speed};`,
      `tracker.Aim(1, now, ${hitRadius}, request, out Shot shot);`,
    ],
    javascript: [
      comment,
      'const view = tracker.present(1);',
      `const shot = tracker.aim(1, now, ${hitRadius}, { speed: ${speed} });`,
    ],
  };
}

function creating(method: Method, { blend, blendTime }: MatchOptions): Statements {
  const options = method.isBlended ? { model: method.model, blend, blendTime } : { model: method.model, blend: 'snap' };
  return {
    cpp: [`Result<Tracker> tracker = Tracker::create(${cpp(options)});`],
    csharp: [
      'var options = TrackerOptions.Default;',
      csharp('options', options),
      'Tracker.Create(options, out Tracker tracker);',
    ],
    javascript: [`const tracker = de.createTracker(${javascript(options)});`],
  };
}

const printing: Statements = {
  cpp: ['std::printf("Drawn at y = %.12g. The shot flies for %.12g s.\\n", view.position.y, shot.time);'],
  csharp: ['Console.WriteLine("Drawn at y = {0:G12}. The shot flies for {1:G12} s.", view.Position.Y, shot.Time);'],
  javascript: ['console.log(`Drawn at y = ${view.position.y}. The shot flies for ${shot.time} s.`);'],
};

function figures(value: number): number {
  return Number(value.toPrecision(6));
}

/** `pace` is the runner's speed. */
export function networkCode(method: Method, options: MatchOptions, pace: number): Code {
  const { link, shots } = options;
  const numbers: Numbers = {
    latency: figures(link.latency),
    sendRate: figures(link.sendRate),
    distance: figures(shots.distance),
    pace: figures(pace),
    speed: figures(shots.speed),
    radius: figures(shots.radius),
  };
  const aiming =
    method.strategy === 'rewound'
      ? aimingAtDelayedView(numbers)
      : aimingAlongPath(numbers, method.strategy === 'likeliest');
  const steps = [creating(method, options), receiving(numbers), aiming, printing];
  const joined = (language: keyof Statements, indent = '') =>
    steps.map((step) => step[language].join(`\n${indent}`)).join(`\n\n${indent}`);
  return programs(joined('cpp', '    '), joined('csharp'), joined('javascript'));
}
