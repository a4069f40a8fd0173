import { existsSync } from 'node:fs';
import { Workspace } from '@bloom/contracts';
import { writeBlob } from '../repository/commits.ts';
import { ownRefs } from '../repository/own-refs.ts';
import type { Repository } from '../repository/repository.ts';

// What Bloom knows of a workspace lies in the repo, where its agent cannot write.

export async function pinBase(repository: Repository, id: string, base: string): Promise<void> {
  await repository.moveRefs({ ref: ownRefs.workspaceBase(id), to: base });
}

export async function saveRecord(repository: Repository, workspace: Workspace): Promise<void> {
  const blob = await writeBlob(repository, `${JSON.stringify(workspace)}\n`);
  await repository.moveRefs({ ref: ownRefs.workspaceRecord(workspace.id), to: blob });
}

export async function allRecords(repository: Repository): Promise<Workspace[]> {
  const lines = await repository.git(['for-each-ref', '--format=%(raw)', ownRefs.workspaceRecords]);
  return lines.split('\n').flatMap((line) => (line ? Workspace.parse(JSON.parse(line)) : []));
}

export async function findRecord(repository: Repository, id: string) {
  const text = await repository.text(ownRefs.workspaceRecord(id));
  return text === null ? undefined : Workspace.parse(JSON.parse(text));
}

export async function workspacesOn(repository: Repository, branch: string) {
  return (await allRecords(repository)).filter((record) => record.branch === branch);
}

/** A folder that is still there still borrows its base, and so keeps its pin. */
export async function unpin(repository: Repository, id: string): Promise<void> {
  const record = await findRecord(repository, id);
  if (record && existsSync(record.path)) return;
  const refs = [ownRefs.workspaceBase(id), ownRefs.workspaceRecord(id)];
  await repository.moveRefs(...refs.map((ref) => ({ ref, to: null })));
}
