import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { hasEnded, ProjectId, type ProjectView } from '@bloom/contracts';
import { nearest } from '@bloom/settings';
import { findPlanFile } from '../plans/place.ts';
import { CliError, UsageError } from '../terminal/errors.ts';
import type { Client } from './client.ts';
import { ApiError } from './http.ts';

export interface ProjectChoice {
  /** A name or an id. */
  project?: string;
  /** A plan file, or its folder. */
  file?: string;
}

/** Nothing matches. `planFile` is set where there is a plan file that Bloom has not yet run. */
export class NoProjectError extends CliError {
  constructor(
    message: string,
    readonly planFile?: string,
  ) {
    super(message);
  }
}

export class SeveralProjectsError extends UsageError {
  constructor(
    advice: string,
    readonly projects: ProjectView[],
  ) {
    // The PRD's title tells namesakes apart.
    const lines = projects
      .slice(0, 20)
      .map(
        ({ id, name, status, prd }) => `${id}  ${name} (${status})${prd ? `: ${prd.title}` : ''}`,
      );
    super([advice, ...lines].join('\n  '));
  }
}

const SAY_WHICH =
  'Say which project: as an argument or, where the command takes none, with --project.';

/** The project that was named; else that of `BLOOM_PROJECT`, or of the folder; else the only one. */
export async function findProject(
  client: Client,
  { project, file }: ProjectChoice = {},
  cwd = process.cwd(),
): Promise<ProjectView> {
  const name = project ?? (file === undefined ? process.env.BLOOM_PROJECT || undefined : undefined);
  // By id first, since an agent's token cannot list projects.
  const identified = name === undefined ? null : await byId(client, name);
  if (identified) return identified;

  const projects = await client.all('listProjects', {});
  if (name !== undefined) return byName(projects, name);
  return file === undefined ? byFolder(projects, cwd) : byFile(projects, resolve(cwd, file));
}

/** For a command that can cover several: where nothing names a project and several fit, it gives them all. */
export async function orAllThatFit<One>(name: string | undefined, finding: Promise<One>) {
  try {
    return await finding;
  } catch (error) {
    const isNamed = name !== undefined || Boolean(process.env.BLOOM_PROJECT);
    if (isNamed || !(error instanceof SeveralProjectsError)) throw error;
    return error.projects;
  }
}

async function byId(client: Client, id: string): Promise<ProjectView | null> {
  if (!ProjectId.safeParse(id).success) return null;
  try {
    return await client.call('getProject', { id });
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return null;
    throw error;
  }
}

function byName(projects: ProjectView[], name: string): ProjectView {
  const fold = (text: string) => text.normalize().toLowerCase();
  const exact = projects.filter((project) => project.name === name);
  const named = exact.length > 0 ? exact : projects.filter((p) => fold(p.name) === fold(name));
  const found = theOne(named, `${named.length} projects are called "${name}". Use an id:`);
  if (found) return found;
  const meant = nearest(
    name,
    projects.map((project) => project.name),
  );
  const hint = meant ? `Did you mean "${meant}"?` : '`bloom projects` lists them.';
  throw new NoProjectError(`No project is called "${name}". ${hint}`);
}

function byFile(projects: ProjectView[], path: string): ProjectView {
  const planFile = findPlanFile(path);
  const found = projects.find((project) => project.planFile === planFile);
  if (found) return found;
  throw new NoProjectError(`Bloom has not run ${planFile} yet. \`bloom run\` does.`, planFile);
}

function byFolder(projects: ProjectView[], cwd: string): ProjectView {
  for (let folder = realpathSync(cwd); folder !== dirname(folder); folder = dirname(folder)) {
    const planFile = join(folder, 'tasks.yaml');
    const planned = projects.filter((project) => project.folder === folder);
    if (existsSync(planFile) && planned.length !== 1) return byFile(projects, planFile);
    const here = planned.length > 0 ? planned : projects.filter((p) => hasRepoAt(p, folder));
    const found = theOne(here, SAY_WHICH);
    if (found) return found;
  }
  const [only, other] = projects;
  if (other) throw new SeveralProjectsError(SAY_WHICH, projects);
  if (only) return only;
  throw new NoProjectError('There is no project yet. `bloom new "<idea>"` starts one.');
}

/** A bare repo's worktrees lie beside it. */
const hasRepoAt = ({ repos }: ProjectView, folder: string) =>
  repos.some(
    ({ path }) => path === folder || path === join(folder, `${folder.split(sep).at(-1)}.git`),
  );

/** Finished projects give way to one that is still under way. */
function theOne(matches: ProjectView[], ifSeveral: string): ProjectView | undefined {
  const open = matches.filter(({ status }) => !hasEnded(status) && status !== 'archived');
  const [first, second] = open.length === 1 ? open : matches;
  if (second) throw new SeveralProjectsError(ifSeveral, matches);
  return first;
}
