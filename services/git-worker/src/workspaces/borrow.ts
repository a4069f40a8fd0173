import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { git } from '@bloom/git';
import { lendLfsObjects, LFS_OFFLINE, type LfsSource, usesLfs } from '../lfs/objects.ts';
import { headsRef } from '../repository/branches.ts';
import { emptyTree } from '../repository/commits.ts';
import { identityIn, LFS_FILTER, safeguards } from '../repository/config.ts';
import { Remembered } from '../repository/remembered.ts';
import { Repository } from '../repository/repository.ts';
import { readExcludes } from '../rules/excludes.ts';
import type { Spares } from './spares.ts';
import { type TargetHead, targetRefs } from './target-refs.ts';

/** A sandbox hides the user's own git settings, so files are written as git there will read them. */
const AS_IN_A_SANDBOX = {
  env: {
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_DEFAULT_REF_FORMAT: 'files',
  },
  config: { 'core.attributesFile': '/dev/null' },
};

const formatOf = ({ config }: Repository) => config.get('extensions.objectformat') ?? 'sha1';

const init = (like: Repository, folder: string) =>
  git(
    folder,
    ['init', '--quiet', '--template=', `--object-format=${formatOf(like)}`],
    AS_IN_A_SANDBOX,
  );

/** An empty repo in `folder`, with `like`'s kind of ids and no hook from the user's template. */
export async function initLike(like: Repository, folder: string): Promise<Repository> {
  await init(like, folder);
  mkdirSync(join(folder, '.git', 'info'));
  return Repository.open(folder, like.signal);
}

const blankConfigs = new Map<string, string>();

/** What `git init` finds out about a disk, such as whether it has links, holds for every checkout there. */
async function blankConfig(like: Repository, folder: string): Promise<string> {
  const key = `${formatOf(like)} ${dirname(folder)}`;
  if (!blankConfigs.has(key)) {
    await init(like, folder);
    blankConfigs.set(key, readFileSync(join(folder, '.git', 'config'), 'utf8'));
  }
  return blankConfigs.get(key) ?? '';
}

function configText(settings: Record<string, string>): string {
  const lines = Object.entries(settings).map(([key, value]) => {
    const [, section, subsection, name] = /^(\w+)\.(?:(\w+)\.)?(\w+)$/.exec(key) ?? [];
    const quoted = value.replace(/[\\"]/g, '\\$&').replaceAll('\n', '\\n');
    return `[${section}${subsection ? ` "${subsection}"` : ''}]\n\t${name} = "${quoted}"\n`;
  });
  return lines.join('');
}

const tagLists = new Remembered<string>();

const foldersUnder = (top: string): string[] => [
  top,
  ...(existsSync(top) ? readdirSync(top, { withFileTypes: true }) : [])
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name }) => foldersUnder(join(top, name))),
];

/** Builds often take their version from `git describe`. */
function listTags(repository: Repository): Promise<string> {
  const at = (...names: string[]) => join(repository.commonDir, ...names);
  return tagLists.get(
    repository.commonDir,
    () => repository.git(['for-each-ref', '--format=%(objectname) %(refname)', 'refs/tags']),
    () => [at('packed-refs'), at('reftable', 'tables.list'), ...foldersUnder(at('refs', 'tags'))],
  );
}

interface Wanted extends LfsSource {
  branch: string;
  commit: string;
  heads: TargetHead[];
  spares: Spares;
}

/**
 * What `git clone --shared` makes, step by step: the command itself stops sharing when the repo is
 * shallow, and leaves a remote, the owner's branch and a reflog that names both. Gives the name by
 * which its files can be handed back for another checkout, if they are worth it.
 */
export async function borrowingCheckout(
  repository: Repository,
  folder: string,
  { branch, commit, heads, spares, ...source }: Wanted,
): Promise<string | undefined> {
  const gitDir = join(folder, '.git');
  const lfs = await usesLfs(repository, commit);
  // A pointer that was left for want of its content would stay one.
  if (!lfs) await spares.take(repository, commit, folder);

  const settings = { ...identityIn(repository), ...(lfs && LFS_FILTER) };
  const targets = await targetRefs(repository, heads, { branch, commit });
  const refs = [...[...targets].map(([ref, id]) => `${id} ${ref}`), await listTags(repository)];
  const files = {
    config: (await blankConfig(repository, folder)) + configText(settings),
    HEAD: `ref: ${headsRef(branch)}\n`,
    // With no header, by which agent-runner's scripts know that git has not rewritten it.
    'packed-refs': refs.flatMap((line) => (line ? `${line}\n` : [])).join(''),
    'objects/info/alternates': `${join(repository.commonDir, 'objects')}\n`,
    'info/exclude': await readExcludes(repository),
  };
  for (const name of ['objects/info', 'objects/pack', 'refs/heads', 'refs/tags', 'info'])
    mkdirSync(join(gitDir, name), { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(gitDir, name), text);
  const shallow = join(repository.commonDir, 'shallow');
  if (existsSync(shallow)) await copyFile(shallow, join(gitDir, 'shallow'));

  // A partial clone fetches files as they are read, which a borrower cannot do for itself.
  if ([...repository.config.keys()].some((key) => /\.(promisor|partialclone)$/.test(key))) {
    await repository.git(['diff-tree', '-r', '--shortstat', await emptyTree(repository), commit]);
  }
  const checkout = { commonDir: gitDir, config: new Map() };
  if (lfs) await lendLfsObjects(repository, { commit, checkout, ...source });

  const { env, config } = AS_IN_A_SANDBOX;
  await git(folder, ['checkout', '--quiet', '--force', '-b', branch, commit, '--'], {
    env,
    config: { ...safeguards(repository.config), ...config, ...LFS_OFFLINE, ...settings },
    signal: repository.signal,
  });
  return lfs ? undefined : spares.note(repository, commit, folder);
}
