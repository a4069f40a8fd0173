import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type HostInput, type HostResult, RefusalError } from '@bloom/contracts';
import { readRules } from '../../git/rules.ts';
import { WorkspaceGit } from '../../git/workspace-git.ts';
import { openSandbox } from '../../places/sandbox.ts';
import type { Runner } from '../../runner.ts';
import { accessTo } from '../access.ts';

const MAX_PATCH_BYTES = 2 * 2 ** 20;
const TIMEOUT_SECONDS = 60;

/** It visits the workspace, so it neither waits for a turn nor disturbs one. */
export async function workspaceDiff(
  host: Runner,
  input: HostInput<'WorkspaceDiff'>,
): Promise<HostResult<'WorkspaceDiff'>> {
  const { workspace, repo, merged } = input;
  const late = new AbortController();
  const message = `git gave no diff of ${workspace.path} within ${TIMEOUT_SECONDS} seconds.`;
  const giveUp = () => late.abort(new RefusalError('conflict', message));
  const timer = setTimeout(giveUp, TIMEOUT_SECONDS * 1000);

  const visit = host.places.visit(workspace.id, late.signal, async (place) => {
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
  return visit.finally(() => clearTimeout(timer));
}
