import { Prd } from './planning.ts';

/** The idea for which the fake model has a whole program scripted. `bloom demo` starts with it. */
export const DEMO_IDEA = 'A command that draws tonight’s moon in the terminal';

/** The `verify` of that program's plan. */
export const DEMO_VERIFY = 'node --test';

/** The line of that program that the demo traces with `bloom why`. */
export const DEMO_LINE = { path: 'src/phase.js', line: 2 };

/** The fake model writes it, with its label, and the simulator has a check for each requirement. */
export const DEMO_PRD: Prd = {
  title: 'Moon',
  summary: '[fake model] A command that shows what the moon looks like tonight, or on any night.',
  goals: ['See the moon without going outside.', 'Run with Node alone.'],
  nonGoals: ['Times of moonrise and moonset.', 'Accuracy to better than a day.'],
  assumptions: ['The moon is drawn as it is seen from the northern hemisphere.'],
  requirements: [
    {
      id: 'R1',
      text: 'It names the phase, how much is lit and the days until the full moon.',
      observe: '`node moon.js 2025-03-06` says first quarter, about half lit, and full in a week.',
    },
    {
      id: 'R2',
      text: 'It draws the moon, lit from the right when waxing and the left when waning.',
      observe: '`node moon.js 2025-03-06` lights the right half, and `2025-03-22` the left.',
    },
    {
      id: 'R3',
      text: 'It takes a day such as 1969-07-20, and refuses one that does not exist.',
      observe: '`node moon.js 1969-07-20` shows that night. `2025-02-30` gets an error.',
    },
    {
      id: 'R4',
      text: '`npm start` runs it and `npm test` tests it, with nothing to install.',
      observe: 'Both commands succeed in a fresh clone.',
    },
    {
      id: 'R5',
      text: 'A README says how to use it.',
      observe: 'README.md shows a command, and that command works.',
    },
  ],
};

const wordsOf = (prd: Prd) => JSON.stringify(Prd.parse(prd));

/** Word for word. The demo's scripted fault, checks and fix suit no other PRD. */
export const isDemoPrd = (prd: Prd) => wordsOf(prd) === wordsOf(DEMO_PRD);
