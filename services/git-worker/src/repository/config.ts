import { resolve, sep } from 'node:path';
import { git, splitNul } from '@bloom/git';
import { setupFailure } from '../failures.ts';

/** The settings in force, by key as git prints it: section and name in lower case. */
export type Config = ReadonlyMap<string, string>;

export const LFS_FILTER = {
  'filter.lfs.process': 'git-lfs filter-process',
  'filter.lfs.clean': 'git-lfs clean -- %f',
  'filter.lfs.smudge': 'git-lfs smudge -- %f',
};

/** Set in the clones of any account but the operator's. */
export const GUEST = 'bloom.guest';

/** This machine's git sign-in and ssh keys are the operator's alone. */
export const NO_SIGN_IN = {
  'credential.helper': '',
  'protocol.ssh.allow': 'never',
  'protocol.git.allow': 'never',
};

export const signInFor = (config: Config) => (config.has(GUEST) ? NO_SIGN_IN : {});

/** Keys that can name a program or a server, and that `safeguards` cannot simply override. */
const REACHES_OUT =
  /^(core\.(sshcommand|askpass|gitproxy|alternaterefscommand|worktree)$|alias\.lfs$|(credential|remote|url|http|protocol|lfs|hook)\.|submodule\..+\.url$)/;

/** Refuses a repo whose config includes a file of the checkout that could steer git-worker. */
export async function readConfig(path: string, commonDir: string): Promise<Config> {
  const fields = splitNul(
    await git(path, ['config', '-z', '--list', '--show-scope', '--show-origin']),
  );
  const config = new Map<string, string>();
  for (let at = 0; at < fields.length; at += 3) {
    const [scope = '', origin = '', entry = ''] = fields.slice(at, at + 3);
    const [key = '', ...value] = entry.split('\n');
    config.set(key, value.join('\n'));

    const file = resolve(path, origin.replace(/^file:/, ''));
    const mergeable = file.startsWith(path + sep) && !file.startsWith(commonDir + sep);
    if (mergeable && ['local', 'worktree'].includes(scope) && REACHES_OUT.test(key)) {
      throw setupFailure(
        `The repo's git config includes ${file}, which agents can change, and it sets ${key}. ` +
          `Move that setting to ${commonDir}/config.`,
      );
    }
  }
  return config;
}

const namesIn = (config: Config, pattern: RegExp) =>
  new Set([...config.keys()].flatMap((key) => pattern.exec(key)?.[1] ?? []));

export const filtersIn = (config: Config) => namesIn(config, /^filter\.(.+)\.\w+$/s);

export const remotesIn = (config: Config) => namesIn(config, /^remote\.(.+)\.url$/s);

/**
 * An agent's `.gitattributes` picks among the owner's filters and merge drivers, and those often
 * run a script in the tree. So none runs, but for LFS's standard one.
 */
export function safeguards(config: Config): Record<string, string> {
  const settings: Record<string, string> = {
    'log.showSignature': 'false',
    'i18n.commitEncoding': 'UTF-8',
    'i18n.logOutputEncoding': 'UTF-8',
    'trailer.separators': ':',
    ...signInFor(config),
  };
  for (const filter of filtersIn(config)) {
    for (const step of ['process', 'clean', 'smudge']) settings[`filter.${filter}.${step}`] = '';
    settings[`filter.${filter}.required`] = 'false';
  }
  for (const driver of namesIn(config, /^merge\.(.+)\.driver$/s)) {
    settings[`merge.${driver}.driver`] = 'git merge-file %A %O %B || exit 1';
  }
  return filtersIn(config).has('lfs') ? { ...settings, ...LFS_FILTER } : settings;
}
