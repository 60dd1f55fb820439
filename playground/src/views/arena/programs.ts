// The last shot, as a program in each language.
import type { Code } from '../../code';
import { croppedSetup } from './crop';
import { inComment, type Listing } from './listing';
import { cppProgram } from './listing-cpp';
import { csharpProgram } from './listing-csharp';
import { javascriptProgram } from './listing-javascript';
import type { Outcome } from './play';
import type { Setup } from './setup';
import { straightLaunch, type Shot } from './weapons';

/** The most faces of a level that is written out whole. They take about sixty lines. */
const mostWholeFaces = 400;

function listingOf(setup: Setup, shot: Shot, outcome?: Outcome): Listing {
  const name = inComment(setup.level.fileName);
  if (outcome && setup.level.materials.length > mostWholeFaces) {
    // A search among fewer walls could find another throw, so this program is given the page's.
    const levelNote = `Only the faces of ${name} that this shot comes near, in metres. A game passes them all.`;
    return { setup: croppedSetup(setup, shot, outcome), shot, launch: outcome.launch, levelNote };
  }
  const findsBank = outcome ? outcome.isBanked : shot.weapon === 'grenade';
  return {
    setup,
    shot,
    launch: findsBank ? undefined : (outcome?.launch ?? straightLaunch(shot)),
    levelNote: `The level ${name}, in metres.`,
  };
}

/** There is no outcome if the view could not start. */
export function programsFor(setup: Setup, shot: Shot, outcome?: Outcome): Code {
  const listing = listingOf(setup, shot, outcome);
  // A dense level makes a long program, so only the one that is asked for is written.
  return {
    get 'C++'() {
      return cppProgram(listing);
    },
    get 'C#'() {
      return csharpProgram(listing);
    },
    get JavaScript() {
      return javascriptProgram(listing);
    },
  };
}
