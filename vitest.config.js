import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { LeftOutReporter } from './libs/testing/src/left-out-reporter.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const { paths } = JSON.parse(readFileSync(here('tsconfig.base.json'), 'utf8')).compilerOptions;

// These need the registry or a large program, and take minutes, so each runs apart, as `npm run test:<mode>`.
const apart = {
  install: 'tests/install.test.ts',
  acp: 'tests/acp/**/*.test.ts',
  cluster: 'tests/cluster/**/*.test.ts',
  blender: 'tests/blender/**/*.test.ts',
  kubernetes: 'tests/kubernetes/**/*.test.ts',
  openclaw: 'tests/openclaw/**/*.test.ts',
};

// These take minutes too, and run the same way. `npm test`, the mode `quick`, has all the rest.
const slow = {
  simulation: ['libs/domain/src/simulation.test.ts'],
  programs: [
    'libs/{agents,llm}/src/claude-code/**/*.test.ts',
    'libs/{nats-server,sandbox}/**/*.test.ts',
    'libs/product-owner/src/llama.test.ts',
    'services/agent-runner/**/*.test.ts',
  ],
  e2e: [
    'tests/!(reference)/**/*.test.ts',
    'services/cli/src/**/{new,projects,questions,tasks,up,why,workspaces}.test.ts',
  ],
};

// Loading would take longer than these tests do, so a worker keeps its modules from one file to the
// next. They must mock no module, and leave no state in one.
const sharing = [
  'libs/{access,agents,chat,decisions,domain,git,github,llm}/**/*.test.ts',
  'libs/{plan-file,product-owner,settings,skills,workflow}/**/*.test.ts',
  'services/{dashboard,git-worker}/**/*.test.ts',
];

const project = (name, include, exclude) => ({
  resolve: {
    alias: Object.entries(paths).map(([find, [path]]) => ({ find, replacement: here(path) })),
  },
  test: {
    name,
    include: [include].flat(),
    exclude: ['**/assets/**', '**/node_modules/**', ...exclude.flat()],
    // Deadlines for a hung test, not measures of speed.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 120_000, interval: 25 } },
    ...(name === 'sharing' && { isolate: false, setupFiles: 'libs/testing/src/between-files.ts' }),
  },
});

/** With no mode, any file that is not `apart` can be named on the command line. */
function planFor(mode) {
  if (apart[mode]) return { projects: [project(mode, apart[mode], [])], leftOut: {} };
  if (slow[mode])
    return { projects: [project(mode, slow[mode], Object.values(apart))], leftOut: {} };
  const leftOut = mode === 'quick' ? { ...slow, ...apart } : apart;
  const others = Object.values(leftOut);
  const projects = [
    project('alone', '{libs,services,tests}/**/*.test.ts', [...others, sharing]),
    project('sharing', sharing, others),
  ];
  return { projects, leftOut };
}

export default defineConfig(({ mode }) => {
  const { projects, leftOut } = planFor(mode);
  return {
    resolve: projects[0].resolve,
    test: {
      projects,
      globalSetup: 'libs/testing/src/global-setup.ts',
      reporters: ['default', new LeftOutReporter(Object.keys(leftOut))],
      // End-to-end tests often wait on other programs, so it takes a third worker to keep two cores busy.
      maxWorkers: mode === 'e2e' ? 3 : 2,
    },
  };
});
