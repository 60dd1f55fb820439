// Takes files from a picker or a drop, and reports what became of them.
import { Cancelled } from './errand';
import { notify } from './notice';
import { element, messageOf } from './view';

/** How a view reads the user's files. */
export interface FileOpener {
  /** The id of the file input. */
  id: string;
  /** The text of the button. */
  label: string;
  /** Whether it takes several files at once, and so all those in a dropped folder. */
  multiple?: boolean;
  /**
   * Is given at least one file. It gives a message for the user, or throws an error that holds one.
   * It may be called again before it has finished, and must then cancel the earlier call.
   */
  open(files: File[]): Promise<string>;
}

/** Enough for a model and its textures, and few enough that a home folder dropped by mistake is refused at once. */
const mostEntries = 1000;

/** Bytes. Past this size the reading takes long enough to need a word. */
const slowFile = 5e6;

export function announceIfSlow(name: string, size: number): void {
  if (size > slowFile) notify(`Reading ${name}…`);
}

/** Shows the message that an opening gives or throws, unless it was cancelled. */
export async function report(opening: Promise<string>): Promise<void> {
  try {
    notify(await opening);
  } catch (error) {
    if (!(error instanceof Cancelled)) notify(messageOf(error));
  }
}

/** A folder takes time to list. The queue gives a view its files in the order in which the user gave them. */
let queue: Promise<unknown> = Promise.resolve();

function openInTurn(opener: FileOpener, gather: () => Promise<File[]>): void {
  const gathered = queue.then(gather);
  void report(gathered.then((files) => opener.open(files)));
  queue = Promise.allSettled([gathered]);
}

export function filePicker(opener: FileOpener): HTMLElement {
  const input = element('input', { type: 'file', id: opener.id, multiple: opener.multiple ?? false, hidden: true });
  input.addEventListener('change', () => {
    const files = [...(input.files ?? [])];
    // An input reports only a change of choice, so it must forget a file to be given it again.
    input.value = '';
    if (files.length > 0) openInTurn(opener, async () => files);
  });
  const button = element('button', { onclick: () => input.click() }, opener.label);
  return element('span', {}, button, input);
}

async function* entriesIn(folder: FileSystemDirectoryEntry): AsyncGenerator<FileSystemEntry> {
  const reader = folder.createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return;
    for (const entry of batch) {
      yield entry;
      if (entry.isDirectory) yield* entriesIn(entry as FileSystemDirectoryEntry);
    }
  }
}

async function filesIn(folder: FileSystemDirectoryEntry): Promise<File[]> {
  const files: File[] = [];
  let seen = 0;
  for await (const entry of entriesIn(folder)) {
    seen += 1;
    if (seen > mostEntries) throw new Error(`${folder.name} holds over ${mostEntries} files. Drop only those needed.`);
    if (!entry.isFile) continue;
    files.push(await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)));
  }
  if (files.length === 0) throw new Error(`The folder ${folder.name} holds no files.`);
  return files;
}

function openDropped(opener: FileOpener, transfer: DataTransfer): void {
  // A drop's items can be read only during its event.
  const items = [...transfer.items].filter(({ kind }) => kind === 'file');
  const dropped = items.map((item) => ({ file: item.getAsFile() as File, entry: item.webkitGetAsEntry() }));
  openInTurn(opener, async () => {
    if (dropped.length > 1 && !opener.multiple) throw new Error('This view opens one file at a time.');
    const files: File[] = [];
    for (const { file, entry } of dropped) {
      if (!entry?.isDirectory) files.push(file);
      else if (opener.multiple) files.push(...(await filesIn(entry as FileSystemDirectoryEntry)));
      else throw new Error(`${entry.name} is a folder. Drop one of the files in it.`);
    }
    return files;
  });
}

/** Makes the whole page a drop zone. Otherwise the browser would leave the page to show a dropped file. */
export function acceptDrops(presentOpener: () => FileOpener | undefined): void {
  const holdsFiles = (event: DragEvent) => event.dataTransfer?.types.includes('Files');
  addEventListener('dragover', (event) => {
    if (holdsFiles(event)) event.preventDefault();
  });
  addEventListener('drop', (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    const opener = presentOpener();
    if (opener) openDropped(opener, event.dataTransfer as DataTransfer);
    else notify('This view opens no files. Drop a recording on Network, or a level on Arena.');
  });
}
