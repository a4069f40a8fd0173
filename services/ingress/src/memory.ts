// The caller's own memory. The API, MCP and the chats all come through here.
import { basename, isAbsolute } from 'node:path';
import { actorOf } from '@bloom/access';
import {
  aggregates,
  type Command,
  type memoryRoutes,
  type MemoryView,
  plainUrl,
  type RouteResponse,
  URL_LIKE,
  WhichMemory,
} from '@bloom/contracts';
import {
  findEntry,
  findMemory,
  findSame,
  type MemoryState,
  noSuchEntry,
  rememberedAs,
  statedLesson,
} from '@bloom/domain';
import { ANY_HOST } from '@bloom/event-log';
import { HttpProblem, refusalProblem } from '@bloom/http';
import { type Handler, listOf } from './accounts/call.ts';
import { checkRole } from './guard.ts';
import { projectNow } from './panes/sites.ts';
import { resolveSettings } from './settings/resolve.ts';
import { stateNow } from './states.ts';
import { refusePastedSecrets } from './writes/pasted-secrets.ts';
import { submitEnvelope } from './writes/submit.ts';
import { accountOf, type Write } from './writes/write.ts';

type Asker = Write<unknown>;
type Named = Pick<MemoryView, 'repo' | 'name'>;
type Changed = Promise<RouteResponse<'addLesson'>>;

/** A lesson is checked for the stored credentials of this many of its repo's newest projects. */
const PROJECTS_CHECKED = 20;

export const memoryNow = async (asker: Pick<Asker, 'log' | 'caller'>) =>
  (await stateNow<MemoryState>(asker.log, aggregates.memory(accountOf(asker)))).state;

function tellMemory(asker: Asker, command: Command) {
  const { log, key, caller } = asker;
  const aggregate = aggregates.memory(accountOf(asker));
  return submitEnvelope(log, { key, aggregate, actor: actorOf(caller), command });
}

async function reposOf(asker: Asker, project: string): Promise<Named[]> {
  await checkRole(asker, asker.caller, project, 'owner');
  const { state } = await projectNow(asker.log, project);
  return state.repos.flatMap(({ source }) => rememberedAs(state, source.name) ?? []);
}

/** A path or a URL may be of a repo that no project has used yet. */
async function reposMeant(asker: Asker, { repo: wanted, project }: WhichMemory): Promise<Named[]> {
  const known = project ? await reposOf(asker, project) : (await memoryNow(asker)).repos;
  if (wanted === undefined) return known;
  const address = URL_LIKE.test(wanted) ? plainUrl(wanted) : wanted;
  const found = known.filter(({ repo, name }) => repo === address || name === wanted);
  if (found.length > 0) return found;
  if (!project && URL_LIKE.test(wanted)) return [{ repo: address, name: basename(address) }];
  if (project || !isAbsolute(wanted))
    throw new HttpProblem(404, 'No project of yours has that repo. Give its full path or its URL.');

  const body = { repos: [{ name: basename(wanted), path: wanted }] };
  const needs = { agents: [], nothing: true };
  const resolved = await resolveSettings({ ...asker, body }, needs, { inspect: true });
  return [{ repo: resolved.found[0]?.location?.path ?? wanted, name: basename(wanted) }];
}

export async function listMemory(asker: Asker, which: WhichMemory): Promise<MemoryView[]> {
  const [repos, memory] = await Promise.all([reposMeant(asker, which), memoryNow(asker)]);
  return repos.map(({ repo, name }) => ({
    repo,
    name,
    entries: findMemory(memory, repo)?.entries ?? [],
  }));
}

/** The one repo that a lesson is for. It throws if the lesson holds a secret. */
export async function placeFor(asker: Asker, which: WhichMemory, text: string): Promise<Named> {
  const repos = await reposMeant(asker, which);
  const [only, other] = repos;
  if (!only || other) {
    const among = other ? `: ${repos.map(({ repo }) => repo).join(', ')}` : '';
    throw new HttpProblem(422, `Say which repo the lesson is for${among}.`);
  }
  const { projects = [] } = findMemory(await memoryNow(asker), only.repo) ?? {};
  const account = accountOf(asker);
  for (const project of new Set([which.project, ...projects.slice(-PROJECTS_CHECKED)]))
    await refusePastedSecrets(asker, { account, project }, { text });
  // No project may have used this checkout yet.
  if (isAbsolute(only.repo)) {
    const place = {
      path: only.repo,
      host: ANY_HOST,
      defaultBranch: 'main',
      delivery: 'git',
    } as const;
    await refusePastedSecrets(asker, { account }, { text }, [{ name: only.name, ...place }]);
  }
  return { repo: only.repo, name: only.name };
}

export async function addLesson(asker: Asker, which: WhichMemory, text: string): Changed {
  const { repo, name } = await placeFor(asker, which, text);
  await tellMemory(asker, { type: 'AddLesson', data: { repo, name, text } });
  const { entries = [] } = findMemory(await memoryNow(asker), repo) ?? {};
  const entry = findSame(entries, statedLesson(text));
  if (!entry) throw new HttpProblem(409, 'The lesson was removed again as it was added.');
  return { repo, entry };
}

export async function entryNamed(asker: Asker, id: string): Changed {
  const found = findEntry(await memoryNow(asker), id);
  if (!found) throw refusalProblem(noSuchEntry(id));
  return found;
}

export async function acceptLesson(asker: Asker, entry: string): Changed {
  await entryNamed(asker, entry);
  await tellMemory(asker, { type: 'AcceptLesson', data: { entry } });
  return entryNamed(asker, entry);
}

export async function removeMemory(asker: Asker, entry: string): Changed {
  const removed = await entryNamed(asker, entry);
  await tellMemory(asker, { type: 'RemoveMemory', data: { entry } });
  return removed;
}

export const memoryHandlers: { [N in keyof typeof memoryRoutes]: Handler<N> } = {
  listMemory: async (call) => listOf(await listMemory(call, WhichMemory.parse(call.request.query))),
  addLesson: (call) => addLesson(call, call.body, call.body.text),
  acceptLesson: (call) => acceptLesson(call, call.params.entry),
  removeMemory: (call) => removeMemory(call, call.params.entry),
};
