import { z } from 'zod';
import { Text } from './conversation.ts';
import { LayoutChange, Title } from './panes.ts';
import { Prompt, SessionSettings } from './sessions.ts';

/** Something that archiving would destroy, and that exists nowhere else. */
export const Stake = z.object({
  kind: z.enum(['turn', 'edited', 'untracked', 'ignored', 'stash', 'commits']),
  /** A heading for the items. */
  text: z.string(),
  /** The first 50 paths, stashes or commits. */
  items: z.array(z.string()),
});
export type Stake = z.infer<typeof Stake>;

/** A yes covers only what was named, and not what has been made since. */
export const isGivenUp = (atStake: Stake[], confirmed: Stake[]) =>
  atStake.every(({ kind, items }) =>
    items.every((item) =>
      confirmed.some((each) => each.kind === kind && each.items.includes(item)),
    ),
  );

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
    agent: z.string().max(200).optional(),
  }),
  RenameWorkspace: z.object({ ...workspace, name: Title }),
  MergeWorkspace: z.object({
    ...workspace,
    byAgent: z.boolean().default(false).describe('Its agent first finishes the work off.'),
  }),
  ArchiveWorkspace: z.object({
    ...workspace,
    deleteBranch: z.boolean().default(false),
    confirm: z.boolean().default(false).describe('Give up what `atStake` lists, and no more.'),
    force: z.boolean().default(false).describe('Destroy whatever is at stake.'),
  }),
  RestoreWorkspace: z.object(workspace),
  /** `id` names whatever pane, tab and session the change makes. */
  ChangeLayout: z.object({ ...workspace, id: z.string(), change: LayoutChange }),

  ConfigureSession: z.object({ ...session, ...SessionSettings.partial().shape }),
  SendPrompt: z.object({ ...session, ...Prompt.shape }),
  StopTurn: z.object(session),

  /** A tool waits for the owner's leave. The answer does nothing but reach that tool. */
  AskConsent: z.object({
    question: z.string(),
    asker: z.string().max(200),
    text: Text,
    workspace: z.string().optional(),
  }),
  WithdrawConsent: z.object({ question: z.string() }),
};
