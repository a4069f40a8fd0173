import { basename, dirname, isAbsolute, resolve } from 'node:path';
import {
  DEMO_IDEA,
  nameFor,
  type OwnersDocument,
  type RouteResponse,
  type Routes,
  slug,
  token,
  unusedName,
} from '@bloom/contracts';
import { logEnd } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import type { z } from 'zod';
import { bindingsFor, configureConnected } from '../github/connecting.ts';
import { all, read } from '../reads.ts';
import { submit } from './submit.ts';
import type { Write } from './write.ts';
import { resolveSettings } from '../settings/resolve.ts';

const ID_LENGTH = 12;

/** A retry keeps the name that its project has. */
async function defaultName(write: Write<unknown>, id: string, title: string): Promise<string> {
  const projects = await all(write, 'listProjects');
  const taken = projects.map(({ name }) => name);
  return projects.find((project) => project.id === id)?.name ?? unusedName(nameFor(title), taken);
}

/** Its first heading, or else its file's name. */
const titleOf = ({ name, text }: OwnersDocument) =>
  /^#{1,2} +(.*[\p{L}\p{N}].*)/mu.exec(text)?.[1] ?? name.replace(/\.\w+$/, '');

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
  const { document, graph, quick, guidance = '' } = body;
  const idea = body.message ?? (document && `Build what ${document.name} describes.`);
  const inspect = body.planFile === undefined;
  if (!inspect) checkPaths(body);
  const planFile = body.planFile && resolve(body.planFile);
  const folder = planFile && dirname(planFile);
  const id = token(planFile ? `plan file ${planFile}` : write.key, ID_LENGTH);
  const projectAt = (after: number) => read(write, 'getProject', { id }, { after });

  let ready, connected;
  try {
    const model = Boolean(idea) || body.needsModel;
    const agents = body.needs ?? (idea ? 'default' : []);
    const nothing = inspect && !model && agents.length === 0;
    const isDemo = idea === DEMO_IDEA;
    ready = await resolveSettings(write, { model, agents, nothing, isDemo }, { inspect });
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
  const title = body.message ?? (document && titleOf(document));
  const name =
    body.name ??
    (title
      ? await defaultName(write, id, title)
      : basename(folder ?? ready.repos[0]?.name ?? '').slice(0, 200) || 'plan');
  const isNew = idea && !body.repos?.length;
  const repos = isNew ? [{ name: slug(name) }] : ready.repos;
  const filed = inspect ? { ...ready.filed, ...(isNew && { repos }) } : undefined;
  const about = { name, idea, document, graph, quick, folder, planFile, guidance };
  const data = { ...about, repos, settings, filed, bindings };
  const { position } = await submit(write, { type: 'StartProject', data }, id);
  return { ...(await projectAt(position)), position, warnings };
}

export async function configure(
  write: Write<z.infer<Routes['configure']['body']>>,
): Promise<RouteResponse<'configure'>> {
  const { body, params } = write;
  checkPaths(body);
  const project = await read(write, 'getProject', params);
  const needs = {
    model: project.planFile === null,
    agents: body.needs ?? [],
    defaultAgent: body.needsDefaultAgent,
    keeping: body.keepChanges ? await read(write, 'getSettings', params) : undefined,
  };
  const { settings, repos, warnings } = await resolveSettings(write, needs);
  const fromFiles = body.keepChanges ? {} : undefined;
  const data = { settings, repos, guidance: body.guidance ?? '', fromFiles };
  const written = await configureConnected(write, project, data);
  return { ...written, warnings: [...warnings, ...written.warnings] };
}
