// A workspace has none of the owner's filters but LFS's, and Bloom runs none, since a filter is
// often a script that an agent could edit. So what needs one cannot land from a workspace.
import { someOf } from '../failures.ts';
import { filtersOf } from '../repository/attributes.ts';
import { isTrue } from '../repository/config.ts';
import { ownRefs } from '../repository/own-refs.ts';
import { listChanges, listTree, sizesOf, type TreeChange } from '../repository/trees.ts';
import { type Finding, pathsOf, type Work, writtenIn } from './rule.ts';

/** These count in a clone that is still locked, too, whose config does not know them. */
const ENCRYPTS = /crypt|sops|secret|vault|strongbox|^(git-)?age$/i;

/** The most that git-lfs takes for a pointer. */
const LARGEST_POINTER_BYTES = 1024;

const isNeeded = ({ repository }: Work, filter: string) =>
  ENCRYPTS.test(filter) || isTrue(repository.config.get(`filter.${filter}.required`));

const isFile = ({ mode }: TreeChange) => mode.startsWith('100');

export async function findUnfiltered(work: Work): Promise<Finding | null> {
  const files = await filesUnderFilters(work);
  const others = files.filter(({ filter }) => filter !== 'lfs');
  if (others.length > 0) {
    const filters = [...new Set(others.map(({ filter }) => filter))].join(' and ');
    return {
      text:
        `${someOf(pathsOf(others))} must go through the git filter ${filters}, which Bloom does not ` +
        'run, and would land as plain text. Make that edit in your own checkout and commit it; ' +
        'then answer "retry: take that file exactly as the target branch has it".',
      needsPerson: true,
    };
  }
  const sizes = await sizesOf(
    work.repository,
    files.map(({ id }) => id),
  );
  const whole = files.filter(({ id }) => (sizes.get(id) ?? 0) > LARGEST_POINTER_BYTES);
  if (whole.length === 0) return null;
  return {
    text:
      `${someOf(pathsOf(whole))} belongs in LFS, and was committed whole. Run ` +
      '`git lfs install --local` and `git add --renormalize .`, and commit.',
  };
}

/** What a workspace wrote at paths that need a filter, by the target's attributes or by its own. */
async function filesUnderFilters(work: Work) {
  const { repository, workspace, tip, head } = work;
  const paths = pathsOf(work.written.filter(isFile));
  if (!workspace || paths.length === 0) return [];
  const named = await Promise.all(
    [tip, head].map((commit) => filtersOf(repository, commit, paths)),
  );
  const filters = new Map(
    named.flatMap((each) => [...each]).filter(([, name]) => isNeeded(work, name)),
  );
  if (filters.size === 0) return [];

  const filtered = await filteredBlobs(work);
  return (await writtenIn(repository, await madeInWorkspace(work))).flatMap((file) => {
    const filter = filters.get(file.path);
    return filter && isFile(file) && !filtered.has(file.id) ? { ...file, filter } : [];
  });
}

/** A commit that is on any branch has been through a person's filters, or through this gate. */
async function madeInWorkspace({ repository, head, commits }: Work): Promise<string[]> {
  const branches = ['--branches', '--remotes', `--glob=${ownRefs.allGitHub}`];
  const listing = await repository.git(['rev-list', head, '--not', ...branches, '--']);
  return listing.split('\n').filter((commit) => commits.includes(commit));
}

/** The target's files that are under a filter. Such a file may move. */
async function filteredBlobs({ repository, tip }: Work): Promise<Set<string>> {
  const files = await listTree(repository, tip);
  const filters = await filtersOf(
    repository,
    tip,
    files.map(({ path }) => path),
  );
  return new Set(files.filter(({ path }) => filters.has(path)).map(({ id }) => id));
}

/** Bloom takes the owner's credentials to the server that this file names. */
export function findLfsSettings({ workspace, written, allowed }: Work): Finding | null {
  const file = '.lfsconfig';
  if (!workspace || allowed.includes(file) || !pathsOf(written).includes(file)) return null;
  const text = `The work edits ${file}, which says where LFS files and your credentials are sent.`;
  return { text, needsPerson: true, excusable: [file], mayShow: true };
}

/** An agent cannot read such a file, so it cannot know what deleting it loses. */
export async function findFilteredDeletions(work: Work): Promise<Finding | null> {
  const { repository, workspace, base, head, allowed } = work;
  if (!workspace || base === null) return null;
  const changes = await listChanges(repository, base, head);
  const deleted = pathsOf(changes.filter(({ status }) => status === 'D'));
  if (deleted.length === 0) return null;
  const filters = await filtersOf(repository, base, deleted);
  const needed = deleted.filter(
    (path) =>
      filters.get(path) !== 'lfs' &&
      isNeeded(work, filters.get(path) ?? '') &&
      !allowed.includes(path),
  );
  if (needed.length === 0) return null;
  const kept = new Set((await listTree(repository, head)).map(({ id }) => id));
  const before = await listTree(repository, base);
  const lost = before
    .filter(({ id, path }) => needed.includes(path) && !kept.has(id))
    .map(({ path }) => path);
  if (lost.length === 0) return null;
  const text = `The work deletes ${someOf(lost)}, which is under a git filter. Put it back as the target has it, unless the task is to delete it.`;
  return { text, excusable: lost, mayShow: true };
}
