// Plays a whole recording off the page's thread, since a long one takes many seconds.
import { Lab, type MatchOptions, type RecordingFile, type Scores } from '../../lab';

export interface Job {
  file: RecordingFile;
  options: MatchOptions;
}
export type News = { percent: number } | { scores: Scores } | { error: string };

async function play({ file, options }: Job, tell: (news: News) => void): Promise<void> {
  const lab = await Lab.load();
  await lab.read(file);
  lab.startWhole(options);
  let told = 0;
  while (lab.progress() < 1) {
    lab.playTick();
    const percent = Math.floor(100 * lab.progress());
    if (percent > told) tell({ percent });
    told = percent;
  }
  tell({ scores: lab.scores() });
}

addEventListener('message', ({ data }: MessageEvent<Job>) => {
  const tell = (news: News) => postMessage(news);
  play(data, tell).catch((error: Error) => tell({ error: error.message }));
});
