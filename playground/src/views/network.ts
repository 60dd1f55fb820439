import type { Blend, Model, Tracker, Vec3 } from 'deadeye';
import { cpp, csharp, javascript, programs } from '../code';
import type { Recording, Truth } from '../lab';
import { choice, slider, type Values } from '../settings';
import { Sketch, type Line, type Point } from '../sketch';
import { colours, distance, element, tick, type Context, type Simulation, type View } from '../view';
import { filePicker, Pilot, playback, steerFrom, type Source } from './sources';

const schema = {
  latency: slider('Link', 'Delay (ms)', 100, 0, 500, 1),
  jitter: slider('Link', 'Jitter (ms)', 20, 0, 100, 1),
  loss: slider('Link', 'Loss (%)', 5, 0, 60, 1),
  sendRate: slider('Link', 'Send rate (Hz)', 20, 2, 60, 1),
  blendTime: slider('Tracker', 'Blend time (s)', 0.21, 0.02, 1, 0.01),
  blend: choice('Tracker', 'Blend', ['fade', 'projective', 'hermite']),
  flightTime: slider('Shots', 'Flight time (s)', 0.25, 0, 1, 0.01),
};
type Settings = Values<typeof schema>;

interface Method {
  name: string;
  colour: string;
  dashes: number[];
  model: Model;
  blend?: Blend;
}
const methods: Method[] = [
  { name: 'Last known', colour: colours.grey, dashes: [2, 3], model: 'hold', blend: 'snap' },
  { name: 'Delayed', colour: colours.pink, dashes: [10, 3, 2, 3], model: 'hold' },
  { name: 'Dead reckoning', colour: colours.red, dashes: [3, 2], model: 'linear', blend: 'snap' },
  { name: 'Linear, blended', colour: colours.yellow, dashes: [7, 4], model: 'linear' },
  { name: 'Quadratic, blended', colour: colours.green, dashes: [14, 4], model: 'quadratic' },
  { name: 'Learned', colour: colours.sky, dashes: [], model: 'learned' },
];
const optionsOf = (v: Settings, model: Model, blend: Blend = v.blend) => ({
  history: 64,
  model,
  blend,
  blendTime: v.blendTime,
  up: { x: 0, y: 0, z: 1 },
});
const plotted = 8;

/** One method's tracker, and how it has been doing. */
class Follower {
  trail: Vec3[] = [];
  errors: Point[] = [];
  hitRates: Point[] = [];
  error = 0;
  private meanSquare = 0;
  private hitRate = 0;
  private judged = 0;
  private shots: { due: number; point: Vec3 }[] = [];

  constructor(
    readonly method: Method,
    readonly tracker: Tracker,
  ) {}

  /** Each frame it fires at where it expects the target after the flight time. Errors are in target radii. */
  observe(now: number, truth: Vec3, radius: number, flightTime: number): void {
    const isDelayed = this.method.name === 'Delayed';
    const { position } = isDelayed ? this.tracker.delayed(0) : this.tracker.present(0);
    this.trail = [...this.trail.slice(-50), position];
    this.error = distance(position, truth);
    this.shots.push({
      due: now + flightTime,
      point: isDelayed ? position : this.tracker.likeliest(0, now + flightTime, radius).position,
    });
    while (this.shots.length && this.shots[0].due <= now + tick / 2) {
      const hit = distance(this.shots[0].point, truth) <= radius ? 100 : 0;
      this.hitRate += (hit - this.hitRate) / Math.min(++this.judged, 180);
      this.shots.shift();
    }
    this.meanSquare += ((this.error / radius) ** 2 - this.meanSquare) / 40;
    this.errors = [...this.errors.slice(-plotted / tick), [now, Math.sqrt(this.meanSquare)]];
    this.hitRates = [...this.hitRates.slice(-plotted / tick), [now, this.hitRate]];
  }
}

function start({ de, lab, stage, values, signal, notify, changed }: Context<typeof schema>): Simulation {
  const panels = methods.map(({ name, colour }) => new Sketch(stage, 'third', name, colour));
  const [errorPlot, hitPlot] = [
    new Sketch(stage, 'half', 'Error, in target radii'),
    new Sketch(stage, 'half', 'Hit rate (%)'),
  ];
  let source: Source = new Pilot();
  let recording: Recording | undefined;
  let followers: Follower[] = [];
  let packets: { arrival: number; snapshot: Truth & { time: number } }[] = [];
  let log: string[] = [];
  let trail: Vec3[] = [];
  let [frame, sendAt, trackerSettings] = [0, 0, ''];

  function restart(next: Source): void {
    followers.forEach(({ tracker }) => tracker.dispose());
    followers = methods.map(
      (method) =>
        new Follower(method, de.createTracker({ maxEntities: 1, ...optionsOf(values, method.model, method.blend) })),
    );
    [source, packets, log, trail, frame, sendAt] = [next, [], [], [], 0, 0];
    lab.resetLink();
  }

  const entities = element('select', { id: 'entity', ariaLabel: 'Entity', hidden: true });
  const restartChosen = () => restart(recording ? playback(lab, recording, entities.selectedIndex) : new Pilot());
  entities.addEventListener('change', restartChosen);
  async function open(file: File): Promise<void> {
    const read = await lab.read(file);
    if (signal.aborted) return;
    notify(
      read.recording
        ? `Playing ${file.name}: ${read.recording.ids.length} entities over ${read.recording.duration.toFixed(1)} s.\n${read.message}`
        : read.message,
    );
    if (!read.recording) return;
    recording = read.recording;
    entities.replaceChildren(...recording.ids.map((id) => element('option', {}, id)));
    entities.hidden = false;
    restartChosen();
    changed();
  }
  function savePackets(): void {
    const href = URL.createObjectURL(new Blob([['arrival,t,epoch,x,y,z,vx,vy,vz', ...log, ''].join('\n')]));
    element('a', { href, download: 'packets.csv' }).click();
    setTimeout(() => URL.revokeObjectURL(href), 10_000);
  }
  stage.append(
    element(
      'div',
      { className: 'row' },
      filePicker((file) => void open(file), signal),
      entities,
      element('button', { onclick: savePackets, title: 'For deadeye track' }, 'Save packets'),
    ),
  );
  for (const { canvas } of panels) steerFrom(canvas, (stick) => source instanceof Pilot && (source.stick = stick));
  signal.addEventListener('abort', () => followers.forEach(({ tracker }) => tracker.dispose()));

  function drawPanel(panel: Sketch, { method, trail: shown }: Follower): void {
    const [width, height] = panel.begin();
    const centre = trail.at(-1);
    if (!centre) return;
    const scale = 13 / source.radius;
    const place = (p: Vec3): Point => [
      width / 2 + (p.x - centre.x) * scale,
      height / 2 + 8 - (p[source.across] - centre[source.across]) * scale,
    ];
    const [originX, originY] = place({ x: 0, y: 0, z: 0 });
    for (let x = originX % 40; x < width; x += 40)
      for (let y = (originY % 40) + 40; y < height; y += 40) panel.dot([x, y], 1, '#44536b');
    panel.line({ colour: colours.white, points: trail.map(place) }, 1);
    panel.ring(place(centre), 13, colours.white);
    panel.line({ ...method, points: shown.map(place) });
    for (const last of shown.slice(-1)) panel.dot(place(last), 6, method.colour);
  }

  return {
    apply() {
      // The link can change in mid-flight. A tracker's options are fixed when it is created.
      const settings = `${values.blend} ${values.blendTime}`;
      if (settings !== trackerSettings) restartChosen();
      trackerSettings = settings;
    },
    step() {
      const now = frame++ / 60;
      const truth = source.next(now);
      trail = [...trail.slice(-50), truth.position];
      if (now >= sendAt - 1e-9) {
        sendAt = Math.max(sendAt + 1 / values.sendRate, now);
        const arrival = lab.arrival(now, values.latency / 1000, values.jitter / 1000, values.loss / 100);
        if (!isNaN(arrival))
          packets = [...packets, { arrival, snapshot: { time: now, ...truth } }].sort((a, b) => a.arrival - b.arrival);
        if (!isNaN(arrival) && log.length < 100_000)
          log.push(
            [arrival, now, truth.epoch, ...Object.values(truth.position), ...Object.values(truth.velocity)].join(),
          );
      }
      const arrived = packets.splice(0, packets.filter(({ arrival }) => arrival <= now).length);
      for (const follower of followers) {
        for (const { snapshot, arrival } of arrived) follower.tracker.receive(0, snapshot, arrival);
        follower.tracker.advance(now);
        if (arrived.length || follower.trail.length)
          follower.observe(now, truth.position, source.radius, values.flightTime);
      }
    },
    draw() {
      followers.forEach((follower, i) => drawPanel(panels[i], follower));
      const from = Math.max(frame * tick - plotted, 0);
      const lines = (pick: (follower: Follower) => Point[]): Line[] =>
        followers.map((follower) => ({
          ...follower.method,
          points: pick(follower).map(([t, y]) => [Math.max(t - from, 0) - plotted, y]),
        }));
      errorPlot.chart(
        lines(({ errors }) => errors),
        -plotted,
        0,
        2 * Math.ceil(1 + values.latency / 150),
        's',
      );
      hitPlot.chart(
        lines(({ hitRates }) => hitRates),
        -plotted,
        0,
        100,
        's',
      );
    },
    readouts: () =>
      followers.map(({ method, error }) => ({ label: method.name, value: error, unit: 'off', colour: method.colour })),
  };
}

export const networkView: View<typeof schema> = {
  name: 'Network',
  hint: 'The ring is the truth; the dot is what each method shows. Steer in any panel with the pointer or the arrow keys, or drop a t,x,y recording on the page.',
  schema,
  presets: {
    Broadband: {},
    LAN: { latency: 5, jitter: 1, loss: 0, sendRate: 60 },
    Mobile: { latency: 160, jitter: 50, loss: 12 },
    Satellite: { latency: 350, jitter: 30, loss: 3, sendRate: 10 },
  },
  start,
  code(values) {
    const options = optionsOf(values, 'learned');
    return programs(
      `Result<Tracker> tracker = Tracker::create(${cpp(options)});
    tracker->receive(1, {.time = 0, .position = {6, 0, 0}, .velocity = Vec3{0, 7, 0}}, ${values.latency / 1000});  // For each packet.
    tracker->advance(${values.latency / 1000});  // Each frame.
    std::printf("%.17g\\n", tracker->present(1)->position.y);`,
      `var options = TrackerOptions.Default;\n${csharp('options', options)}
Tracker.Create(options, out Tracker tracker);
tracker.Receive(1, new Snapshot { Position = new Vec3(6, 0), HasVelocity = true, Velocity = new Vec3(0, 7) }, ${values.latency / 1000});  // For each packet.
tracker.Advance(${values.latency / 1000});  // Each frame.
tracker.Present(1, out View view);
Console.WriteLine(view.Position.Y.ToString("G17"));`,
      `const tracker = de.createTracker(${javascript(options)});
tracker.receive(1, { time: 0, position: { x: 6 }, velocity: { y: 7 } }, ${values.latency / 1000}); // For each packet.
tracker.advance(${values.latency / 1000}); // Each frame.
console.log(tracker.present(1).position.y);`,
    );
  },
};
