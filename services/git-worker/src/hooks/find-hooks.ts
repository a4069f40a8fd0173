import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { COPIED_HOOKS, HookName } from '@bloom/contracts';
import { isWithin } from '@bloom/sandbox';
import { z } from 'zod';
import { followLinks } from '../disk.ts';
import { ownersCheckout } from '../repository/checkouts.ts';
import { GUEST, isTrue } from '../repository/config.ts';
import type { Repository } from '../repository/repository.ts';
import type { Files } from '../restoring/files.ts';

export const LEFTHOOK_FILE = /^(\.config\/|\.)?lefthook(-local)?\.(ya?ml|toml|jsonc?)$/;
const PRE_COMMIT_FILE = '.pre-commit-config.yaml';

const WITH_PACKAGES = 'PATH=$PWD/node_modules/.bin:$PATH';

export interface Hook {
  /** From the top of a checkout. `commit-msg` gets the message's file as a further argument. */
  argv: string[];
  /** The file by which the owner knows it. */
  source: string;
  /** Its script, which may name other files of the repo. */
  text: string;
  /** Its own file, where the repo tracks that. */
  file?: string;
  /** The folder on this machine to copy to `COPIED_HOOKS`, where the repo does not. */
  copy?: string;
}

const shell = (text: string, source: string): Hook => ({
  argv: ['/bin/sh', '-c', text, 'hook'],
  source,
  text,
});

/**
 * The hooks that the owner's git would run, in the version that `target` has wherever it tracks
 * them. A hook that is not installed, as in a fresh clone, is taken from its manager's files.
 */
export async function findHooks(repository: Repository, target: Files, defaultBranch: string) {
  const hooks = new Map<HookName, Hook & { isInstalled: boolean }>();
  if (!isTrue(repository.config.get('bloom.hooks') ?? 'true')) return hooks;
  const top = (await ownersCheckout(repository, defaultBranch)) ?? repository.path;
  const folder = hooksFolder(repository, top);
  if (folder === '/dev/null') return hooks;

  for (const name of HookName.options) {
    const own = await installed(name, { top, folder }, target);
    const hook = own ?? (await declared(name, target));
    if (hook) hooks.set(name, { ...hook, isInstalled: own !== undefined });
  }
  return hooks;
}

function hooksFolder({ settings, commonDir, config }: Repository, top: string) {
  // Bloom's own runs of git set this key, and the operator's global hooks are not a guest's.
  const scopes = config.has(GUEST) ? [] : ['system', 'global', 'local', 'worktree'];
  const setting = settings.findLast(
    ({ key, scope }) => key === 'core.hookspath' && scopes.includes(scope),
  );
  if (!setting?.value) return join(commonDir, 'hooks');
  return resolve(top, setting.value.replace(/^~(?=\/|$)/, homedir()));
}

async function installed(
  name: HookName,
  { top, folder }: { top: string; folder: string },
  target: Files,
): Promise<Hook | undefined> {
  // husky generates an ignored folder `_`, whose files only call those beside it.
  if (basename(folder) === '_') return husky(name, relative(top, dirname(folder)), target);

  const path = join(folder, name);
  // A hook is often a link to a script of the repo.
  const tracked = [followLinks(path), path]
    .map((file) => (isWithin(file, top) ? relative(top, file) : ''))
    .find(target.has);
  if (tracked !== undefined) {
    if (target.entries.get(tracked)?.mode === '100644') return;
    // Through a shell, which also runs a script that has no `#!` line, as git does.
    const argv = ['/bin/sh', '-c', '"$0" "$@"', `./${tracked}`];
    return { argv, source: tracked, text: await target.text(tracked), file: tracked };
  }

  const entry = statSync(path, { throwIfNoEntry: false });
  if (!entry?.isFile() || (entry.mode & 0o111) === 0) return;
  const text = readFileSync(path, 'utf8');
  // What lefthook installs passes every commit when it cannot find its program.
  if (text.includes('call_lefthook run')) return lefthook(name, path);
  return {
    argv: ['/bin/sh', '-c', '"$0" "$@"', `${COPIED_HOOKS}/${name}`],
    source: path,
    text,
    copy: folder,
  };
}

async function husky(name: HookName, folder: string, target: Files): Promise<Hook | undefined> {
  const file = join(folder, name);
  if (!target.has(file)) return;
  const argv = ['/bin/sh', '-c', `${WITH_PACKAGES} sh -e "$0" "$@"`, `./${file}`];
  return { argv, source: file, text: await target.text(file), file };
}

const lefthook = (name: HookName, source: string) =>
  shell(`${WITH_PACKAGES} lefthook run ${name} "$@"`, source);

async function declared(name: HookName, target: Files): Promise<Hook | undefined> {
  const fromHusky = await husky(name, '.husky', target);
  if (fromHusky) return fromHusky;

  for (const path of target.entries.keys()) {
    if (!LEFTHOOK_FILE.test(path)) continue;
    // lefthook's first file is all comments, and `extends` or `remotes` may bring any hook.
    const key = new RegExp(`^[^#\\n]*(${name}|extends|remotes)`, 'm');
    if (key.test(await target.text(path))) return lefthook(name, path);
  }

  if (target.has(PRE_COMMIT_FILE)) {
    if (name === 'pre-commit') return shell('pre-commit run', PRE_COMMIT_FILE);
    if (/^[^#\n]*commit-msg/m.test(await target.text(PRE_COMMIT_FILE))) {
      return shell(
        'pre-commit run --hook-stage commit-msg --commit-msg-filename "$1"',
        PRE_COMMIT_FILE,
      );
    }
  }

  const simple = (await target.manifest('package.json'))?.['simple-git-hooks'];
  const command = z.object({ [name]: z.string() }).safeParse(simple).data?.[name];
  return command === undefined ? undefined : shell(command, 'package.json');
}
