import { z } from 'zod';
import { DiffId } from './approvals.ts';
import { Text } from './conversation.ts';
import { BranchName, CommitId } from './names.ts';
import { LayoutChange, Title } from './panes.ts';
import { Prompt, SessionSettings } from './sessions.ts';

/** Something that archiving would destroy, and that exists nowhere else. */
export const Stake = z.object({
  kind: z.enum(['turn', 'terminal', 'edited', 'untracked', 'ignored', 'stash', 'commits']),
  /** A heading for the items. */
  text: z.string(),
  /** All of them. One line may stand for the files of a folder. */
  items: z.array(z.string()),
  /** For each item, a code that changes with its content, where its name would not. */
  versions: z.array(z.string()).optional(),
});
export type Stake = z.infer<typeof Stake>;

const entriesOf = (stakes: Stake[]) =>
  stakes.flatMap(({ kind, items, versions }) =>
    items.map((item, index) => JSON.stringify([kind, item, versions?.[index]])),
  );

/** A yes covers only what was named, and not what has been made or changed since. */
export function isGivenUp(atStake: Stake[], confirmed: Stake[]): boolean {
  const given = new Set(entriesOf(confirmed));
  return entriesOf(atStake).every((entry) => given.has(entry));
}

/** The work that a workspace was cut at, for a person to run. With no task, a feature as far as it has come. */
export const Tried = z.object({ task: z.string().nullable(), head: CommitId });
export type Tried = z.infer<typeof Tried>;

const workspace = { workspace: z.string() };
const session = { ...workspace, session: z.string() };

export const workspaceCommands = {
  SetHidden: z.object({ hidden: z.boolean() }),
  StartWorkspace: z.object({
    ...workspace,
    ...SessionSettings.partial().shape,
    prompt: Text.optional().describe("The first session's first prompt."),
    name: Title.optional(),
    repo: z.string().max(200).optional().describe('Needed where the project has several.'),
    base: BranchName.optional().describe(
      "The branch that it is cut from and merges into. Unset: where the project's work lands.",
    ),
    agent: z.string().max(200).optional(),
  }),
  TryWork: z.object({
    task: z
      .string()
      .max(200)
      .optional()
      .describe('Unset: the work that waits for a person, or else the feature.'),
  }),
  RenameWorkspace: z.object({ ...workspace, name: Title }),
  ReviewWorkspace: z.object({ ...workspace, diff: DiffId }),
  MergeWorkspace: z.object({
    ...workspace,
    reviewed: DiffId.optional().describe(
      'The `id` of the diff to merge. Unset: the last that the owner read since their last merge, or else the files as they are now. If what would land differs, they are asked.',
    ),
    /** The files as they were when this was asked, for a merge of which no diff was read. */
    standing: DiffId.optional(),
    byAgent: z.boolean().default(false).describe('Its agent first finishes the work off.'),
  }),
  ArchiveWorkspace: z.object({
    ...workspace,
    deleteBranch: z.boolean().default(false),
    confirm: z.boolean().default(false).describe('Give up what `atStake` lists, and no more.'),
    listed: z
      .array(Stake)
      .optional()
      .describe('With `confirm`: the `atStake` that you read, in case it has been renewed since.'),
    force: z.boolean().default(false).describe('Destroy whatever is at stake.'),
  }),
  RestoreWorkspace: z.object(workspace),
  RerunSetup: z.object(workspace),
  /** `id` names whatever pane, tab and session the change makes. */
  ChangeLayout: z.object({ ...workspace, id: z.string(), change: LayoutChange }),

  ConfigureSession: z.object({ ...session, ...SessionSettings.partial().shape }),
  SendPrompt: z.object({ ...session, ...Prompt.shape }),
  StopTurn: z.object(session),
  RemoveRule: z.object({ ...session, rule: z.string().describe("One of the session's `rules`.") }),

  /** A tool waits for the owner's leave. The answer does nothing but reach that tool. */
  AskConsent: z.object({
    question: z.string(),
    asker: z.string().max(200),
    text: Text,
    workspace: z.string().optional(),
  }),
  WithdrawConsent: z.object({ question: z.string() }),
};
