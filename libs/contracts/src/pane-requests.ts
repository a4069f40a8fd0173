import { z } from 'zod';
import {
  BrowserAction,
  Media,
  PageState,
  paneRoutes,
  TerminalOutput,
  TerminalSize,
} from './api/panes.ts';
import { None } from './api/route.ts';
import { Workspace } from './delivery.ts';
import { CommitId, ProjectId } from './names.ts';
import { Repo } from './settings.ts';

export const TerminalKey = z.enum([
  ...['enter', 'tab', 'shift-tab', 'escape', 'backspace', 'delete', 'space'],
  ...['up', 'down', 'left', 'right', 'home', 'end', 'page-up', 'page-down'],
  ...[
    'ctrl-a',
    'ctrl-c',
    'ctrl-d',
    'ctrl-e',
    'ctrl-k',
    'ctrl-l',
    'ctrl-r',
    'ctrl-u',
    'ctrl-w',
    'ctrl-z',
  ],
] as const);
export type TerminalKey = z.infer<typeof TerminalKey>;

export const Opener = z.enum(['file_manager', 'editor', 'browser']);
export type Opener = z.infer<typeof Opener>;

export const WorkspaceSite = z.object({ project: ProjectId, workspace: Workspace, repo: Repo });
export type WorkspaceSite = z.infer<typeof WorkspaceSite>;

export const PaneSite = WorkspaceSite.extend({
  pane: z.string(),
  /** Where a browser opens. */
  url: z.string().nullable(),
  /** The pane was open at this position of the log. Its host reads on from there. */
  position: z.int(),
});
export type PaneSite = z.infer<typeof PaneSite>;

/** The project's owner, where that is not the operator, whose git identity a workspace is cut with. */
export const GitAuthor = z.object({ name: z.string(), email: z.string() });
export type GitAuthor = z.infer<typeof GitAuthor>;

const waitSeconds = z.number().min(0).max(25);

/** agent-runner answers these. All text in their results is redacted, but for `ReadTerminal`'s. */
export const paneRequests = {
  StartTerminal: {
    input: PaneSite.extend({ ...TerminalSize.partial().shape, author: GitAuthor.optional() }),
    result: None,
  },
  ReadTerminal: { input: PaneSite.extend({ from: z.int(), waitSeconds }), result: TerminalOutput },
  ReadTerminalText: {
    input: PaneSite.extend({ lines: z.int().positive() }),
    result: TerminalOutput.pick({ running: true, exitCode: true }).extend({ text: z.string() }),
  },
  TerminalProgram: { input: PaneSite, result: paneRoutes.getTerminalProgram.response },
  /** Resizes, then types `data`, then presses `key`. */
  WriteTerminal: {
    input: PaneSite.extend({
      ...paneRoutes.writeTerminal.body.shape,
      key: TerminalKey.optional(),
      /** Set where an agent types, so that the commits that it makes there bear its name. */
      agent: z.string().optional(),
    }),
    result: None,
  },

  /** With no action it only says where the browser is. */
  DriveBrowser: { input: PaneSite.extend({ act: BrowserAction.optional() }), result: PageState },
  ViewBrowser: {
    input: PaneSite.extend({ seen: z.string().optional(), waitSeconds }),
    result: paneRoutes.viewBrowser.response,
  },
  ReadPageText: {
    input: PaneSite,
    result: PageState.extend({ text: z.string(), cut: z.boolean() }),
  },

  WorkspaceDiff: {
    input: WorkspaceSite.extend({
      /** Heads whose changes have landed, perhaps by squash. */
      merged: z.array(CommitId),
      author: GitAuthor.optional(),
    }),
    result: paneRoutes.getWorkspaceDiff.response,
  },
  WorkspaceFiles: { input: WorkspaceSite, result: paneRoutes.listWorkspaceFiles.response },
  AttachFile: {
    input: WorkspaceSite.extend(paneRoutes.attachFile.body.shape),
    result: paneRoutes.attachFile.response,
  },
  ReadMedia: { input: WorkspaceSite.extend({ path: z.string() }), result: Media },
  /** Checks the file, and adds it to the transcript `thread`. */
  ShowMedia: {
    input: WorkspaceSite.extend({
      path: z.string(),
      thread: z.string(),
      source: z.string(),
      caption: z.string(),
    }),
    result: z.object({ path: z.string(), type: z.string() }),
  },
  Reveal: {
    /** `path` is a folder or, for a browser, an address. */
    input: z.object({ path: z.string().regex(/^(\/|https?:\/\/)/), opener: Opener }),
    result: z.object({ path: z.string(), program: z.string() }),
  },
} as const;
