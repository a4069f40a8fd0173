import { writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { SharedRepo } from '@bloom/contracts';
import { keyedLock, type SavedRef } from '@bloom/event-log';
import { withScratchFile } from '../disk.ts';
import type { Host } from '../host.ts';
import { headsRef } from '../repository/branches.ts';
import { hasWhole } from '../repository/commits.ts';
import { ownRefs } from '../repository/own-refs.ts';
import { Repository } from '../repository/repository.ts';
import { FETCH } from '../repository/transfers.ts';
import { ORIGIN, reach, REMOTE_BRANCHES } from './clone.ts';

type Refs = Map<string, string>;

const MIRRORED = [
  'refs/heads',
  ownRefs.allImported,
  ownRefs.allSeen,
  ownRefs.allSaved,
  ownRefs.allCandidates,
  ownRefs.allPushedByOthers,
];

const withLock = keyedLock();
/** Rounds that have not begun, and so are fresh enough for whoever asks next. */
const waiting = new Map<string, Promise<void>>();

/** Makes this host's clone like every other's: the remote's branches, and the saved work over them. */
export function catchUp(host: Host, path: string, shared: SharedRepo): Promise<void> {
  const key = `${path} ${shared.project}`;
  const round =
    waiting.get(key) ??
    withLock(path, async () => {
      // With no signal: other jobs wait for this round too.
      const repository = await Repository.open(path).finally(() => waiting.delete(key));
      const refspec = `+refs/heads/*:${REMOTE_BRANCHES}*`;
      await reach(host, shared, 'fetch from', (options) =>
        repository.git([...FETCH, '--prune', '--', ORIGIN, refspec], options),
      );
      await repository.withLock(() => mirror(host, repository));
    });
  waiting.set(key, round);
  return round;
}

async function mirror(host: Host, repository: Repository): Promise<void> {
  const [present, fetched] = [
    await listRefs(repository, MIRRORED),
    await listRefs(repository, [REMOTE_BRANCHES]),
  ];
  const wanted: Refs = new Map();
  for (const [ref, commit] of fetched)
    wanted.set(headsRef(ref.slice(REMOTE_BRANCHES.length)), commit);

  for (const [ref, saved] of Object.entries(await host.savedWork.list(basename(repository.path)))) {
    if (present.get(ref) !== saved.commit && !(await unpack(host, repository, ref, saved)))
      continue;
    wanted.set(ref, saved.commit);
    if (saved.branch !== undefined) await show(repository, wanted, saved.branch, saved.commit);
  }

  const gone = [...present.keys()].filter((ref) => !wanted.has(ref));
  const moved = [...wanted].filter(([ref, commit]) => present.get(ref) !== commit);
  // Apart, since one transaction cannot put `a/b` in the place of `a`.
  await updateRefs(
    repository,
    gone.map((ref) => `delete ${ref}`),
  );
  await updateRefs(
    repository,
    moved.map(([ref, commit]) => `update ${ref} ${commit}`),
  );
}

/** The remote's branch wins only where it holds the saved work. */
async function show(repository: Repository, wanted: Refs, branch: string, commit: string) {
  const ref = headsRef(branch);
  const theirs = wanted.get(ref);
  if (theirs && (theirs === commit || (await repository.contains(theirs, commit)))) return;
  for (const other of wanted.keys()) {
    if (other.startsWith(`${ref}/`) || ref.startsWith(`${other}/`)) wanted.delete(other);
  }
  wanted.set(ref, commit);
}

/** False where it cannot be had, which must not stop the repo's other work. */
async function unpack(
  host: Host,
  repository: Repository,
  ref: string,
  { commit, bundle }: SavedRef,
) {
  if (await hasWhole(repository, commit)) return true;
  if (!bundle) return false;
  const bytes = await host.savedWork.read(bundle);
  if (!bytes) {
    // It went with its project, unless newer work has just replaced it.
    await host.savedWork.forget(basename(repository.path), ref, commit);
    return false;
  }
  const { exitCode, stderr } = await withScratchFile(async (file) => {
    await writeFile(file, bytes);
    return repository.try(['bundle', 'unbundle', file]);
  });
  if (exitCode !== 0) host.logger.warn({ commit, reason: stderr }, 'Cannot unpack saved work');
  return exitCode === 0;
}

async function listRefs(repository: Repository, patterns: string[]): Promise<Refs> {
  const format = '--format=%(refname) %(objectname) %(symref)';
  const lines = (await repository.git(['for-each-ref', format, ...patterns])).split('\n');
  return new Map(
    lines.flatMap((line) => {
      const [ref, commit, symbolic] = line.split(' ');
      return ref && commit && !symbolic ? [[ref, commit]] : [];
    }),
  );
}

async function updateRefs(repository: Repository, commands: string[]): Promise<void> {
  if (commands.length === 0) return;
  await repository.git(['update-ref', '--stdin'], { input: `${commands.join('\n')}\n` });
}
