import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useWrite } from './cache.ts';
import { api, at, result } from './client.ts';
import { everything } from './reads.ts';
import type { LayoutChange, Task, Workspace } from './resources.ts';

/** The path parameters of a workspace's routes. */
export const pathOf = ({ project, id }: Workspace) => ({ id: project, workspace: id });

/** Those of every project, the newest first. */
export const useWorkspaces = () =>
  useQuery({
    queryKey: ['all', 'workspaces'],
    queryFn: async () => {
      const all = await everything((query) =>
        result(api.GET('/api/workspaces', { params: { query } })),
      );
      return all.sort((a, b) => b.createdAt.localeCompare(a.createdAt));
    },
  });

export const useWorkspaceOf = ({ project, id }: Task) =>
  useWorkspaces().data?.find((each) => each.project === project && each.task === id);

export const useWorkspace = (id: string, workspace: string) =>
  useQuery({
    queryKey: ['project', id, `workspace ${workspace}`],
    queryFn: () =>
      result(api.GET('/api/projects/{id}/workspaces/{workspace}', at({ id, workspace }))),
  });

/** A merge is held to the diff that was last read, so it is read only when a person asks for it. */
export const useWorkspaceDiff = (workspace: Workspace) =>
  useQuery({
    queryKey: ['workspace diff', workspace.id, workspace.commit],
    queryFn: () =>
      result(api.GET('/api/projects/{id}/workspaces/{workspace}/diff', at(pathOf(workspace)))),
    gcTime: 0,
    staleTime: 'static',
  });

const COUNT_EVERY_MS = { working: 5000, otherwise: 15_000 };

/** Files change with no event, so they are counted every so often, and whenever a turn ends. */
export const useChangeCounts = (workspace: Workspace, enabled: boolean) =>
  useQuery({
    queryKey: ['workspace counts', workspace.id, workspace.status, workspace.commit],
    queryFn: () =>
      result(api.GET('/api/projects/{id}/workspaces/{workspace}/changes', at(pathOf(workspace)))),
    enabled,
    gcTime: 0,
    placeholderData: keepPreviousData,
    refetchInterval: COUNT_EVERY_MS[workspace.status === 'working' ? 'working' : 'otherwise'],
    refetchOnWindowFocus: 'always',
  });

export const changeLayout = (workspace: Workspace, body: LayoutChange) =>
  result(
    api.POST('/api/projects/{id}/workspaces/{workspace}/layout', {
      ...at(pathOf(workspace)),
      body,
    }),
  );

export const useLayoutChange = (workspace: Workspace) =>
  useWrite((change: LayoutChange) => changeLayout(workspace, change));

/** An MCP client changes them with no event, so they are read again on coming back to the page. */
export const useQuickPrompts = () =>
  useQuery({
    queryKey: ['quick prompts'],
    queryFn: async () => (await result(api.GET('/api/quick-prompts'))).items,
    refetchOnWindowFocus: 'always',
  });
