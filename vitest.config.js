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
  blender: 'tests/blender/**/*.test.ts',
  kubernetes: 'tests/kubernetes/**/*.test.ts',
  openclaw: 'tests/openclaw/**/*.test.ts',
};

export default defineConfig(({ mode }) => ({
  resolve: {
    alias: Object.entries(paths).map(([name, [path]]) => ({ find: name, replacement: here(path) })),
  },
  test: {
    include: [apart[mode] ?? '{libs,services,tests}/**/*.test.ts'],
    exclude: ['**/assets/**', '**/node_modules/**', ...(apart[mode] ? [] : Object.values(apart))],
    globalSetup: 'libs/testing/src/global-setup.ts',
    reporters: ['default', new LeftOutReporter(apart[mode] ? {} : apart)],
    maxWorkers: 2,
    // Deadlines for a hung test, not measures of speed.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 120_000, interval: 25 } },
  },
}));
