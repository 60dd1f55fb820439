import { byId } from './view';

/** Shows a message over the page, wherever that is scrolled to. An empty one clears it. */
export function notify(text: string): void {
  byId('notice').textContent = text.trim();
  byId('notice-box').hidden = !text;
}
