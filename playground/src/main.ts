import { loadDeadeye } from 'deadeye/slim';
import wasmUrl from 'deadeye/deadeye.wasm?url';
import { showFailure } from './failure';
import { Lab } from './lab';
import { Page } from './page';
import { byId, type View } from './view';
import { aimView } from './views/aim';
import { arenaView } from './views/arena';
import { networkView } from './views/network';
import { spreadView } from './views/spread';
import { swarmView } from './views/swarm';

const views = [aimView, spreadView, networkView, swarmView, arenaView] as unknown as View[];

/** Gives what was loaded, or else an error whose message is for the user. The cause goes to the console. */
async function load<T>(name: string, loading: Promise<T>): Promise<T | Error> {
  try {
    return await loading;
  } catch (cause) {
    console.error(cause);
    if (!('WebAssembly' in globalThis)) {
      return new Error('The playground needs WebAssembly, which this browser lacks or has turned off.');
    }
    return new Error(`The module ${name} did not load. Reload the page, or build it again with "make playground".`);
  }
}

const [de, lab] = await Promise.all([load('deadeye.wasm', loadDeadeye(wasmUrl)), load('lab.wasm', Lab.load())]);
if (de instanceof Error) showFailure(byId('stage'), de);
else new Page(views, de, lab);
