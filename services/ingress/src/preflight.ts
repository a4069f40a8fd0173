import { randomUUID } from 'node:crypto';
import { entriesOf } from '@bloom/contracts';
import { findMemory } from '@bloom/domain';
import { HttpProblem } from '@bloom/http';
import type { Handler } from './accounts/call.ts';
import { memoryNow } from './memory.ts';
import { askAt } from './panes/sites.ts';
import { resolveSettings } from './settings/resolve.ts';

/** What a project on this repo would run before its first agent, with the settings that it would get. */
export const preflight: Handler<'preflight'> = async (call) => {
  const { repo: asked, run = randomUUID(), ...choices } = call.body;
  const { settings, repos, found } = await resolveSettings(
    { ...call, body: { ...choices, repos: [asked] } },
    { agents: [], nothing: true },
    { inspect: true },
  );
  const [{ url, github, ...source } = asked] = repos;
  const [{ location, behind = null, warnings = [] } = {}] = found;
  if (!location)
    throw new HttpProblem(409, 'With several hosts, only a project can run a preflight.');

  const repo = { ...source, ...location };
  const { verifyRetries: retries, verifyTimeoutMinutes: timeoutMinutes } = settings;
  const { entries = [] } = findMemory(await memoryNow(call), repo.path) ?? {};
  const passed = entriesOf(entries, 'commands').find((each) => each.subfolder === repo.subfolder);
  // A repo with a verify of its own is tried as it is configured.
  const remembered = repo.verify
    ? []
    : (['setup', 'verify'] as const).filter((step) => passed?.[step] && !repo[step]);
  const { setup, verify = '' } = {
    ...repo,
    ...Object.fromEntries(remembered.map((step) => [step, passed?.[step]])),
  };
  const checks = { setup, verify, retries, timeoutMinutes };
  const ran = await askAt(call.log, location.host, 'Preflight', { id: run, repo, checks });
  const result = ran && { ...ran, guessed: [...ran.guessed, ...remembered], remembered };
  return {
    run,
    repo: repo.path,
    branch: repo.into ?? repo.defaultBranch,
    behind,
    result,
    warnings,
  };
};
