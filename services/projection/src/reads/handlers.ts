import type { Caller } from '@bloom/access';
import {
  aggregates,
  type Graph,
  LogId,
  PRODUCT_OWNER_LOG,
  type RouteName,
  type RouteParams,
  type Routes,
  TESTER_LOG,
  threadOf,
  type WorkspaceView,
} from '@bloom/contracts';
import { lifecycleGuards } from '@bloom/domain';
import { type EventLog, logEnd, readChecks, transcriptEnd } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import type { z } from 'zod';
import { readDiff } from '../dashboard/diff.ts';
import { readPicture, readWireframe } from '../dashboard/pictures.ts';
import type { Database, ResourceTable } from '../database/schema.ts';
import type { Follower } from '../follower.ts';
import { explain } from '../why/explain.ts';
import { readCheckFile } from './check-files.ts';
import type { Past } from './past.ts';
import type { Resources } from './resources.ts';
import type { ServerSentEvent } from './server-sent-events.ts';
import type { SharedReads } from './shared-reads.ts';
import { storyStream } from './story.ts';
import {
  eventStream,
  startOf,
  type StreamOptions,
  transcriptStream,
  watchLosses,
} from './streams.ts';

export interface Sources {
  db: Database;
  log: EventLog;
  follower: Follower;
  past: Past;
  shared: SharedReads;
}

export interface Read<Query> extends Sources {
  caller: Caller;
  resources: Resources;
  params: RouteParams;
  query: Query;
  lastEventId: unknown;
  signal: AbortSignal;
}

/** JSON text, a file, or a stream. */
export type Answer = string | Buffer | AsyncIterable<ServerSentEvent>;

type ReadName = {
  [N in RouteName]: Routes[N] extends { ingress: true }
    ? never
    : Routes[N]['method'] extends 'GET'
      ? N
      : never;
}[RouteName];
type ReadOf<N extends ReadName> = Read<z.infer<Routes[N]['query']>>;

const streamOptions = ({ query, lastEventId, signal }: ReadOf<'streamEvents'>): StreamOptions => ({
  follow: query.follow === 'true',
  start: startOf(lastEventId, query.from),
  signal,
});

async function streamEvents(read: ReadOf<'streamAllEvents'>, options = streamOptions(read)) {
  // "The present" is LOG's, which the read models may be a moment behind.
  if (!options.follow) await read.follower.reach((await logEnd(read.log)).position, read.signal);
  const { db, caller, params, query } = read;
  // Before the response begins, so that no loss falls between the caller's next read and the watch.
  const watches = query.losses === 'true' && caller.kind === 'person';
  const lost = watches ? await watchLosses(db, caller.id) : undefined;
  return eventStream(read, { caller, project: params.id, lost }, options);
}

async function streamStory(read: ReadOf<'streamStory'>): Promise<Answer> {
  const { start, ...options } = streamOptions(read);
  const after = start === 'now' ? { position: read.follower.position } : start;
  const events = await streamEvents(read, { ...options, start: { position: 0 } });
  return storyStream(read.params.id, events, after);
}

/** Nothing in an archived project waits for a person, so its questions show only in the history. */
const listQuestions = ({ resources, params, query }: ReadOf<'listQuestions'>) =>
  resources.page('questions', {
    ...query,
    project: params.id,
    status: query.status === 'all' ? undefined : query.status,
    unarchived: query.status === 'open',
  });

const listOf =
  (table: ResourceTable) =>
  ({ resources, params, query }: ReadOf<'listMessages'>) =>
    resources.page(table, { ...query, project: params.id });

/** One handler for each read in `routes`; the type sees that none is missing. */
export const handlers: { [N in ReadName]: (read: ReadOf<N>) => Promise<Answer> } = {
  listProjects: ({ resources, query }) => resources.page('projects', query),
  getProject: ({ resources, past, params: { id }, query: { at } }) =>
    at === undefined ? resources.one('projects', id, id) : past.project(id, at),
  getSettings: ({ resources, params: { id } }) => resources.one('settings', id, id),
  getCost: ({ resources, params: { id } }) => resources.one('costs', id, id),
  async getWorkflow({ resources, params: { id } }) {
    const view = JSON.parse(await resources.one('workflows', id, id)) as {
      definition: Graph | null;
    };
    return JSON.stringify({
      ...view,
      guards: view.definition ? lifecycleGuards(view.definition) : {},
    });
  },

  getHeartbeat: async ({ log, params }) =>
    JSON.stringify(await readChecks(log, aggregates.project(params.id))),

  listMessages: listOf('messages'),
  streamProductOwner(read) {
    const { results, call } = read.query;
    const name = { project: read.params.id, task: PRODUCT_OWNER_LOG };
    return transcriptStream(
      read.log,
      name,
      streamOptions(read),
      (entry) =>
        (results === 'true' || entry.kind !== 'tool_result') &&
        (call === undefined || entry.call === call),
    );
  },
  getDraft: ({ resources, params }) => resources.one('drafts', params.id, params.draft),

  listPrds: listOf('prds'),
  listDecisions: listOf('decisions'),
  async getGraph({ resources, past, params: { id } }) {
    await resources.one('projects', id, id);
    return past.graph(id);
  },
  listLandings: ({ resources, params, query: { task, ...query } }) =>
    resources.page('landings', { ...query, project: params.id, status: task }),
  why: async (read) => JSON.stringify(await explain(read, read.query)),

  getReport: ({ resources, params: { id } }) => resources.one('reports', id, id),
  listReports: listOf('reports'),
  getCheckFile: ({ log, resources, params }) =>
    readCheckFile({ log, resources }, params.id, params.hash),
  streamTester: (read) =>
    transcriptStream(read.log, { project: read.params.id, task: TESTER_LOG }, streamOptions(read)),

  listTasks: ({ resources, past, params: { id }, query: { at, ...query } }) =>
    at === undefined
      ? resources.page('tasks', { ...query, project: id })
      : past.tasks(id, at, query),
  getTask: ({ resources, past, params: { id, task }, query: { at } }) =>
    at === undefined ? resources.one('tasks', id, task) : past.task(id, at, task),
  getDiff: async (read) => JSON.stringify(await readDiff(read)),
  getWireframe: readWireframe,
  getPicture: readPicture,
  async streamTranscript(read) {
    const { id: project, task } = read.params;
    await read.resources.one('tasks', project, task);
    return transcriptStream(read.log, { project, task }, streamOptions(read));
  },
  async streamLog(read) {
    const name = { project: read.params.id, task: read.params.log };
    if (!LogId.safeParse(name.task).success || (await transcriptEnd(read.log, name)) === 0) {
      throw new HttpProblem(404, `The project has no log ${JSON.stringify(name.task)}.`);
    }
    return transcriptStream(read.log, name, streamOptions(read));
  },

  listAllWorkspaces: listOf('workspaces'),
  listWorkspaces: listOf('workspaces'),
  getWorkspace: ({ resources, params }) => resources.one('workspaces', params.id, params.workspace),
  async streamSession(read) {
    const { id: project, workspace, session } = read.params;
    const view = JSON.parse(
      await read.resources.one('workspaces', project, workspace),
    ) as WorkspaceView;
    if (!view.sessions.some(({ id }) => id === session)) {
      throw new HttpProblem(404, `There is no session ${JSON.stringify(session)}.`);
    }
    return transcriptStream(read.log, { project, task: threadOf(session) }, streamOptions(read));
  },

  listAllQuestions: listQuestions,
  listQuestions,
  getQuestion: ({ resources, params }) => resources.one('questions', params.id, params.question),

  streamStory,
  streamEvents,
  streamAllEvents: streamEvents,
};
