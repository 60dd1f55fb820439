// Reads a recording without freezing the page. The pictures need a lab on the page's own thread, which they step and
// question at every tick. So a worker's lab does the reading, and its memory is then copied into a new one here.
import { runErrand } from '../../errand';
import { Lab, type MemoryPiece, type Recording, type RecordingFile } from '../../lab';

export interface OpenedRecording {
  file: RecordingFile;
  recording: Recording;
  /** It holds the recording. */
  lab: Lab;
}

/** A file can no longer be read once it has changed on the disk, and a copy can. A stream copies it bit by bit. */
export async function copyOf(file: File): Promise<Blob> {
  try {
    return await new Response(file.stream()).blob();
  } catch {
    throw new Error(`${file.name} could not be read. It may have been moved or changed.`);
  }
}

export async function readRecording(file: RecordingFile, signal: AbortSignal): Promise<OpenedRecording> {
  const lab = await Lab.load();
  const worker = new Worker(new URL('./reading-worker.ts', import.meta.url), { type: 'module' });
  const recording = await runErrand<Recording, MemoryPiece>(worker, file, signal, (piece) => lab.pasteMemory(piece));
  return { file, recording, lab };
}
