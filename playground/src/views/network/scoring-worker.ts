// Plays a whole recording off the page's thread, since a long one takes many seconds. Its news is the percentage played.
import { serveErrand } from '../../errand';
import { Lab, type MatchOptions, type RecordingFile, type Scores } from '../../lab';

export interface Job {
  file: RecordingFile;
  options: MatchOptions;
}

serveErrand<Job, Scores, number>(async ({ file, options }, tell) => {
  const lab = await Lab.load();
  await lab.read(file);
  lab.startWhole(options);
  let told = 0;
  while (lab.progress() < 1) {
    lab.playTick();
    const percent = Math.floor(100 * lab.progress());
    if (percent > told) tell(percent);
    told = percent;
  }
  return lab.scores();
});
