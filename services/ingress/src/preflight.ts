import { randomUUID } from 'node:crypto';
import { HttpProblem } from '@bloom/http';
import type { Handler } from './accounts/call.ts';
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
  const checks = { setup: repo.setup, verify: repo.verify ?? '', retries, timeoutMinutes };
  const result = await askAt(call.log, location.host, 'Preflight', { id: run, repo, checks });
  return {
    run,
    repo: repo.path,
    branch: repo.into ?? repo.defaultBranch,
    behind,
    result,
    warnings,
  };
};
