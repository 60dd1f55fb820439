// Reads a recording, and sends the page the memory of the lab that holds it.
import { serveErrand } from '../../errand';
import { Lab, type MemoryPiece, type Recording, type RecordingFile } from '../../lab';

serveErrand<RecordingFile, Recording, MemoryPiece>(async (file, tell) => {
  const lab = await Lab.load();
  const recording = await lab.read(file);
  for (const piece of lab.copyMemory()) tell(piece, [piece.bytes]);
  return recording;
});
