import { findAccount } from '@bloom/access';
import {
  aggregates,
  type GitAuthor,
  type HostInput,
  type HostRequest,
  type HostResult,
  JobFailure,
  LOCAL_OWNER,
  type PaneKind,
  type PaneSite,
  panesOf,
  RefusalError,
  type Repo,
} from '@bloom/contracts';
import {
  targetOf,
  findWorkspace,
  noSuchWorkspace,
  placeOf,
  type ProjectState,
} from '@bloom/domain';
import { ANY_HOST, askHost, type EventLog } from '@bloom/event-log';
import { HttpProblem, refusalProblem } from '@bloom/http';
import { stateNow } from '../states.ts';

/** Whoever names one has already checked that the caller may use it. */
export interface WorkspaceName {
  log: EventLog;
  project: string;
  workspace: string;
}

export interface PaneName extends WorkspaceName {
  pane: string;
}

/** Above the longest wait for output, with a browser's start and a page's load before it. */
const ANSWER_MS = 120_000;

/** From the log and not the read models, so a pane can be used the moment that it is opened. */
export const projectNow = (log: EventLog, id: string) =>
  stateNow<ProjectState>(log, aggregates.project(id));

export async function existingProject(log: EventLog, id: string): Promise<ProjectState> {
  const { state } = await projectNow(log, id);
  if (state.createdAt === null) throw new HttpProblem(404, `There is no project ${id}.`);
  return state;
}

/** The host to ask about a repo. */
export const hostOfRepo = (repo: Repo) => (repo.shared ? ANY_HOST : repo.host);

/** A workspace that has its folder, with what its host needs to know of it. */
export async function locate({ log, project, workspace: id }: WorkspaceName) {
  const { state, position } = await projectNow(log, project);
  const known = findWorkspace(state, id);
  if (!known) throw new HttpProblem(404, noSuchWorkspace(id).message);
  const course = targetOf(state, known);
  if (!known.place || !course) {
    const why = known.phase === 'archived' ? 'is archived. Restore it first' : 'is not ready yet';
    throw new HttpProblem(409, `${known.name} ${why}.`);
  }
  return {
    known,
    course,
    position,
    site: { project, workspace: placeOf(state, known), repo: course.repo },
  };
}

/** Whose name a person's commits in a project's workspaces bear. Addresses stay out of the log. */
export async function authorIn({ log, project }: WorkspaceName): Promise<GitAuthor | undefined> {
  const { owner } = (await projectNow(log, project)).state;
  const account = owner === LOCAL_OWNER ? null : await findAccount(log, owner);
  return account?.email ? { name: account.name ?? account.email, email: account.email } : undefined;
}

async function locatePane(name: PaneName, kind: PaneKind): Promise<PaneSite> {
  const { known, site, position } = await locate(name);
  const panes = panesOf(known.layout).filter((pane) => pane.kind === kind);
  const pane = panes.find(({ id }) => id === name.pane);
  if (pane) return { ...site, position, pane: pane.id, url: pane.url };
  const others = panes.map(({ id, title }) => `${id} (${title})`).join(', ') || 'none';
  throw new HttpProblem(404, `There is no ${kind} "${name.pane}". The ${kind}s are: ${others}.`);
}

/** Asks a host, and throws whatever goes wrong as a problem. */
export function askAt<R extends HostRequest>(
  log: EventLog,
  host: string,
  request: R,
  input: HostInput<R>,
): Promise<HostResult<R>> {
  return askHost(log, host, request, input, ANSWER_MS).catch((cause: unknown) => {
    if (cause instanceof RefusalError) throw refusalProblem(cause);
    if (cause instanceof JobFailure) throw new HttpProblem(409, cause.message);
    const remedy = 'Try again, and see that its agent-runner is running.';
    throw new HttpProblem(503, `The host "${host}" gave no answer. ${remedy}`, { cause });
  });
}

/** Asks the host of a pane, which must be open and of this kind. */
export async function askPane<R extends HostRequest>(
  name: PaneName,
  kind: PaneKind,
  request: R,
  more: Omit<HostInput<R>, keyof PaneSite>,
): Promise<HostResult<R>> {
  const site = await locatePane(name, kind);
  return askAt(name.log, site.workspace.host, request, { ...more, ...site } as HostInput<R>);
}
