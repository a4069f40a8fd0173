import { z } from 'zod';
import { DiffId } from '../approvals.ts';
import { WebAddress } from '../panes.ts';
import { MAX_ATTACHMENT_BYTES } from '../sessions.ts';
import { change, inIngress, None, read } from './route.ts';
import { WORKSPACE_PATH as workspace } from './workspaces.ts';

const forOwner = <R extends object>(route: R) =>
  ({ ...route, role: 'owner', unredacted: true }) as const;

export const TerminalSize = z.object({
  columns: z.int().min(2).max(1000),
  rows: z.int().min(2).max(500),
});

export const TerminalOutput = z.object({
  /** As the program printed it, escape sequences and all. */
  data: z.string(),
  /** Pass it as `from` to read on. */
  next: z.int(),
  /** `data` does not follow on from `from`: it is another shell's, or output was dropped. */
  reset: z.boolean(),
  running: z.boolean(),
  exitCode: z.int().nullable(),
});

export const PageState = z.object({ url: z.string(), title: z.string() });

export const BrowserAction = z.discriminatedUnion('action', [
  z.object({ action: z.literal('go'), url: WebAddress }),
  z.object({ action: z.enum(['reload', 'back', 'forward']) }),
  z.object({ action: z.literal('scroll'), x: z.number().default(0), y: z.number() }),
  z.object({ action: z.literal('resize'), width: z.int(), height: z.int() }),
  z.object({ action: z.literal('click'), x: z.number(), y: z.number() }),
  z.object({ action: z.literal('type'), text: z.string().max(10_000) }),
  z.object({ action: z.literal('press'), key: z.string().max(50) }),
]);
export type BrowserAction = z.infer<typeof BrowserAction>;

export const Media = z.object({ type: z.string(), base64: z.string() });

const terminal = `${workspace}/terminals/:pane` as const;
const browser = `${workspace}/browsers/:pane` as const;

/** What is only true now, on a workspace's host. ingress asks that host, outside the log. */
export const paneRoutes = {
  getWorkspaceDiff: inIngress(
    read(
      `${workspace}/diff`,
      'Read all that a workspace would merge, uncommitted edits included',
      None,
      z.object({
        id: DiffId.describe('Names this exact change, for a merge to be held to.'),
        base: z.string(),
        patch: z.string(),
        cut: z.boolean().describe('The patch is only the first 2 MiB.'),
      }),
    ),
  ),
  countChanges: inIngress(
    read(
      `${workspace}/changes`,
      'Count what a workspace would merge. Unlike reading its diff, this is no review of it',
      None,
      z.object({
        changes: z
          .object({
            id: DiffId,
            files: z.int(),
            added: z.int(),
            removed: z.int(),
            cut: z.boolean(),
          })
          .nullable()
          .describe('Null while its files cannot be read, as when it is being archived.'),
      }),
    ),
  ),
  listWorkspaceFiles: inIngress(
    read(
      `${workspace}/files`,
      "List a workspace's files, but for those that git ignores",
      None,
      z.object({
        paths: z.array(z.string()),
        cut: z.boolean().describe('These are only the first 4 MiB of paths.'),
      }),
    ),
  ),
  listBranches: inIngress(
    read(
      '/api/projects/:id/branches',
      'List the branches that a workspace can start from',
      z.object({ repo: z.string().max(200) }),
      z.object({
        branches: z.array(z.string()).describe('The 1,000 with the newest commits, newest first.'),
      }),
    ),
  ),
  attachFile: change(
    'POST',
    `${workspace}/attachments`,
    'Copy a file into a workspace, where no commit will take it',
    z.object({
      name: z.string().min(1).max(255),
      base64: z.base64().max(Math.ceil(MAX_ATTACHMENT_BYTES / 3) * 4, 'Keep a file within 20 MiB'),
    }),
    z.object({ path: z.string() }),
  ),
  getMedia: forOwner(
    inIngress(
      read(
        `${workspace}/media`,
        'Read an image or a video that lies in a workspace',
        z.object({ path: z.string().max(4096) }),
        Media,
      ),
    ),
  ),

  startTerminal: change(
    'POST',
    `${terminal}/start`,
    "Start a pane's shell, unless it is running",
    TerminalSize.partial(),
    None,
  ),
  readTerminal: forOwner(
    inIngress(
      read(
        terminal,
        'Read what a terminal has printed, waiting for more if there is none',
        z.object({
          from: z.coerce.number().int().nonnegative().default(0),
          waitSeconds: z.coerce.number().min(0).max(25).default(0),
        }),
        TerminalOutput,
      ),
    ),
  ),
  getTerminalProgram: forOwner(
    inIngress(
      read(
        `${terminal}/program`,
        'Read what closing a terminal would end',
        None,
        z.object({
          program: z.string().nullable().describe('Null where nothing but the shell is running.'),
        }),
      ),
    ),
  ),
  writeTerminal: change(
    'POST',
    `${terminal}/input`,
    'Type into a terminal, or resize it',
    z.object({ data: z.string().max(100_000).default(''), size: TerminalSize.optional() }),
    None,
  ),

  driveBrowser: change('POST', `${browser}/actions`, 'Act in a browser', BrowserAction, PageState),
  viewBrowser: forOwner(
    inIngress(
      read(
        browser,
        "Read a browser's picture, waiting until it differs from `seen`",
        z.object({
          seen: z.string().max(100).optional(),
          waitSeconds: z.coerce.number().min(0).max(25).default(0),
        }),
        PageState.extend({
          version: z.string(),
          picture: Media.nullable(),
          /** The hosts that the sandbox has refused since the pane opened. */
          closedHosts: z.array(z.string()),
        }),
      ),
    ),
  ),
} as const;
