import { dirname } from 'node:path';
import { tryGit } from '@bloom/git';
import { withScratchFile } from '../disk.ts';
import { NO_TERMINAL, someOf } from '../failures.ts';
import { ownersVersion } from '../repository/commits.ts';
import { GUEST, signInFor } from '../repository/config.ts';
import { listChanges, listTree, SUBMODULE } from '../repository/trees.ts';
import { workspacesOn } from '../workspaces/records.ts';
import { absoluteUrl, authorityOf, readSubmodules } from '../workspaces/submodules.ts';
import type { Finding, Work } from './rule.ts';

export function findSubmoduleEdits({ workspace }: Work): Finding | null {
  if (!workspace?.inSubmodules) return null;
  return {
    text:
      `These edits are inside a submodule, where no commit of this repo can hold them: ${someOf(workspace.inSubmodules)}. ` +
      'Undo them or, if the task needs them, commit them in the submodule. The owner is then asked to push that commit.',
    mayShow: true,
  };
}

/** A pin is the commit of a submodule that the repo names. Whoever clones must be able to fetch it. */
export async function findUnreachablePins(work: Work): Promise<Finding | null> {
  const { repository, repo, base, head, written, allowed } = work;
  const touches = ({ mode, path }: { mode: string; path: string }) =>
    mode === SUBMODULE || path === '.gitmodules';
  // Nobody must be asked to push a commit that holds a secret.
  if (base === null || work.workspace?.leakingSubmodules || !written.some(touches)) return null;

  const authority = authorityOf(repository, repo);
  const read = async (blob: Promise<string | null>) => readSubmodules(authority, await blob);
  const owners = await read(ownersVersion(repository, work.tip, '.gitmodules'));
  const [before, after] = [
    await read(repository.resolve(`${base}:.gitmodules`)),
    await read(repository.resolve(`${head}:.gitmodules`)),
  ];
  const moved = (await listChanges(repository, base, head)).map(({ path }) => path);
  const hasNewAddress = (path: string) => before.get(path)?.named !== after.get(path)?.named;
  const pins = (await listTree(repository, head)).filter(
    ({ mode, path }) => mode === SUBMODULE && (moved.includes(path) || hasNewAddress(path)),
  );

  const unnamed = pins.filter(({ path }) => !after.has(path)).map(({ path }) => path);
  if (unnamed.length > 0) {
    const text = `${someOf(unnamed)} is committed as a submodule that .gitmodules does not name. Commit its files instead, or take it out.`;
    return { text, mayShow: true };
  }
  const isOwners = (path: string) => owners.get(path)?.named === after.get(path)?.named;
  // Looking there would take the owner's credentials to an address that an agent wrote.
  const foreign = [...after.keys()].filter(
    (path) =>
      (hasNewAddress(path) || pins.some((pin) => pin.path === path)) &&
      !isOwners(path) &&
      !allowed.includes(path),
  );
  if (foreign.length > 0) {
    const named = foreign.map((path) => `${path} from ${after.get(path)?.named}`);
    const text = `The work takes a submodule from an address that you have not named: ${someOf(named)}.`;
    return { text, needsPerson: true, excusable: foreign, mayShow: true };
  }

  for (const { id, path } of pins) {
    const { url = '', named = '' } = after.get(path) ?? {};
    const problem = await whyUnreachable(
      work,
      isOwners(path) ? url : absoluteUrl(authority.url, named),
      id,
    );
    if (problem === null) continue;
    const [workspace] = await workspacesOn(repository, work.branch);
    const remedy = workspace
      ? `If the agent made that commit, fetch it into your own copy of the submodule from ${workspace.path}/${path}, and push it.`
      : 'Push that commit.';
    const text = `The work pins the submodule ${path} to ${id}, which nobody could fetch: ${problem} ${remedy}`;
    return { text, needsPerson: true, mayShow: true };
  }
  return null;
}

/** A server also gives out a commit that no ref holds, until it collects its garbage. */
function whyUnreachable({ repository }: Work, url: string, commit: string) {
  return withScratchFile(async (folder) => {
    const options = {
      ...NO_TERMINAL,
      signal: repository.signal,
      config: signInFor(repository.config),
      env: repository.config.has(GUEST) ? { GIT_PROTOCOL_FROM_USER: '0' } : undefined,
    };
    const clone = [
      'clone',
      '--quiet',
      '--bare',
      '--template=',
      '--filter=tree:0',
      '--',
      url,
      folder,
    ];
    const cloned = await tryGit(dirname(folder), clone, options);
    if (cloned.exitCode !== 0)
      return `Bloom could not look in its repo. ${cloned.stderr.slice(-500)}`;
    const holders = await tryGit(
      folder,
      ['for-each-ref', '--count=1', '--contains', commit],
      options,
    );
    return holders.stdout === '' ? 'no branch or tag of its repo holds it.' : null;
  });
}
