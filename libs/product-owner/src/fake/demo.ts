import { DEMO_IDEA, DEMO_VERIFY, isDemoPrd, type Prd, type Rationale } from '@bloom/contracts';
import { spellOut } from '../demo-files.ts';
import type { FindingsReply, PlanReply } from '../replies.ts';
import { labelled } from './label.ts';

/** The demo writes a README and a package.json, so it keeps out of a repo that has its own. */
export function isDemo({ idea, survey }: { idea: string; survey: string }): boolean {
  return idea === DEMO_IDEA && !/README\.md|package\.json|\.js\b/i.test(survey);
}

export const DEMO_DECISION: Rationale = {
  title: 'Count mean lunar months from a known new moon',
  context: labelled('The command must run with Node alone, and need only be right to the day.'),
  decision: 'The phase is the time since one known new moon, divided by the mean lunar month.',
  alternatives:
    'An astronomy package or a web service: exact, but one more thing to install or reach.',
  consequences:
    'It works offline, and may be out by some hours. It must never print a time of day.',
  affects: { requirements: ['R1'], paths: ['src/phase.js'] },
  supersedes: [],
};

type Task = Omit<PlanReply['tasks'][number], 'existing'>;

/** Each criterion ends with something that the fake review can look for in the diff. */
const TASKS: (Task & { drafted?: true; faulty?: string })[] = [
  {
    id: 'set-up',
    title: 'Set up the package',
    kind: 'chore',
    milestone: 'parts',
    instructions: 'Make a package with no dependencies.',
    acceptanceCriteria: ["It uses Node's test runner: `package.json` contains `node --test`."],
    requirements: ['R4'],
    dependsOn: [],
    paths: ['package.json'],
  },
  {
    id: 'phase',
    title: 'Work out the phase',
    kind: 'feature',
    milestone: 'parts',
    instructions: 'Count lunar months from a known new moon.',
    acceptanceCriteria: ['It is tested against the sky: `test/phase.test.js` contains `eclipse`.'],
    requirements: ['R1'],
    dependsOn: ['set-up'],
    paths: ['src/phase.js', 'test/phase.test.js'],
  },
  {
    id: 'picture',
    title: 'Draw the moon',
    kind: 'feature',
    milestone: 'parts',
    instructions: 'Draw a disc of block characters, with the shadow where the phase puts it.',
    acceptanceCriteria: ['Both sides are tested: `test/picture.test.js` contains `wanes`.'],
    requirements: ['R2'],
    dependsOn: ['set-up'],
    paths: ['src/picture.js', 'test/picture.test.js'],
  },
  {
    id: 'night',
    title: 'Read which night to show',
    kind: 'feature',
    milestone: 'parts',
    instructions: 'Take a day, or tonight. The simulator hands in the draft first, on purpose.',
    acceptanceCriteria: [
      'A given day is tested: `test/night.test.js` contains `1969-07-20`.',
      'A day such as 30 February is refused: `src/night.js` contains `is not a date`.',
    ],
    requirements: ['R3'],
    dependsOn: ['set-up'],
    paths: ['src/night.js', 'test/night.test.js'],
    drafted: true,
  },
  {
    id: 'command',
    title: 'Put the command together',
    kind: 'feature',
    milestone: 'command',
    instructions: 'Print the picture, then the phase in words.',
    acceptanceCriteria: ['The real command is tested: `test/moon.test.js` contains `moon.js`.'],
    requirements: ['R1', 'R2', 'R3', 'R4'],
    dependsOn: ['phase', 'picture', 'night'],
    paths: ['moon.js', 'test/moon.test.js'],
    faulty: 'moon.js',
  },
  {
    id: 'readme',
    title: 'Say how to use it',
    kind: 'docs',
    milestone: 'command',
    instructions: 'Show the commands, and say how accurate it is.',
    acceptanceCriteria: ['It shows the command: `README.md` contains `node moon.js`.'],
    requirements: ['R5'],
    dependsOn: ['command'],
    paths: ['README.md'],
  },
];

/** The fault is planted only where the simulator has the check that finds it. */
export async function demoPlan(prd: Prd): Promise<PlanReply> {
  const tasks = TASKS.map(async ({ drafted, faulty, ...task }) => {
    const files = [
      ...task.paths.map((path) =>
        spellOut(path, path === faulty && isDemoPrd(prd) ? 'faulty' : 'final'),
      ),
      ...(drafted ? task.paths.map((path) => spellOut(path, 'draft')) : []),
    ];
    const instructions = [task.instructions, ...(await Promise.all(files))].join('\n\n');
    return { ...task, instructions, existing: [] };
  });
  return {
    summary: labelled('Three small modules are built side by side, then joined in one command.'),
    milestones: [
      { id: 'parts', title: 'The parts', goal: 'The phase, the picture and the date all work.' },
      { id: 'command', title: 'The command', goal: '`npm start` draws tonight’s moon.' },
    ],
    tasks: await Promise.all(tasks),
    setup: null,
    verify: DEMO_VERIFY,
  };
}

/** The check that the planted fault fails. */
export const DEMO_FAULT = { requirement: 'R2', check: 'sides.sh' };

export async function demoFinding(): Promise<Omit<FindingsReply['findings'][number], 'checks'>> {
  const paths = ['moon.js', 'test/waning.test.js'];
  const files = await Promise.all(paths.map((path) => spellOut(path, 'final')));
  return {
    reason: labelled(
      'Each module is right, but the command draws from how much is lit, which is the same waxing and waning. Its own test tries only a full moon.',
    ),
    fault: 'product',
    fix: {
      title: 'Light a waning moon from the left',
      instructions: [labelled('Draw from the place in the cycle.'), ...files].join('\n\n'),
      existing: ['moon.js'],
      acceptanceCriteria: [
        'It draws from the cycle: `moon.js` contains `draw(cycle)`.',
        'A waning night is tested: `test/waning.test.js` contains `2025-03-22`.',
      ],
      paths,
    },
  };
}
