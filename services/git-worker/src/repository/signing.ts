import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, resolve } from 'node:path';
import { listWorktrees } from '@bloom/git';
import { isWithin } from '@bloom/sandbox';
import { followLinks } from '../disk.ts';
import { NO_TERMINAL, setupFailure } from '../failures.ts';
import { GUEST, isTrue, listSettings } from './config.ts';
import type { Repository } from './repository.ts';

/** Long enough to touch a security key. */
const SIGNING_SECONDS = 60;

const NAMES_A_PROGRAM = /^gpg\.(.+\.)?program$|^gpg\.ssh\.defaultkeycommand$/;
/** An included file could lie anywhere that an agent can write. */
const MAY_CHOOSE_ONE = /^(gpg\.format|user\.signingkey|include(if\..+)?\.path)$/;

/** The keys on this machine are the operator's, so another account's clone signs nothing. */
export const signsCommits = ({ config }: Pick<Repository, 'config'>) =>
  !config.has(GUEST) && isTrue(config.get('commit.gpgsign'));

/** Runs `git commit-tree` with these arguments, signing as the owner's own git does. */
export async function signCommit(
  repository: Repository,
  args: string[],
  { input, config }: { input: string; config: Record<string, string> },
): Promise<string> {
  const PATH = await requireOwnersProgram(repository);
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), SIGNING_SECONDS * 1000);
  const signal = AbortSignal.any([deadline.signal, repository.signal ?? deadline.signal]);
  // With no terminal, a program that wants a passphrase fails at once, or asks on the desktop.
  const options = { ...NO_TERMINAL, input, config, signal, env: { PATH, GPG_TTY: undefined } };
  try {
    const result = await repository.try(['commit-tree', '--gpg-sign', ...args], options);
    if (result.exitCode === 0) return result.stdout;
    throw cannotSign(repository, result.stderr.trim().slice(-1000));
  } catch (error) {
    if (!deadline.signal.aborted) throw error;
    throw cannotSign(
      repository,
      `The signing program gave no answer in ${SIGNING_SECONDS} seconds.`,
    );
  } finally {
    clearTimeout(timer);
  }
}

function cannotSign({ config, path }: Repository, why: string) {
  const remedy =
    config.get('gpg.format') === 'ssh'
      ? 'Check user.signingKey, add the key with `ssh-add`, and start Bloom where SSH_AUTH_SOCK is set'
      : 'Check user.signingKey, and unlock the key, as `echo | gpg --clearsign` does';
  return setupFailure(
    `commit.gpgSign is on in ${path}, and Bloom could not sign. It cannot type a passphrase. ` +
      `${remedy}. Then retry.\n${why}`,
  );
}

/**
 * Agents' work lands in the repo's checkouts, and signing runs outside the sandbox. So nothing in a
 * checkout may be the program, or choose it. Gives a PATH that leads into none.
 */
async function requireOwnersProgram(repository: Repository): Promise<string> {
  const { path, commonDir } = repository;
  const checkouts = [path, ...(await listWorktrees(path)).map((each) => each.path)].map(
    followLinks,
  );
  const isMergeable = (file: string) =>
    [resolve(path, file), followLinks(resolve(path, file))].some(
      (name) => !isWithin(name, commonDir) && checkouts.some((top) => isWithin(name, top)),
    );

  for (const { scope, file, key, value } of await listSettings(path)) {
    const chooses = NAMES_A_PROGRAM.test(key) || MAY_CHOOSE_ONE.test(key);
    if (scope !== 'command' && chooses && isMergeable(file)) {
      throw setupFailure(
        `${resolve(path, file)} sets ${key}, and agents can change that file. ` +
          `Bloom signs only once the setting is moved out of the checkout, as to ${commonDir}/config.`,
      );
    }
    if (!NAMES_A_PROGRAM.test(key)) continue;
    const command = value.replace(/(?<=^|[\s'"])~(?=\/)/g, homedir());
    // A bare name is looked up on PATH. Any later word may be a script, which git finds from `path`.
    const [program = '', ...words] = command.split(/[\s'"]+/).filter(Boolean);
    const files = [
      ...[command, program].filter((name) => name.includes('/')),
      ...words.filter((word) => existsSync(resolve(path, word))),
    ];
    if (files.some(isMergeable)) {
      throw setupFailure(
        `${key} is ${value}, which lies in a checkout, where agents can change it. ` +
          'Bloom signs only once it names a program outside the repo.',
      );
    }
  }
  const folders = (process.env.PATH ?? '').split(delimiter);
  return folders.filter((folder) => isAbsolute(folder) && !isMergeable(folder)).join(delimiter);
}
