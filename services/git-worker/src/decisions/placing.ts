import { isDeepStrictEqual } from 'node:util';
import {
  type CandidateEntry,
  type Change,
  type ChangeContent,
  type DecisionDraft,
  mayMove,
} from '@bloom/contracts';
import { idOf, nextId, parseRecord, pathFor, renderRecord, withStatus } from '@bloom/decisions';
import { treeWith } from '../delivery/plain-git/documents.ts';
import type { TreeResult } from '../delivery/plain-git/merging.ts';
import { findBranch, proposedHeads } from '../repository/branches.ts';
import { writeBlob } from '../repository/commits.ts';
import type { Repository } from '../repository/repository.ts';
import type { TreeEntry } from '../repository/trees.ts';
import { listRecordFiles, readFiles, type RecordFile, withinLimits } from './files.ts';

type Content = Extract<ChangeContent, { kind: 'decision' }>;

async function ownRecords(repository: Repository, files: RecordFile[]) {
  return (await readFiles(repository, withinLimits(files))).flatMap((file) => {
    const record = parseRecord(file.path, file.text);
    return record?.format === 'bloom' ? { ...file, record } : [];
  });
}
type OwnRecord = Awaited<ReturnType<typeof ownRecords>>[number];

/** An approval leaves at most one record. */
function findTwin(records: OwnRecord[], { derivesFrom }: DecisionDraft) {
  const approvalOf = (from: DecisionDraft['derivesFrom']) => from && [from.project, from.approval];
  const isTwin = ({ record }: OwnRecord) =>
    isDeepStrictEqual(approvalOf(record.derivesFrom), approvalOf(derivesFrom));
  return derivesFrom ? records.find(isTwin) : undefined;
}

/** Goes by what the target holds, since a person may have merged the record without its trailers. */
export async function findDecision(
  repository: Repository,
  head: string,
  change: string,
  { record, moves }: Content,
): Promise<CandidateEntry | null> {
  const records = await ownRecords(repository, await listRecordFiles(repository, head));
  const isMoved = ({ path, to }: Content['moves'][number]) =>
    records.some((each) => each.path === path && each.record.status === to);
  const path = record
    ? findTwin(records, record)?.path
    : moves.every(isMoved)
      ? moves[0]?.path
      : undefined;
  if (path === undefined) return null;
  const args = ['rev-list', '--first-parent', head, '--', `:(literal)${path}`];
  const commit = (await repository.git(args)).split('\n').at(record ? -1 : 0);
  return { outcome: 'landed', change, commit: commit || head, path };
}

export async function placeDecision(
  repository: Repository,
  tip: string,
  change: Change,
  { record, moves }: Content,
): Promise<TreeResult> {
  const files = await listRecordFiles(repository, tip);
  const records = await ownRecords(repository, files);
  const entries: TreeEntry[] = [];

  for (const { path, to } of moves) {
    const old = records.find((each) => each.path === path);
    if (old?.record.status === to) continue;
    // A file that is not UTF-8 would not be written back as it was.
    if (old && mayMove(old.record.status, to) && Buffer.byteLength(old.text) === old.bytes) {
      entries.push({ ...old, id: await writeBlob(repository, withStatus(old.text, to)) });
    }
    // A new record lands whatever has become of the old one: its edge says what it supersedes.
    else if (!record) return { conflicts: [path] };
  }

  let path = record ? findTwin(records, record)?.path : moves[0]?.path;
  if (record && path === undefined) {
    path = pathFor(await chooseId(repository, change, record, files), record.title);
    entries.push({ mode: '100644', id: await writeBlob(repository, renderRecord(record)), path });
  }
  const result = await treeWith(repository, tip, entries);
  return 'tree' in result ? { ...result, path } : result;
}

/** Rises past the branches that will meet the target too: its base, and Bloom's open documents. */
async function chooseId(
  repository: Repository,
  { repo, base }: Change,
  record: DecisionDraft,
  onTarget: RecordFile[],
): Promise<string> {
  const heads = [
    await findBranch(repository, repo, base),
    ...(await proposedHeads(repository, repo)),
  ];
  const files = new Map(onTarget.map((file) => [file.path, file]));
  const elsewhere = [];
  for (const head of heads.flatMap((each) => each ?? [])) {
    for (const file of await listRecordFiles(repository, head)) {
      if (!files.has(file.path)) elsewhere.push(file);
    }
  }
  const paths = [...files.keys(), ...new Set(elsewhere.map(({ path }) => path))];

  // Built again, a record keeps the number on its own branch, unless another has taken that.
  const own = findTwin(await ownRecords(repository, elsewhere), record)?.record.id;
  const isFree = own && paths.filter((path) => idOf(path) === own).length === 1;
  return isFree ? own : nextId(paths);
}
