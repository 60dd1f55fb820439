/** Pixels that a finger must move sideways to show that it is not scrolling. */
const slop = 8;

/**
 * Reports a slider's value as it moves. A browser moves the thumb as soon as a finger lands, even one that goes on to
 * scroll. So a finger's change is held back until it moves sideways or lifts, and is undone if it scrolls.
 */
export function onSlide(slider: HTMLInputElement, slid: (value: number) => void): void {
  let undecided: { x: number; y: number; value: string } | undefined;

  function accept(): void {
    undecided = undefined;
    slid(slider.valueAsNumber);
  }

  function undo(): void {
    if (undecided) slider.value = undecided.value;
    undecided = undefined;
  }

  slider.addEventListener('input', () => {
    if (!undecided) accept();
  });
  slider.addEventListener('pointerdown', ({ pointerType, clientX, clientY }) => {
    undecided = pointerType === 'touch' ? { x: clientX, y: clientY, value: slider.value } : undefined;
  });
  slider.addEventListener('pointermove', ({ clientX, clientY }) => {
    if (!undecided) return;
    const sideways = Math.abs(clientX - undecided.x);
    if (sideways > Math.max(slop, Math.abs(clientY - undecided.y))) accept();
  });
  // A finger that scrolls gets no pointerup, but its touch still ends.
  slider.addEventListener('pointerup', () => {
    if (undecided) accept();
  });
  slider.addEventListener('touchend', undo);
  slider.addEventListener('touchcancel', undo);
}
