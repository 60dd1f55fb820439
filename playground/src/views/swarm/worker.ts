// Runs the swarm on a thread of its own, because the largest takes seconds to fill. Each request gets one reply.
import { loadDeadeye } from 'deadeye/slim';
import wasmUrl from 'deadeye/deadeye.wasm?url';
import { messageOf } from '../../view';
import type { Settings } from './settings';
import { Swarm, type Frame } from './swarm';

/** A start also does the first tick of the fill. */
export type Request = { kind: 'start'; values: Settings } | { kind: 'fill' } | { kind: 'step'; ticks: number };
export type Reply = { frame: Frame } | { error: string };

const loading = loadDeadeye(wasmUrl);
let swarm: Swarm | undefined;

async function serve(request: Request): Promise<Frame> {
  if (request.kind === 'start') {
    swarm?.dispose();
    swarm = new Swarm(await loading, request.values);
  }
  const running = swarm as Swarm;
  if (request.kind === 'step') {
    for (let i = 0; i < request.ticks; i++) running.step();
  } else {
    running.fill();
  }
  return running.frame();
}

addEventListener('message', async ({ data }: MessageEvent<Request>) => {
  try {
    const frame = await serve(data);
    postMessage({ frame } satisfies Reply, { transfer: [frame.projectiles.buffer] });
  } catch (error) {
    postMessage({ error: messageOf(error) } satisfies Reply);
  }
});
