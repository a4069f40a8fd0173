import { isOperator } from '@bloom/access';
import { ProjectSettings, type RouteResponse, type Routes } from '@bloom/contracts';
import { HttpProblem } from '@bloom/http';
import type { z } from 'zod';
import { read } from '../reads.ts';
import { submit } from './submit.ts';
import type { Write } from './write.ts';
import { refuseOperatorsOwn } from './operators-own.ts';
import { boundFor, programsOf, serverDefaults } from './set-up.ts';

/** Changes what is named, and keeps all else that the project has. */
export async function changeSettings(
  write: Write<z.infer<Routes['changeSettings']['body']>>,
): Promise<RouteResponse<'changeSettings'>> {
  const { body, caller, env, params } = write;
  const server = serverDefaults(env).settings;
  if (!isOperator(caller)) refuseOperatorsOwn({ settings: body.settings }, server);

  const now = await read(write, 'getSettings', params);
  const unknown = body.repos.find(({ name }) => !now.repos.some((repo) => repo.name === name));
  if (unknown)
    throw new HttpProblem(404, `The project has no repo ${JSON.stringify(unknown.name)}.`);

  const merged = { ...now.settings, ...body.settings };
  const asked = ProjectSettings.parse({ ...merged, quietHours: merged.quietHours ?? undefined });
  const { settings, warnings } = boundFor(caller, asked, server);
  if (body.settings.defaultAgent) programsOf(settings, [settings.defaultAgent]);
  const repos = now.repos.map((repo) => {
    const { setup, verify } = { ...repo, ...body.repos.find(({ name }) => name === repo.name) };
    // An emptied command is none, not one that passes everything.
    return { ...repo, setup: setup?.trim() || undefined, verify: verify?.trim() || undefined };
  });
  const data = { settings, repos, guidance: now.guidance };
  return { ...(await submit(write, { type: 'Configure', data })), warnings };
}
