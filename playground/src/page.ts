import type { Deadeye } from 'deadeye';
import { fillButtons, markButtons } from './buttons';
import { Clock } from './clock';
import { buildCodePanel } from './code-panel';
import { buildControls } from './controls';
import { acceptDrops } from './files';
import type { Lab } from './lab';
import { fromQuery, slugOf, toQuery } from './link';
import { notify } from './notice';
import { quote } from './quote';
import { Tab } from './tab';
import { byId, type View } from './view';

/** Milliseconds of quiet before settings go into the URL. Browsers limit how often it may change. */
const linkDelay = 150;

/** On a phone the settings lie over the foot of the page, and can be folded away. */
function toggleSettings(): void {
  const isFolded = document.body.classList.toggle('folded');
  byId('fold').ariaExpanded = String(!isFolded);
}

/** Shows one view at a time. Each change of view is an entry in the browser's history. */
export class Page {
  private readonly tabs: Tab[];
  private present: Tab;
  private readonly clock = new Clock(() => this.present.simulation);
  private readonly refreshCode = buildCodePanel(() => this.present.code());
  private refreshControls = () => {};
  private linkTimer = 0;

  constructor(
    views: View[],
    private readonly de: Deadeye,
    private readonly lab: Lab | Error,
  ) {
    this.tabs = views.map((view) => new Tab(view));
    this.present = this.tabs[0];
    const names = views.map(({ name }) => name);
    fillButtons(byId('views'), names, (name) => this.choose(this.tabs[names.indexOf(name)]));
    byId('controls').addEventListener('submit', (event) => event.preventDefault());
    byId('dismiss').addEventListener('click', () => notify(''));
    byId('fold').addEventListener('click', toggleSettings);
    acceptDrops(() => this.present.fileOpener);
    addEventListener('popstate', () => this.followLink());
    document.body.classList.remove('loading');
    this.followLink();
  }

  /** Shows the view that the URL names. One that has been shown already keeps its settings. */
  private followLink(): void {
    const query = new URLSearchParams(location.search);
    const slug = query.get('view');
    const named = this.tabs.find(({ view }) => slugOf(view) === slug?.toLowerCase());
    const tab = named ?? this.tabs[0];
    const { values, complaints } = fromQuery(tab.view.schema, query);
    const hasSettings = Object.keys(values).some((key) => query.has(key));
    if (slug !== null && !named) {
      notify(`The link names a view, ${quote(slug)}, that the playground does not have.`);
    } else if (!tab.hasStarted && (named || hasSettings)) {
      Object.assign(tab.values, values);
      notify(complaints.join('\n'));
    } else {
      notify('');
    }
    this.show(tab);
  }

  private choose(tab: Tab): void {
    if (tab === this.present) return;
    this.saveLink();
    history.pushState(null, '', `?${toQuery(tab.view, tab.values)}`);
    notify('');
    this.show(tab);
  }

  private show(tab: Tab): void {
    const { view, values } = tab;
    const changed = () => this.apply(tab);
    this.present = tab;
    document.title = `${view.name} · Deadeye playground`;
    markButtons(byId('views'), (name) => name === view.name);
    byId('hint').textContent = view.hint;
    byId('stage').replaceWith(tab.stage);
    byId('settings').scrollTop = 0;
    this.refreshControls = buildControls(byId('controls'), view.schema, values, changed);
    fillButtons(byId('presets'), Object.keys(view.presets), (name) => {
      Object.assign(values, tab.presetValues(name));
      changed();
    });
    tab.start({ de: this.de, lab: this.lab, changed, redraw: () => this.clock.redraw() });
    this.refresh();
  }

  /** A file may finish loading after its view has been left, so the tab need not be the present one. */
  private apply(tab: Tab): void {
    tab.apply();
    if (tab === this.present) this.refresh();
  }

  private refresh(): void {
    this.refreshControls();
    this.refreshCode();
    markButtons(byId('presets'), (name) => this.present.isAtPreset(name));
    this.clock.refresh();
    clearTimeout(this.linkTimer);
    this.linkTimer = setTimeout(() => this.saveLink(), linkDelay);
  }

  private saveLink(): void {
    history.replaceState(null, '', `?${toQuery(this.present.view, this.present.values)}`);
  }
}
