import { fillButtons, markButtons } from './buttons';
import { languages, type Code, type Language } from './code';
import { notify } from './notice';
import { byId } from './view';

async function copyCode(): Promise<void> {
  getSelection()?.selectAllChildren(byId('code'));
  try {
    await navigator.clipboard.writeText(byId('code').textContent ?? '');
  } catch {
    // A page that is served without HTTPS from another machine has no clipboard.
    notify('The browser would not copy, but the code is selected.');
  }
}

/** Works the code panel's buttons. Gives a function that shows the present code again. */
export function buildCodePanel(presentCode: () => Code): () => void {
  let language: Language = languages[0];
  function refresh(): void {
    byId('code').textContent = presentCode()[language];
    markButtons(byId('languages'), (name) => name === language);
  }
  fillButtons(byId('languages'), languages, (name) => {
    language = name;
    refresh();
  });
  byId('copy').addEventListener('click', copyCode);
  return refresh;
}
