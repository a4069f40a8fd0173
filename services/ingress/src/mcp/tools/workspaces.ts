import {
  DiffId,
  type ProjectView,
  routes,
  Text,
  Title,
  type WorkspaceView,
} from '@bloom/contracts';
import { code, some } from '@bloom/domain';
import { ANY_HOST } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import { z } from 'zod';
import { checkRole } from '../../guard.ts';
import { reviewWorkspace, workspaceDiff } from '../../panes/files.ts';
import { askAt } from '../../panes/sites.ts';
import { all, read } from '../../reads.ts';
import { settled, type ToolCall, write } from '../call.ts';
import { asPerson } from '../consent.ts';
import type { Place } from '../naming.ts';
import { workspaceNamed } from '../naming.ts';
import { type Started, startAsAgent, startOnce } from '../starting.ts';
import {
  paneTool,
  paramsOf,
  projectsTool,
  projectTool,
  siteOf,
  workspace,
  workspaceTool,
} from '../tool.ts';

/** A list waits this long for a folder that is just being cut. */
const CUT_MS = 5000;
/** A client's model reads the whole of a result. */
const PATCH_CHARACTERS = 100_000;

function describe({ sessions, ...view }: WorkspaceView) {
  const { id, project, name, path, branch, target, repo, archived, status, waitingFor } = view;
  const { problem, task, commit, pullRequest } = view;
  return {
    ...{ id, project, name, path, branch, target, repo, archived, status, waitingFor },
    ...{ problem, task, commit, pullRequest },
    sessions: sessions.map(({ id, name, agent, simulated, status, waitingFor, ending }) => ({
      id,
      name,
      agent,
      simulated,
      status,
      waitingFor,
      ending,
    })),
  };
}

const isBeingCut = ({ path, status, problem }: WorkspaceView) =>
  path === null && status === 'preparing' && problem === null;

function workspacesOf(call: ToolCall, id: string) {
  const look = () => all(call, 'listWorkspaces', { id });
  return settled(call, id, look, (seen) => !seen.some(isBeingCut), CUT_MS);
}

async function whenCut(call: ToolCall, id: string, { workspace, repeated }: Started) {
  const look = () => read(call, 'getWorkspace', { id, workspace });
  return { ...describe(await settled(call, id, look, (seen) => !isBeingCut(seen))), repeated };
}

/** Gives the workspaces with their pull requests as they are now, and says what was not seen. */
async function lookAtGitHub(call: ToolCall, projects: ProjectView[], workspaces: WorkspaceView[]) {
  const pulls = new Map<WorkspaceView, object | null>();
  const missed: string[] = [];
  let looked = false;
  const repos = projects.flatMap(({ id, repos }) =>
    repos.map((repo) => ({ ...repo, project: id })),
  );
  for (const { project, name: repo, github } of repos) {
    const own = workspaces.filter((each) => each.project === project && each.repo === repo);
    if (own.length === 0) continue;
    try {
      if (!github)
        throw new HttpProblem(409, 'It is not connected; `bloom github connect` does that.');
      const branches = own.map(({ branch, pullRequest }) => ({
        branch,
        offered: pullRequest?.number ?? null,
      }));
      const input = { project, name: github.name, branches };
      const found = await askAt(call.log, ANY_HOST, 'FindPulls', input);
      own.forEach((each, index) => pulls.set(each, found[index] ?? null));
      looked = true;
    } catch (error) {
      if (!(error instanceof HttpProblem)) throw error;
      missed.push(`Did not look at GitHub for ${repo}. ${error.message}`);
    }
  }
  const note =
    missed.join('\n') ||
    (looked ? 'Looked at GitHub just now.' : 'Did not look at GitHub: there is no workspace.');
  return { pulls, github: { looked: looked && missed.length === 0, note } };
}

const NOT_LOOKED = {
  looked: false,
  note: 'Did not look at GitHub, so pull requests are as Bloom last saw them. include_github looks.',
};

/** The owner allows the change as it is when they are asked, and not what the turn may yet add to it. */
async function mergeWithConsent(call: ToolCall, place: Place, byAgent: boolean): Promise<void> {
  const { id, name, target } = place.workspace;
  const diff = await workspaceDiff({ log: call.log, ...siteOf(place) });
  // A question is stored, and this change has yet to pass the gate, so only its files are named.
  const files = [...diff.patch.matchAll(/^diff --git .* "?b\/(.*?)"?$/gm)].map(
    ([, path = '']) => path,
  );
  const shown = code(`bloom workspace diff ${id}`);
  const to = `merge ${code(name)} into ${code(target)}, as ${shown} shows it`;
  const allowed = await asPerson(call, { ...siteOf(place), to, quoting: some(files, 20) });
  await write(allowed, 'mergeWorkspace', paramsOf(place), { byAgent, reviewed: diff.id });
}

const { name, repo, agent, model, effort } = routes.startWorkspace.body.shape;

const STARTING = {
  name: 'workspace_start',
  description:
    'Start a workspace on a branch of its own, and give its agent a prompt. The same prompt and name again give the first workspace, until that is archived. At most six starts in fifteen minutes.',
  input: {
    prompt: Text.describe(
      'All that the agent needs to know: it sees nothing of your conversation.',
    ),
    ...{ name, repo, agent, model, effort },
  },
  effect: 'changes',
} as const;

export const workspaceTools = [
  projectsTool({
    name: 'workspace_list',
    description: 'List workspaces, each with its project, folder, branch and state.',
    input: {
      include_github: z
        .boolean()
        .default(false)
        .describe('Ask GitHub for pull requests and checks.'),
      include_archived: z.boolean().default(false).describe('These have no folder.'),
    },
    effect: 'reads',
    async run(call, args, projects) {
      const known = (await Promise.all(projects.map(({ id }) => workspacesOf(call, id)))).flat();
      const listed = known.filter(({ archived }) => args.include_archived || !archived);
      if (!args.include_github) return { workspaces: listed.map(describe), github: NOT_LOOKED };

      const { pulls, github } = await lookAtGitHub(call, projects, listed);
      const workspaces = listed.map((workspace) => ({
        ...describe(workspace),
        ...(pulls.has(workspace) && { pullRequest: pulls.get(workspace) }),
      }));
      return { workspaces, github };
    },
  }),

  {
    ...projectTool({
      ...STARTING,
      run: async (call, body, project) =>
        whenCut(call, project.id, await startOnce(call, project, body)),
    }),
    ...paneTool({
      ...STARTING,
      description: `${STARTING.description} It gets your repo, agent and mode. The owner is asked first if you name another repo or agent, or if your commands need their yes.`,
      run: async (call, body, place) =>
        whenCut(call, place.workspace.project, await startAsAgent(call, place, body)),
    }),
  },

  projectTool({
    name: 'workspace_stop',
    description:
      "Stop a workspace's turns. Their edits stay. It returns the prompts that were queued, which will not run.",
    input: { workspace },
    effect: 'changes',
    async run(call, args, { id }) {
      await checkRole(call, call.caller, id, 'owner');
      const workspace = await workspaceNamed(call, id, args.workspace);
      const params = paramsOf({ workspace });
      const queued = [];
      for (const { id: session, status } of workspace.sessions) {
        if (status === 'idle') continue;
        const stopped = await write(call, 'stopTurn', { ...params, session }, {});
        queued.push(...stopped.queued.map((prompt) => ({ session, ...prompt })));
      }
      return { ...describe(await read(call, 'getWorkspace', params)), queued };
    },
  }),

  workspaceTool({
    name: 'workspace_rename',
    description: 'Rename a workspace. Its branch and folder stay as they are.',
    input: { name: Title },
    effect: 'changes',
    async run(call, { name }, place) {
      await write(call, 'renameWorkspace', paramsOf(place), { name });
      return describe(await read(call, 'getWorkspace', paramsOf(place)));
    },
  }),

  workspaceTool({
    name: 'workspace_diff',
    description:
      'Read all that a workspace would merge, uncommitted edits included. Its id names that exact change, for workspace_merge.',
    input: {},
    effect: 'reads',
    async run(call, _, place) {
      const diff = await reviewWorkspace({ log: call.log, ...siteOf(place) }, call.caller);
      const cut = diff.cut || diff.patch.length > PATCH_CHARACTERS;
      return { ...diff, patch: diff.patch.slice(0, PATCH_CHARACTERS), cut };
    },
  }),

  workspaceTool({
    name: 'workspace_merge',
    description:
      "Send a workspace's work through verify, review and the merge queue. It returns before the work lands. Without `reviewed`, the workspace's agent first finishes the work off. If what would land differs from the diff that was read, the owner is asked. From inside the workspace it asks the owner first, and begins when your turn ends.",
    input: {
      reviewed: DiffId.optional().describe('The id from workspace_diff: merge exactly that.'),
    },
    effect: 'changes',
    async run(call, { reviewed }, place) {
      const params = paramsOf(place);
      const byAgent = reviewed === undefined;
      if (call.caller.kind === 'person')
        await write(call, 'mergeWorkspace', params, { byAgent, reviewed });
      else await mergeWithConsent(call, place, byAgent);
      return describe(await read(call, 'getWorkspace', params));
    },
  }),
];
