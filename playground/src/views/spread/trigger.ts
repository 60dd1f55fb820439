import { element } from '../../view';

/** Milliseconds for which a finger must rest on the button before it counts as held. A swipe has left by then. */
const touchDelay = 200;
const keys = [' ', 'Enter'];

/**
 * Makes the button that fires while it is held, by a pointer or a key. A mouse can also be held on the board.
 * A finger may be about to scroll the page, so it fires only when it taps, or rests on the button.
 */
export function makeTrigger(board: HTMLElement, changed: (isHeld: boolean) => void): HTMLElement {
  const button = element('button', { id: 'trigger', ariaPressed: 'false' }, 'Hold to fire');
  let isHeld = false;
  let restTimer = 0;

  function setHeld(held: boolean): void {
    clearTimeout(restTimer);
    if (held === isHeld) return;
    isHeld = held;
    button.ariaPressed = String(held);
    changed(held);
  }

  for (const surface of [button, board]) {
    surface.addEventListener('pointerdown', (event) => {
      if (event.button !== 0) return;
      surface.setPointerCapture(event.pointerId);
      if (event.pointerType === 'mouse') setHeld(true);
      else if (surface === button) restTimer = setTimeout(() => setHeld(true), touchDelay);
    });
    // A finger that scrolls is cancelled, so one that comes up has tapped.
    surface.addEventListener('pointerup', (event) => {
      if (event.pointerType !== 'mouse') setHeld(true);
    });
    surface.addEventListener('lostpointercapture', () => setHeld(false));
    surface.addEventListener('pointercancel', () => setHeld(false));
  }
  // If the view is left while it is held, the event goes to the document and not to the surface.
  document.addEventListener('lostpointercapture', ({ target }) => {
    if (target === document) setHeld(false);
  });
  button.addEventListener('keydown', ({ key }) => {
    if (keys.includes(key)) setHeld(true);
  });
  button.addEventListener('keyup', ({ key }) => {
    if (keys.includes(key)) setHeld(false);
  });
  button.addEventListener('blur', () => setHeld(false));
  // A long touch would open a menu.
  button.addEventListener('contextmenu', (event) => event.preventDefault());
  return button;
}
