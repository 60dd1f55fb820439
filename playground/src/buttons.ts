import { element } from './view';

/** Fills a row with a button for each name. */
export function fillButtons<T extends string>(row: HTMLElement, names: readonly T[], choose: (name: T) => void): void {
  row.replaceChildren(...names.map((name) => element('button', { onclick: () => choose(name) }, name)));
}

export function markButtons(row: HTMLElement, isPressed: (name: string) => boolean): void {
  for (const button of row.children) button.ariaPressed = String(isPressed(button.textContent ?? ''));
}
