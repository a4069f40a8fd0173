import { z } from 'zod';
import { Link } from '../github.ts';
import { Layout, LayoutChange } from '../panes.ts';
import { Prompt, SessionSettings } from '../sessions.ts';
import { TranscriptEntry } from '../transcript.ts';
import { Stake, Tried, workspaceCommands as commands } from '../workspaces.ts';
import { List, None, page, Read, read, Stream, streamed, write, Written } from './route.ts';

export const SessionView = SessionSettings.extend({
  id: z.string(),
  name: z.string(),
  agent: z.string(),
  simulated: z.boolean(),
  /** `waiting`: it has a prompt, and `waitingFor` says what holds that up. */
  status: z.enum(['idle', 'working', 'waiting']),
  waitingFor: z.string().nullable(),
  /** Prompts whose turns have not begun. */
  queued: z.array(Prompt),
  rules: z.array(z.string()),
  /** How its last turn ended, where that was not by finishing. */
  ending: z.object({ outcome: z.enum(['failed', 'stopped']), text: z.string() }).nullable(),
  /** The prompt of its last turn, if that failed. */
  failedPrompt: Prompt.nullable(),
  spentUsd: z.number(),
});
export type SessionView = z.infer<typeof SessionView>;

export const WorkspaceView = z.object({
  id: z.string(),
  project: z.string(),
  name: z.string(),
  repo: z.string(),
  /** Null while it has no folder. */
  path: z.string().nullable(),
  host: z.string().nullable(),
  branch: z.string(),
  target: z.string(),
  archived: z.boolean(),
  status: z.enum(['preparing', 'ready', 'working', 'merging', 'archiving', 'archived']),
  waitingFor: z.string().nullable(),
  /** Why the last thing that was asked of it could not be done. */
  problem: z.string().nullable(),
  /** What kept the last request to archive it from going on or, once archived, what was lost. */
  atStake: z.array(Stake),
  branchDeleted: z.boolean(),
  startedBy: z.enum(['hand', 'task']),
  /** The task that it was cut for, or that last took it to the merge queue. */
  task: z.string().nullable(),
  /** Set where it is only for trying work out. It cannot be merged. */
  tries: Tried.nullable(),
  /** What `setup` printed, if it failed when it last ran. */
  setupFailure: z.string().nullable(),
  /** The commit that last landed its work. */
  commit: z.string().nullable(),
  /** As Bloom last saw it. */
  pullRequest: Link.extend({ state: z.enum(['open', 'closed', 'merged']) }).nullable(),
  prompt: z.string().nullable(),
  sessions: z.array(SessionView),
  layout: Layout,
  createdAt: z.string(),
});
export type WorkspaceView = z.infer<typeof WorkspaceView>;

const project = '/api/projects/:id';
export const WORKSPACE_PATH = `${project}/workspaces/:workspace` as const;
const workspace = WORKSPACE_PATH;
const session = `${workspace}/sessions/:session` as const;
const inPath = { workspace: true } as const;

export const workspaceRoutes = {
  setHidden: write(`${project}/hidden`, 'Hide a project, or show it', commands.SetHidden),

  listAllWorkspaces: read('/api/workspaces', 'List all workspaces', List, page(WorkspaceView)),
  listWorkspaces: read(`${project}/workspaces`, 'List workspaces', List, page(WorkspaceView)),
  getWorkspace: read(workspace, 'Read a workspace', Read, WorkspaceView),
  startWorkspace: {
    ...write(`${project}/workspaces`, 'Start a workspace', commands.StartWorkspace.omit(inPath)),
    response: Written.extend({ workspace: z.string() }),
  },
  tryWork: {
    ...write(
      `${project}/try`,
      'Get a workspace in which to run work before it lands',
      commands.TryWork,
    ),
    response: Written.extend({ workspace: z.string() }),
  },
  renameWorkspace: write(
    `${workspace}/rename`,
    'Rename a workspace',
    commands.RenameWorkspace.omit(inPath),
  ),
  mergeWorkspace: write(
    `${workspace}/merge`,
    "Send a workspace's work through verify, review and the merge queue",
    commands.MergeWorkspace.omit({ ...inPath, standing: true }),
  ),
  archiveWorkspace: write(
    `${workspace}/archive`,
    "Delete a workspace's folder, unless something is at stake",
    commands.ArchiveWorkspace.omit(inPath),
  ),
  restoreWorkspace: write(`${workspace}/restore`, 'Cut a workspace again from its branch', None),
  rerunSetup: write(`${workspace}/setup`, "Run the repo's `setup` in a workspace again", None),
  changeLayout: {
    ...write(`${workspace}/layout`, 'Change the tabs and panes', LayoutChange),
    response: Written.extend({ id: z.string().describe('Of any new pane, tab and session.') }),
  },

  configureSession: {
    ...write(session, "Change a session's model, effort or mode", SessionSettings.partial()),
    method: 'PATCH',
  },
  sendPrompt: write(`${session}/prompts`, 'Send a prompt', Prompt),
  removeRule: write(
    `${session}/rules/remove`,
    'Take back a rule that was always allowed in a session',
    commands.RemoveRule.pick({ rule: true }),
  ),
  stopTurn: {
    ...write(`${session}/stop`, "Stop a session's turn, and take back its queued prompts", None),
    response: Written.extend({
      queued: z.array(Prompt).describe('The prompts whose turns had not begun, oldest first.'),
    }),
  },
  streamSession: streamed(
    read(`${session}/transcript`, "Stream a session's transcript", Stream, TranscriptEntry),
  ),
} as const;
