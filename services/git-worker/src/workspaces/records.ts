import { existsSync } from 'node:fs';
import { Workspace } from '@bloom/contracts';
import { writeBlob } from '../repository/commits.ts';
import { ownRefs } from '../repository/own-refs.ts';
import type { Repository } from '../repository/repository.ts';

// What Bloom knows of a workspace lies in the repo, where its agent cannot write.

export async function pinBase(repository: Repository, id: string, base: string): Promise<void> {
  await repository.git(['update-ref', ownRefs.workspaceBase(id), base]);
}

export async function saveRecord(repository: Repository, workspace: Workspace): Promise<void> {
  const blob = await writeBlob(repository, `${JSON.stringify(workspace)}\n`);
  await repository.git(['update-ref', ownRefs.workspaceRecord(workspace.id), blob]);
}

async function readRecords(repository: Repository, refs: string): Promise<Workspace[]> {
  const lines = await repository.git(['for-each-ref', '--format=%(raw)', refs]);
  return lines.split('\n').flatMap((line) => (line ? Workspace.parse(JSON.parse(line)) : []));
}

export async function findRecord(repository: Repository, id: string) {
  return (await readRecords(repository, ownRefs.workspaceRecord(id))).at(0);
}

export const allRecords = (repository: Repository) =>
  readRecords(repository, ownRefs.workspaceRecords);

export async function workspacesOn(repository: Repository, branch: string) {
  return (await allRecords(repository)).filter((record) => record.branch === branch);
}

/** A folder that is still there still borrows its base, and so keeps its pin. */
export async function unpin(repository: Repository, id: string): Promise<void> {
  const record = await findRecord(repository, id);
  if (record && existsSync(record.path)) return;
  const input = `delete ${ownRefs.workspaceBase(id)}\ndelete ${ownRefs.workspaceRecord(id)}\n`;
  await repository.git(['update-ref', '--stdin'], { input });
}
