import { loadDeadeye } from 'deadeye/slim';
import wasmUrl from 'deadeye/deadeye.wasm?url';
import { Lab } from './lab';
import { Page } from './page';
import type { View } from './view';
import { aimView } from './views/aim';
import { networkView } from './views/network';
import { spreadView } from './views/spread';
import { swarmView } from './views/swarm';

const views = [aimView, spreadView, networkView, swarmView] as unknown as View[];

const [de, lab] = await Promise.all([loadDeadeye(wasmUrl), Lab.load()]);
new Page(views, de, lab);
