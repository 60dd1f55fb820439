import { element, messageOf } from './view';

/** Says, in the place of a picture, why it cannot be shown. */
export function showFailure(stage: HTMLElement, error: unknown): void {
  stage.replaceChildren(element('p', { className: 'failure', role: 'alert' }, messageOf(error)));
}

/** Makes something that fills the stage. If that throws, the stage says why, and the result is undefined. */
export function orShowFailure<T>(stage: HTMLElement, make: () => T): T | undefined {
  try {
    return make();
  } catch (error) {
    showFailure(stage, error);
    return undefined;
  }
}
