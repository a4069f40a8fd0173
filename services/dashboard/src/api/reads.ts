import { keepPreviousData, queryOptions, skipToken, useQuery } from '@tanstack/react-query';
import { api, at, result } from './client.ts';
import type { Project, Task } from './resources.ts';

// A key's first word says what makes it stale: `all`, any project's event; `project`, its own.

const PAGE = 1000;
const HEARTBEAT_MS = 30_000;

interface Page<T> {
  items: T[];
  next: string | null;
}
type Paging = { limit: number; cursor?: string };

export async function everything<T>(page: (query: Paging) => Promise<Page<T>>): Promise<T[]> {
  const all: T[] = [];
  let cursor: string | undefined;
  do {
    const { items, next } = await page({ limit: PAGE, cursor });
    all.push(...items);
    cursor = next ?? undefined;
  } while (cursor);
  return all;
}

const within = <Query>(id: string, query: Query) => ({ params: { path: { id }, query } });

const ofProject = <T>(id: string, name: string, queryFn: () => Promise<T>) =>
  queryOptions({ queryKey: ['project', id, name], queryFn });

export const useProjects = () =>
  useQuery({
    queryKey: ['all', 'projects'],
    queryFn: async () => {
      const all = await everything((query) =>
        result(api.GET('/api/projects', { params: { query } })),
      );
      return all.sort((a, b) => b.createdAt.localeCompare(a.createdAt));
    },
  });

export const useOpenQuestions = () =>
  useQuery({
    queryKey: ['all', 'questions'],
    queryFn: () => everything((query) => result(api.GET('/api/questions', { params: { query } }))),
  });

const readProject = (id: string, at?: string) =>
  result(api.GET('/api/projects/{id}', within(id, { at })));

const readTasks = (id: string, at?: string) =>
  everything((query) => result(api.GET('/api/projects/{id}/tasks', within(id, { ...query, at }))));

export const useProject = (id: string) =>
  useQuery(ofProject(id, 'overview', () => readProject(id)));

export const tasksOf = (id: string) => ofProject(id, 'tasks', () => readTasks(id));
export const useTasks = (id: string) => useQuery(tasksOf(id));

/** The project and its tasks as they were at `position`. */
export function usePast(id: string, position: string | null) {
  async function read(at: string) {
    const [project, tasks] = await Promise.all([readProject(id, at), readTasks(id, at)]);
    return { project, tasks };
  }
  return useQuery({
    queryKey: ['past', id, position],
    queryFn: position === null ? skipToken : () => read(position),
    staleTime: 'static',
  });
}

export const useTask = (id: string, task: string) =>
  useQuery(
    ofProject(id, `task ${task}`, () =>
      result(api.GET('/api/projects/{id}/tasks/{task}', at({ id, task }))),
    ),
  );

/** A patch can be large, so it is read again only when its task has new work. */
export const useDiff = ({ project: id, id: task, work }: Task) =>
  useQuery({
    queryKey: ['diff', id, task, work?.base, work?.head],
    queryFn: () => result(api.GET('/api/projects/{id}/tasks/{task}/diff', at({ id, task }))),
    placeholderData: keepPreviousData,
  });

/** git has to make it, so it is read when it is opened and when a task lands, not at each event. */
export const useProjectDiff = ({ id, lastDoneAt }: Project, commit: string | undefined) =>
  useQuery({
    queryKey: ['project diff', id, commit ?? lastDoneAt],
    queryFn: () => result(api.GET('/api/projects/{id}/diff', within(id, { commit }))),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

export const useMessages = (id: string) =>
  useQuery(
    ofProject(id, 'messages', () =>
      everything((query) => result(api.GET('/api/projects/{id}/messages', within(id, query)))),
    ),
  );

export const useQuestions = (id: string) =>
  useQuery(
    ofProject(id, 'questions', () =>
      everything((query) =>
        result(
          api.GET('/api/projects/{id}/questions', within(id, { ...query, status: 'all' as const })),
        ),
      ),
    ),
  );

export const usePrds = (id: string) =>
  useQuery(
    ofProject(id, 'prds', () =>
      everything((query) => result(api.GET('/api/projects/{id}/prds', within(id, query)))),
    ),
  );

export const useDecisions = (id: string) =>
  useQuery(
    ofProject(id, 'decisions', () =>
      everything((query) => result(api.GET('/api/projects/{id}/decisions', within(id, query)))),
    ),
  );

export const useGraph = (id: string) =>
  useQuery(ofProject(id, 'graph', () => result(api.GET('/api/projects/{id}/graph', at({ id })))));

export const useReport = (id: string) =>
  useQuery(ofProject(id, 'report', () => result(api.GET('/api/projects/{id}/report', at({ id })))));

export const useCheckText = (id: string, hash: string) =>
  useQuery({
    queryKey: ['check', id, hash],
    async queryFn() {
      const options = { ...at({ id, hash }), parseAs: 'blob' } as const;
      return (await result(api.GET('/api/projects/{id}/check-files/{hash}', options))).text();
    },
    staleTime: 'static',
  });

export const useCost = (id: string) =>
  useQuery(ofProject(id, 'cost', () => result(api.GET('/api/projects/{id}/cost', at({ id })))));

export const useWorkflow = (id: string) =>
  useQuery(
    ofProject(id, 'workflow', () => result(api.GET('/api/projects/{id}/workflow', at({ id })))),
  );

export const useSetUp = (id: string) =>
  useQuery(
    ofProject(id, 'settings', () => result(api.GET('/api/projects/{id}/settings', at({ id })))),
  );

export const useMembers = (id: string) =>
  useQuery(
    ofProject(id, 'members', () => result(api.GET('/api/projects/{id}/members', at({ id })))),
  );

/** A check that finds nothing leaves no event, so this one is asked for. */
export const useHeartbeat = (id: string) =>
  useQuery({
    ...ofProject(id, 'heartbeat', () =>
      result(api.GET('/api/projects/{id}/heartbeat', at({ id }))),
    ),
    refetchInterval: HEARTBEAT_MS,
  });

export const useMemory = (project: string) =>
  useQuery(
    ofProject(project, 'memory', () =>
      result(api.GET('/api/memory', { params: { query: { project } } })),
    ),
  );
