// What git says of a workspace's files. It visits, so it neither waits for a turn nor disturbs one.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type HostInput, type HostResult, RefusalError, type Workspace } from '@bloom/contracts';
import { readRules } from '../../git/rules.ts';
import { WorkspaceGit } from '../../git/workspace-git.ts';
import type { Place } from '../../places/places.ts';
import { openSandbox } from '../../places/sandbox.ts';
import type { Runner } from '../../runner.ts';
import { accessTo } from '../access.ts';

const MAX_PATCH_BYTES = 2 * 2 ** 20;
const MAX_LIST_BYTES = 4 * 2 ** 20;
const TIMEOUT_SECONDS = 60;

function visit<T>(
  host: Runner,
  workspace: Workspace,
  what: string,
  work: (place: Place) => Promise<T>,
) {
  const late = new AbortController();
  const message = `git gave no ${what} of ${workspace.path} within ${TIMEOUT_SECONDS} seconds.`;
  const giveUp = () => late.abort(new RefusalError('conflict', message));
  const timer = setTimeout(giveUp, TIMEOUT_SECONDS * 1000);
  return host.places.visit(workspace.id, late.signal, work).finally(() => clearTimeout(timer));
}

export function workspaceDiff(
  host: Runner,
  input: HostInput<'WorkspaceDiff'>,
): Promise<HostResult<'WorkspaceDiff'>> {
  const { workspace, repo, merged } = input;
  return visit(host, workspace, 'diff', async (place) => {
    const { runner, secrets } = await accessTo(host, input);
    const rules = await readRules(host, input, { merged, signal: place.signal });
    const sandbox = await openSandbox(runner, place, { workspace, repo, runsOnlyBlooms: true });
    const git = new WorkspaceGit(sandbox, place, workspace, secrets, {
      ...{ message: '', rules, author: input.author },
      person: { merged, approved: 'nothing' },
    });
    const into = { file: join(place.folder, 'patch'), bytes: MAX_PATCH_BYTES + 1 };
    const named = await git.diff(into);

    const bytes = await readFile(into.file);
    const cut = bytes.length > MAX_PATCH_BYTES;
    // At a line's end, since half a secret would not be known for one.
    const end = cut ? bytes.lastIndexOf('\n', MAX_PATCH_BYTES - 1) + 1 : bytes.length;
    return { ...named, patch: secrets.redact(bytes.toString('utf8', 0, end)), cut };
  });
}

export function workspaceFiles(
  host: Runner,
  input: HostInput<'WorkspaceFiles'>,
): Promise<HostResult<'WorkspaceFiles'>> {
  const { workspace, repo } = input;
  return visit(host, workspace, 'list of the files', async (place) => {
    const { runner, secrets } = await accessTo(host, input);
    const sandbox = await openSandbox(runner, place, { workspace, repo, runsOnlyBlooms: true });
    const into = { file: join(place.folder, 'files'), bytes: MAX_LIST_BYTES };
    await new WorkspaceGit(sandbox, place, workspace, secrets).listFiles(into);

    const bytes = await readFile(into.file);
    // After the last NUL comes nothing, or a path that was cut short.
    const tagged = secrets.redact(bytes.toString()).split('\0').slice(0, -1);
    const paths = new Set(tagged.map((line) => line.slice(2)));
    for (const line of tagged) if (line.startsWith('R ')) paths.delete(line.slice(2));
    return { paths: [...paths], cut: bytes.length >= MAX_LIST_BYTES };
  });
}
