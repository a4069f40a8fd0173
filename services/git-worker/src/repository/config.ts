import { homedir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import { BLOOM_EMAIL, git, type GitOptions, splitNul } from '@bloom/git';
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

export const isTrue = (value: string | undefined) =>
  value !== undefined && !/^(false|no|off|0|)$/i.test(value);

export const signInFor = (config: Config) => (config.has(GUEST) ? NO_SIGN_IN : {});

/** Keys that can name a program or a server, and that `safeguards` cannot simply override. */
const REACHES_OUT =
  /^(core\.(sshcommand|askpass|gitproxy|alternaterefscommand|worktree)$|alias\.lfs$|(credential|remote|url|http|protocol|lfs|hook)\.|submodule\..+\.url$)/;

/** The owner, where git knows who that is. */
export const identityIn = ({ config }: { config: Config }) => ({
  'user.name': config.get('user.name') || 'Bloom',
  'user.email': config.get('user.email') || BLOOM_EMAIL,
});

export interface Setting {
  scope: string;
  /** Relative to the checkout, if it is not absolute. */
  file: string;
  key: string;
  value: string;
}

/** Every setting that git reads in `path`, in order. */
export async function listSettings(path: string, options?: GitOptions): Promise<Setting[]> {
  const args = ['config', '-z', '--list', '--show-scope', '--show-origin'];
  const fields = splitNul(await git(path, args, options));
  return Array.from({ length: fields.length / 3 }, (_, at) => {
    const [scope = '', origin = '', entry = ''] = fields.slice(at * 3, at * 3 + 3);
    const [key = '', ...value] = entry.split('\n');
    // A key that is written with no `=` is a true boolean.
    const text = value.length === 0 ? 'true' : value.join('\n');
    return { scope, file: origin.replace(/^file:/, ''), key, value: text };
  });
}

export const userGitFolder = () =>
  join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git');

/** Each file whose change could change the settings, those that do not exist yet too. */
export function filesBehind(
  settings: readonly Setting[],
  { path, gitDir, commonDir }: Record<'path' | 'gitDir' | 'commonDir', string>,
): string[] {
  const { GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM = '/etc/gitconfig' } = process.env;
  const files = new Set([
    ...[GIT_CONFIG_SYSTEM, GIT_CONFIG_GLOBAL ?? join(homedir(), '.gitconfig')],
    ...[join(userGitFolder(), 'config'), join(commonDir, 'config')],
    join(gitDir, 'config.worktree'),
    // In a linked worktree, it is a file that says where the git directory is.
    ...(gitDir === commonDir ? [] : [join(path, '.git')]),
  ]);
  for (const { scope, key, value, ...setting } of settings) {
    const file = resolve(path, setting.file);
    if (scope !== 'command') files.add(file);
    if (!/^include(if\..+)?\.path$/s.test(key)) continue;
    files.add(resolve(dirname(file), value.replace(/^~(?=\/)/, homedir())));
    if (key.startsWith('includeif.onbranch:'))
      for (const each of headFiles(gitDir)) files.add(each);
  }
  return [...files];
}

/** Where git keeps which branch is checked out, in either of its formats for refs. */
export const headFiles = (gitDir: string) => [
  join(gitDir, 'HEAD'),
  join(gitDir, 'reftable', 'tables.list'),
];

/** Refuses a repo whose config includes a file of the checkout that could steer git-worker. */
export function configOf(settings: readonly Setting[], path: string, commonDir: string): Config {
  const config = new Map<string, string>();
  for (const { scope, key, value, ...setting } of settings) {
    const file = resolve(path, setting.file);
    const mergeable = file.startsWith(path + sep) && !file.startsWith(commonDir + sep);
    if (mergeable && ['local', 'worktree'].includes(scope) && REACHES_OUT.test(key)) {
      throw setupFailure(
        `The repo's git config includes ${file}, which agents can change, and it sets ${key}. ` +
          `Move that setting to ${commonDir}/config.`,
      );
    }
    // Such a file may turn signing on, but neither that nor the hooks off.
    const loosens = key.startsWith('bloom.') || (key === 'commit.gpgsign' && !isTrue(value));
    if (!(mergeable && loosens && ['local', 'worktree'].includes(scope))) config.set(key, value);
  }
  return config;
}

/** For a folder that is about to be cloned into. */
export const readConfig = async (folder: string) =>
  configOf(await listSettings(folder), folder, folder);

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
