import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { describe, it } from 'vitest';
import which from 'which';

const POSTGRES = '/usr/lib/postgresql';

/** Finds a program on PATH, or where systems keep their servers. Null if it is not there. */
export function findProgram(name) {
  const versions = existsSync(POSTGRES) ? readdirSync(POSTGRES).sort((a, b) => +b - +a) : [];
  const folders = [process.env.PATH, '/usr/sbin', ...versions.map((v) => `${POSTGRES}/${v}/bin`)];
  return which.sync(name, { path: folders.join(delimiter), nothrow: true });
}

/** On macOS, the one that Playwright installs and starts by default. */
function headlessBrowser() {
  if (process.platform !== 'darwin') return findProgram('chromium');
  const cache = join(homedir(), 'Library/Caches/ms-playwright');
  const files = existsSync(cache) ? readdirSync(cache, { recursive: true, encoding: 'utf8' }) : [];
  const shell = files.find((file) => /\/(chrome-headless-shell|headless_shell)$/.test(file));
  return shell ? join(cache, shell) : null;
}

/** What suites may need. `only` is the one platform that has it. */
const programs = {
  PostgreSQL: { find: () => findProgram('initdb') },
  bwrap: { find: () => findProgram('bwrap'), only: 'linux' },
  sandbox: { find: () => findProgram(process.platform === 'darwin' ? 'sandbox-exec' : 'bwrap') },
  chromium: { find: () => findProgram('chromium'), only: 'linux' },
  'a headless browser': { find: headlessBrowser },
  'git-lfs': { find: () => findProgram('git-lfs') },
  'apt-get': { find: () => findProgram('apt-get'), only: 'linux' },
  'kube-apiserver': { find: () => findProgram('kube-apiserver'), only: 'linux' },
  tmux: { find: () => findProgram('tmux') },
  'the newest nats-server': { find: () => process.env.BLOOM_TEST_NEWEST_NATS || null },
};

/**
 * A suite that needs a program: a key of `programs`, or any program's name. `suite` is given its
 * path. Without the program, the suite is left out and named at the end of the run; with `CI=true`
 * it fails instead, unless the platform cannot have the program at all.
 */
export function describeWith(program, title, suite) {
  const { find = () => findProgram(program), only = process.platform } = programs[program] ?? {};
  const possible = only === process.platform;
  const path = possible ? find() : null;
  if (path) return describe(title, () => suite(path));

  it(title, ({ skip }) => {
    if (possible && process.env.CI === 'true') {
      throw new Error(`This suite needs ${program}, and CI leaves nothing out. See .ci/install.`);
    }
    skip(possible ? `needs ${program}` : `needs ${program}, which only ${only} has`);
  });
}
