import { basename, dirname, isAbsolute, resolve } from 'node:path';
import { type RouteResponse, type Routes, slug, token } from '@bloom/contracts';
import { logEnd } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import type { z } from 'zod';
import { bindingsFor, configureConnected } from '../github/connecting.ts';
import { read } from '../reads.ts';
import { submit } from './submit.ts';
import type { Write } from './write.ts';
import { setUp } from './set-up.ts';

const ID_LENGTH = 12;
const NAME_LENGTH = 32;

/** The idea's first words, whole, in a form that can be typed without quotes. */
export function nameFor(idea: string): string {
  const [firstLine = ''] = idea.match(/[\p{L}\p{N}].*/u) ?? [];
  const name = slug(firstLine, NAME_LENGTH);
  const rest = slug(firstLine, NAME_LENGTH + 2).slice(name.length);
  return rest === '' || rest.startsWith('-') ? name : name.replace(/-[^-]*$/, '');
}

/** A relative path would be read from wherever the server happened to be started. */
function checkPaths(body: { planFile?: string; repos?: { path?: string }[] }): void {
  for (const path of [body.planFile, ...(body.repos ?? []).map((repo) => repo.path)]) {
    if (path === undefined || (isAbsolute(path) && !path.includes('\0'))) continue;
    throw new HttpProblem(422, `Give a full path on Bloom's machine, not ${JSON.stringify(path)}.`);
  }
}

export async function startProject(
  write: Write<z.infer<Routes['startProject']['body']>>,
): Promise<RouteResponse<'startProject'>> {
  const { body } = write;
  checkPaths(body);
  const { message: idea, graph, guidance = '' } = body;
  const planFile = body.planFile && resolve(body.planFile);
  const folder = planFile && dirname(planFile);
  const id = token(planFile ? `plan file ${planFile}` : write.key, ID_LENGTH);
  const name =
    body.name ??
    (idea
      ? nameFor(idea)
      : basename(folder ?? body.repos?.[0]?.name ?? '').slice(0, 200) || 'plan');

  const projectAt = (after: number) => read(write, 'getProject', { id }, { after });

  let ready, connected;
  try {
    ready = await setUp(write, {
      model: Boolean(idea) || body.needsModel,
      agents: body.needs ?? (planFile && !idea ? [] : 'default'),
    });
    connected = await bindingsFor(write, ready.repos);
  } catch (error) {
    // A retry, or a plan file that has run before, finds its project whatever is missing now.
    const { position } = await logEnd(write.log);
    const found = await projectAt(position).catch(() => null);
    if (!found) throw error;
    return { ...found, position, warnings: [(error as Error).message] };
  }

  const { settings } = ready;
  const { bindings } = connected;
  const warnings = [...ready.warnings, ...connected.warnings];
  const repos = idea && !body.repos?.length ? [{ name: slug(name) }] : ready.repos;
  const data = { name, idea, graph, folder, planFile, guidance, repos, settings, bindings };
  const { position } = await submit(write, { type: 'StartProject', data }, id);
  return { ...(await projectAt(position)), position, warnings };
}

export async function configure(
  write: Write<z.infer<Routes['configure']['body']>>,
): Promise<RouteResponse<'configure'>> {
  const { body, params } = write;
  checkPaths(body);
  const project = await read(write, 'getProject', params);
  const needs = { model: project.planFile === null, agents: body.needs ?? [] };
  const { settings, repos, warnings } = await setUp(write, needs);
  const data = { settings, repos, guidance: body.guidance ?? '' };
  const written = await configureConnected(write, project, data);
  return { ...written, warnings: [...warnings, ...written.warnings] };
}
