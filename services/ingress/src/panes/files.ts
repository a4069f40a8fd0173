import { randomUUID } from 'node:crypto';
import { actorOf, type Caller, isOperator } from '@bloom/access';
import { aggregates, type Opener, threadOf } from '@bloom/contracts';
import { findWorkspace } from '@bloom/domain';
import { ANY_HOST, type EventLog } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import { submitEnvelope } from '../writes/submit.ts';
import { askAt, authorIn, locate, projectNow, type WorkspaceName } from './sites.ts';

export async function workspaceDiff(name: WorkspaceName) {
  const { site, known } = await locate(name);
  const input = { ...site, merged: known.merged, author: await authorIn(name) };
  return askAt(name.log, site.workspace.host, 'WorkspaceDiff', input);
}

/** The diff for someone to read. If they can merge, their next merge is held to it. */
export async function reviewWorkspace(name: WorkspaceName, caller: Caller) {
  const diff = await workspaceDiff(name);
  const { state } = await projectNow(name.log, name.project);
  const mayMerge = caller.kind === 'person' && caller.id === state.owner && !caller.readOnly;
  if (mayMerge && findWorkspace(state, name.workspace)?.reviewed !== diff.id) {
    await submitEnvelope(name.log, {
      key: `review-${randomUUID()}`,
      aggregate: aggregates.project(name.project),
      actor: actorOf(caller),
      command: { type: 'ReviewWorkspace', data: { workspace: name.workspace, diff: diff.id } },
    });
  }
  return diff;
}

export async function countChanges(name: WorkspaceName) {
  const diff = await workspaceDiff(name).catch((error: unknown) => {
    if (error instanceof HttpProblem && error.status !== 404) return null;
    throw error;
  });
  if (!diff) return { changes: null };
  const files = diff.patch.split(/(?:^|\n)diff --git /).slice(1);
  // Before its first hunk, a file's `+++` and `---` lines are headers.
  const hunks = files.map((file) => file.split('\n@@ ').slice(1).join('')).join('');
  const count = (sign: string) => hunks.split(`\n${sign}`).length - 1;
  const { id, cut } = diff;
  return { changes: { id, cut, files: files.length, added: count('+'), removed: count('-') } };
}

export async function listFiles(name: WorkspaceName) {
  const { site } = await locate(name);
  return askAt(name.log, site.workspace.host, 'WorkspaceFiles', site);
}

export async function attachFile(name: WorkspaceName, file: { name: string; base64: string }) {
  const { site } = await locate(name);
  return askAt(name.log, site.workspace.host, 'AttachFile', { ...file, ...site });
}

export async function readMedia(name: WorkspaceName, path: string) {
  const { site } = await locate(name);
  return askAt(name.log, site.workspace.host, 'ReadMedia', { ...site, path });
}

interface Showing {
  path: string;
  /** Who shows it, such as an agent's name. */
  source: string;
  caption?: string;
  /** Unset: the transcript of the task that the workspace was cut for, or else its last session. */
  session?: string;
}

/** Puts an image or a video of the workspace's into a chat. Gives its path from the top. */
export async function showMedia(name: WorkspaceName, { session, caption = '', ...what }: Showing) {
  const { site, known } = await locate(name);
  const chat = known.sessions.findLast(({ id }) => id === (session ?? id));
  const ofTask = session === undefined && !known.byHand ? known.task : undefined;
  const thread = ofTask ?? (chat && threadOf(chat.id));
  if (thread === undefined) throw new HttpProblem(404, `${known.name} has no such session.`);
  return askAt(name.log, site.workspace.host, 'ShowMedia', { ...what, ...site, caption, thread });
}

/** Opens a workspace's folder, or else the project's, on its host's desktop. */
export async function reveal(
  { log, project, workspace }: { log: EventLog; project: string; workspace?: string },
  caller: Caller,
  opener: Opener,
) {
  if (!isOperator(caller)) {
    throw new HttpProblem(403, "Only Bloom's operator can open a folder on its machine.");
  }
  const { host, path } =
    workspace === undefined
      ? await folderOf(log, project)
      : (await locate({ log, project, workspace })).site.workspace;
  return askAt(log, host, 'Reveal', { path, opener });
}

async function folderOf(log: EventLog, project: string) {
  const { folder, repos, name } = (await projectNow(log, project)).state;
  const checkouts = repos.flatMap(({ location }) => location ?? []);
  const path = checkouts.length === 1 ? checkouts[0]?.path : (folder ?? checkouts[0]?.path);
  if (path === undefined) throw new HttpProblem(409, `${name} has no folder yet.`);
  return { host: checkouts[0]?.host ?? ANY_HOST, path };
}
