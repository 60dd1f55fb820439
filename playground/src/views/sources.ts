import type { Lab, Recording, Truth } from '../lab';
import { element, tick } from '../view';
import type { Point } from '../sketch';

/** Where the Network view's true motion comes from. */
export interface Source {
  /** Called once a tick, in order. */
  next(time: number): Truth;
  /** The length that counts as one target radius. */
  radius: number;
  /** The axis that is drawn upwards. */
  across: 'y' | 'z';
}

/** A player who strafes round the arena until the user takes over. */
export class Pilot implements Source {
  readonly radius = 0.6;
  readonly across = 'y';
  /** The user's stick, while it is held. */
  stick?: Point;
  private isAutomatic = true;
  private state: Truth = { position: { x: 6, y: 0, z: 0 }, velocity: { x: 0, y: 0, z: 0 }, epoch: 0 };

  next(time: number): Truth {
    const { position: p, velocity: v } = this.state;
    if (this.stick) this.isAutomatic = false;
    const heading =
      Math.atan2(p.y, p.x) +
      Math.PI / 2 +
      (Math.hypot(p.x, p.y) - 6) / 6 +
      (Math.floor(time / 0.55 + 0.45 * Math.sin(1.3 * time)) % 2 ? 0.9 : -0.9);
    const [x, y] = this.stick ?? (this.isAutomatic ? [Math.cos(heading), Math.sin(heading)] : [0, 0]);
    const scale = 7 / (Math.hypot(x, y) || 1);
    const velocity = { x: v.x + (x * scale - v.x) * 9 * tick, y: v.y + (y * scale - v.y) * 9 * tick, z: 0 };
    return (this.state = {
      position: { x: p.x + velocity.x * tick, y: p.y + velocity.y * tick, z: 0 },
      velocity,
      epoch: 0,
    });
  }
}

/** One entity of the recording that the lab holds, in a loop. */
export function playback(lab: Lab, { duration, radius }: Recording, entity: number): Source {
  const samples = Array.from({ length: 50 }, (_, i) => lab.truth(entity, (duration * i) / 50).position);
  const span = (axis: 'y' | 'z') => Math.max(...samples.map((p) => p[axis])) - Math.min(...samples.map((p) => p[axis]));
  const next = (time: number) => {
    const truth = lab.truth(entity, time % duration);
    return { ...truth, epoch: (truth.epoch + Math.floor(time / duration) * 2 ** 16) >>> 0 };
  };
  return { next, radius, across: span('z') > 2 * span('y') ? 'z' : 'y' };
}

/** Steers by the arrow keys or WASD on a focused canvas, or towards a pointer held on it. */
export function steerFrom(canvas: HTMLCanvasElement, steer: (stick?: Point) => void): void {
  const keys: Record<string, Point> = {
    ArrowLeft: [-1, 0],
    ArrowRight: [1, 0],
    ArrowUp: [0, 1],
    ArrowDown: [0, -1],
    a: [-1, 0],
    d: [1, 0],
    w: [0, 1],
    s: [0, -1],
  };
  const held = new Set<string>();
  const onKey = (event: KeyboardEvent) => {
    if (!Object.hasOwn(keys, event.key)) return;
    event.preventDefault();
    if (event.type === 'keydown') held.add(event.key);
    else held.delete(event.key);
    steer([...held].reduce<Point>(([x, y], key) => [x + keys[key][0], y + keys[key][1]], [0, 0]));
  };
  const onPointer = (event: PointerEvent) =>
    event.buttons && steer([event.offsetX - canvas.clientWidth / 2, canvas.clientHeight / 2 - event.offsetY]);
  const letGo = () => (held.clear(), steer());
  Object.assign(canvas, {
    tabIndex: 0,
    onkeydown: onKey,
    onkeyup: onKey,
    onpointerdown: onPointer,
    onpointermove: onPointer,
    onpointerup: letGo,
    onpointerleave: letGo,
    onblur: letGo,
  });
}

/** A file picker, and the whole page as a drop zone. */
export function filePicker(open: (file: File) => void, signal: AbortSignal): HTMLElement {
  const input = element('input', { type: 'file', id: 'recording', ariaLabel: 'Open a recording' });
  input.addEventListener('change', () => input.files?.[0] && open(input.files[0]));
  const onDrop = (event: DragEvent) => {
    event.preventDefault();
    if (event.type === 'drop' && event.dataTransfer?.files[0]) open(event.dataTransfer.files[0]);
  };
  for (const type of ['dragover', 'drop'] as const) addEventListener(type, onDrop, { signal });
  return input;
}
