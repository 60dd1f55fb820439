import { element } from './view';

/** Wraps a canvas in a frame, so that captions and buttons can lie over it. Gives the frame. */
export function overlay(canvas: HTMLCanvasElement, ...parts: HTMLElement[]): HTMLElement {
  const frame = element('div', { className: 'overlaid' });
  canvas.replaceWith(frame);
  frame.append(canvas, ...parts);
  return frame;
}
