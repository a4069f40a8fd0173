/** From the bottom up. A subject imports only the layers below its own, and the subjects before it. */
const LAYERS = {
  kernel: [],
  records: ['project', 'questions', 'conversation', 'plan', 'memory', 'budget'],
  work: ['delivery', 'tasks', 'settings', 'bases', 'workspaces', 'history', 'stages'],
  // A process that is not listed may import all of these, and none of them may import it.
  processes: [
    'runs',
    'design',
    'decisions',
    'specialists',
    'github',
    'acceptance',
    'lifecycle',
    'change-requests',
    'drafts',
    'closing',
  ],
};
/** Aggregates beside the project, which need the kernel alone. */
const OTHERS = ['account', 'binding', 'chat', 'memory', 'merge-queue'];

const message =
  'A subject imports only from below it. Have it passed in: see docs/architecture.md.';

/** Of the paths that leave the folder, only those that begin as one of `allowed` does. */
const only = (folder, allowed) => ({
  files: [`libs/domain/src/${folder}/**/*.ts`],
  rules: {
    '@typescript-eslint/no-restricted-imports': [
      'error',
      { patterns: [{ regex: `^\\.\\./(?!(${allowed.join('|')})/)`, message }] },
    ],
  },
});

export const layerRules = [
  ...OTHERS.map((name) => only(name, ['kernel'])),
  ...Object.entries(LAYERS).flatMap(([layer, subjects], height) => {
    const below = Object.keys(LAYERS)
      .slice(0, height)
      .map((name) => `\\.\\./${name}`);
    return [
      only(layer, [...below, ...subjects]),
      ...subjects.map((name, at) => only(`${layer}/${name}`, [...below, ...subjects.slice(0, at)])),
    ];
  }),
  {
    files: ['libs/domain/src/work/**/*.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: ':matches(Identifier[name=/github/i], Literal[value=/github/i])',
          message:
            "The work knows of issues and pull requests, but not whose. That is its process's.",
        },
      ],
    },
  },
];
