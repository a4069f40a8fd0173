// Names all that a result of `setup` depends on, so that one is reused only where it would come out the same.
import { statSync } from 'node:fs';
import { release } from 'node:os';
import { delimiter, join, relative } from 'node:path';
import { token } from '@bloom/contracts';
import { isWithin, pathsIn } from '@bloom/sandbox';
import which from 'which';
import type { CommandOptions } from '../checks/command.ts';
import { filesMatching, fingerprint, literally } from './files.ts';
import type { Recipe } from './recipe.ts';
import { namesOf, renamer } from './relocation.ts';

/** Raise it when what is kept changes its form or its meaning. */
const FORMAT = 1;

/** Bloom sets these anew for each place, or for a check's browser. */
const OWN_VARIABLES = /^(PORT|BLOOM_(PORT_\w+|EVIDENCE|BROWSER|CHROMIUM))$/;

/** Behind a version manager's shims, these change as a version is installed or chosen. */
const MANAGER_HOME = /^(RUSTUP_HOME|VOLTA_HOME|NVM_DIR|(PYENV|RBENV)_ROOT|(ASDF|MISE)_DATA_DIR)$/;
const MANAGER_FILES = [
  'version',
  'versions',
  'versions/node',
  'settings.toml',
  'update-hashes',
  'tools/user/platform.json',
];

export type Site = Pick<CommandOptions, 'runner' | 'repo' | 'sandbox' | 'cwd' | 'home' | 'copied'>;

export async function keyOf(recipe: Recipe, target: string, site: Site): Promise<string> {
  const { runner, repo, sandbox, cwd, home, copied } = site;
  const { variables, files, searchPath, read } = sandbox.surroundingsOfSetup();
  const ownPrograms = searchPath.filter((it) => isWithin(it, cwd)).map((it) => relative(cwd, it));
  const inputs = [];
  for (const path of await filesMatching(cwd, [
    ...recipe.inputs,
    ...[...copied, ...ownPrograms].map(literally),
  ]))
    inputs.push([path, await fingerprint(join(cwd, path))]);

  const own = [cwd, join(home, '..')];
  const isMachines = (path: string) => !own.some((folder) => isWithin(path, folder));
  const path = searchPath.filter(isMachines).join(delimiter);
  const named = [...new Set(['node', 'python3', ...(recipe.make.match(/[\w./+-]+/g) ?? [])])]
    .filter((word) => word.startsWith('/') || !word.includes('/'))
    .flatMap((word) => which.sync(word, { path, nothrow: true }) ?? []);
  const managed = Object.entries(variables)
    .filter(([name]) => MANAGER_HOME.test(name))
    .flatMap(([, at]) => [
      ...MANAGER_FILES.map((it) => join(at, it)),
      ...pathsIn(join(at, 'installs')),
    ]);
  const tools = [...searchPath, ...read, ...named, ...managed].filter(isMachines).map(stampOf);

  const environment = Object.entries(variables).filter(([name]) => !OWN_VARIABLES.test(name));
  const withoutPlace = renamer(namesOf(site), ['<top>', '<top>', '<place>', '<name>']);
  const surroundings = withoutPlace(JSON.stringify([environment.sort(), files]));
  const whose = runner.isOperators ? null : runner.project;
  const machine = [process.platform, process.arch, release(), sandbox.confined, tools];
  const allowed = [repo.grants, sandbox.grantedHosts];
  const commands = [recipe.make, recipe.scripted, recipe.buildsProject, repo.setupInputs];
  return token(
    JSON.stringify([FORMAT, commands, target, inputs, whose, allowed, surroundings, machine]),
    40,
  );
}

/** A folder's stamp changes as programs are added to it or replaced. */
function stampOf(path: string) {
  try {
    const { ino, size, mtimeMs } = statSync(path);
    return [path, ino, size, mtimeMs];
  } catch {
    return [path];
  }
}
