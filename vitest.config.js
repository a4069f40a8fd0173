import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { LeftOutReporter } from './libs/testing/src/left-out-reporter.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const { paths } = JSON.parse(readFileSync(here('tsconfig.base.json'), 'utf8')).compilerOptions;

export default defineConfig({
  resolve: {
    alias: Object.entries(paths).map(([name, [path]]) => ({ find: name, replacement: here(path) })),
  },
  test: {
    include: ['{libs,services,tests}/**/*.test.ts'],
    exclude: ['**/assets/**', '**/node_modules/**'],
    globalSetup: 'libs/testing/src/global-setup.js',
    reporters: ['default', new LeftOutReporter()],
    maxWorkers: 2,
    // Deadlines for a hung test, not measures of speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 25 } },
  },
});
