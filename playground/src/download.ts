import { element } from './view';

/** Long enough for any browser to have started the download. */
const keptMilliseconds = 10_000;

export function download(fileName: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text]));
  element('a', { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), keptMilliseconds);
}
