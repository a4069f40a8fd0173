import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';

// The commands that a repo's files suggest. They are only ever offered, or tried by `bloom doctor`.

/** The first whose file is there. */
const INSTALLERS: [file: string, command: string][] = [
  ['pnpm-lock.yaml', 'pnpm install --frozen-lockfile'],
  ['.yarnrc.yml', 'yarn install --immutable'],
  ['yarn.lock', 'yarn install --frozen-lockfile'],
  ['bun.lock', 'bun install --frozen-lockfile'],
  ['bun.lockb', 'bun install --frozen-lockfile'],
  ['package-lock.json', 'npm ci'],
  ['package.json', 'npm install --no-package-lock'],
  ['uv.lock', 'uv sync --frozen'],
  ['poetry.lock', 'POETRY_VIRTUALENVS_IN_PROJECT=true poetry install'],
  ['Gemfile', 'bundle config set path vendor/bundle && bundle install'],
  ['composer.json', 'composer install'],
];

const TESTERS: [file: string, command: string][] = [
  ['pnpm-lock.yaml', 'pnpm test'],
  ['yarn.lock', 'yarn test'],
  ['package.json', 'npm test'],
  ['Cargo.toml', 'cargo test'],
  ['go.mod', 'go test ./...'],
  ['uv.lock', 'uv run pytest'],
  ['poetry.lock', 'poetry run pytest'],
  ['pyproject.toml', 'python3 -m pytest'],
  ['setup.py', 'python3 -m pytest'],
  ['pom.xml', 'mvn --batch-mode verify'],
  ['gradlew', './gradlew check'],
  ['Rakefile', 'bundle exec rake'],
  ['Makefile', 'make test'],
];

/** A repo that has their lockfile installs with pip too, so they are offered only where the machine has them. */
const OPTIONAL_TOOL = /\b(uv|poetry) /;

function firstOf(table: [string, string][], folder: string): string | undefined {
  return table.find(([file, command]) => {
    const tool = OPTIONAL_TOOL.exec(command)?.[1];
    return existsSync(join(folder, file)) && (!tool || which.sync(tool, { nothrow: true }));
  })?.[1];
}

/** The name of the Python environment at the top of the owner's checkout, if there is one. */
export const venvIn = (checkout: string) =>
  readdirSync(checkout).find(
    (name) => /^[\w.-]+$/.test(name) && existsSync(join(checkout, name, 'pyvenv.cfg')),
  );

export const isPythonPackage = (folder: string) =>
  ['pyproject.toml', 'setup.py'].some((file) => existsSync(join(folder, file)));

/** Makes the same environment as the owner's, from the files in `folder`. */
function venvSetup(folder: string, checkout: string, venv: string): string {
  const config = readFileSync(join(checkout, venv, 'pyvenv.cfg'), 'utf8');
  const sharesSystem = /^include-system-site-packages\s*=\s*true/im.test(config);
  const files = readdirSync(folder).sort();
  const wanted = [
    ...files
      .filter((name) => /^([\w-]*-)?requirements[\w.-]*\.txt$/.test(name))
      .map((name) => `-r ${name}`),
    ...(isPythonPackage(folder) ? ['-e .'] : []),
  ];
  const make = `python3 -m venv ${sharesSystem ? '--system-site-packages ' : ''}${venv}`;
  return wanted.length > 0 ? `${make} && ${venv}/bin/pip install ${wanted.join(' ')}` : make;
}

/** `checkout` is the owner's, where it may be looked at: a venv is never committed. */
export function usualSetup(folder: string, checkout: string | undefined): string | undefined {
  const installer = firstOf(INSTALLERS, folder);
  const venv = checkout === undefined ? undefined : venvIn(checkout);
  if (checkout === undefined || !venv || OPTIONAL_TOOL.test(installer ?? '')) return installer;
  return [installer, venvSetup(folder, checkout, venv)].filter(Boolean).join(' && ');
}

export const usualVerify = (folder: string) => firstOf(TESTERS, folder);

/** The command as it must be written to use a venv that is not on PATH. */
export const inVenv = (venv: string, command: string) => `. ${venv}/bin/activate && ${command}`;
