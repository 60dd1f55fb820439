// Gives a worker one piece of work that would freeze the page, such as reading a large file.
import { messageOf } from './view';

type Message<Result, News> = { news: News } | { result: Result } | { error: string };

/** What an errand throws when its result is no longer wanted. The user need not be told. */
export class Cancelled extends Error {}

/** Keeps only the newest of a view's errands, so that a slow one cannot undo what the user did after it. */
export class Newest {
  private controller = new AbortController();

  cancel(): void {
    this.controller.abort(new Cancelled());
  }

  /** Cancels the errand that is under way, and gives the signal for the next. */
  begin(): AbortSignal {
    this.cancel();
    this.controller = new AbortController();
    return this.controller.signal;
  }
}

/** The page's side. `hear` is given what the worker tells on the way. The worker is ended, whatever happens. */
export async function runErrand<Result, News = never>(
  worker: Worker,
  request: unknown,
  signal: AbortSignal,
  hear?: (news: News) => void,
): Promise<Result> {
  try {
    signal.throwIfAborted();
    return await new Promise<Result>((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason));
      worker.onerror = () => reject(new Error('The browser could not start the work. Reload the page.'));
      worker.onmessage = ({ data }: MessageEvent<Message<Result, News>>) => {
        try {
          if ('error' in data) throw new Error(data.error);
          if ('news' in data) hear?.(data.news);
          else resolve(data.result);
        } catch (error) {
          reject(error);
        }
      };
      worker.postMessage(request);
    });
  } finally {
    worker.terminate();
  }
}

/** The worker's side. What `work` gives or throws comes out of `runErrand`. */
export function serveErrand<Request, Result, News = never>(
  work: (request: Request, tell: (news: News, transfer?: Transferable[]) => void) => Promise<Result>,
): void {
  const send = (message: Message<Result, News>, transfer: Transferable[] = []) => postMessage(message, { transfer });
  addEventListener('message', async ({ data }: MessageEvent<Request>) => {
    try {
      send({ result: await work(data, (news, transfer) => send({ news }, transfer)) });
    } catch (error) {
      send({ error: messageOf(error) });
    }
  });
}
