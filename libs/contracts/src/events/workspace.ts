import { z } from 'zod';
import { DiffId } from '../approvals.ts';
import { TurnResult } from '../jobs/workspace.ts';
import { CommitId } from '../names.ts';
import { Layout } from '../panes.ts';
import { Prompt, SessionSettings } from '../sessions.ts';
import { Stake, Tried } from '../workspaces.ts';
import { event } from './definition.ts';

const workspace = { workspace: z.string() };
const session = { ...workspace, session: z.string() };

export const workspaceEvents = {
  HiddenSet: event('A project was hidden from the sidebar, or shown again.', {
    hidden: z.boolean(),
  }),
  WorkspaceStarted: event('Someone started a workspace by hand.', {
    ...workspace,
    name: z.string(),
    repo: z.string(),
    branch: z.string(),
    /** The branch that it is cut from and merges into, where a person chose one. */
    base: z.string().optional(),
    prompt: z.string().optional(),
    tries: Tried.optional(),
  }),
  WorkspaceRenamed: event('A workspace has a new name. Its branch stays.', {
    ...workspace,
    name: z.string(),
  }),
  WorkspaceReviewed: event("The owner was shown a workspace's diff.", {
    ...workspace,
    diff: DiffId,
  }),
  WorkspaceApproved: event('The owner approved this change of a workspace, for a task to land.', {
    ...workspace,
    task: z.string(),
    diff: DiffId,
  }),
  HandInRequested: event("A person's workspace is to be handed in as it stands, with no agent.", {
    task: z.string(),
  }),
  WorkspaceOffered: event('A task was made to take a workspace through the merge queue.', {
    ...workspace,
    task: z.string(),
  }),
  ArchiveRequested: event('A workspace is to be archived, if nothing is at stake or by force.', {
    ...workspace,
    deleteBranch: z.boolean(),
    force: z.boolean(),
    /** What the owner was shown, and gave up. */
    confirmed: z.array(Stake),
  }),
  WorkspaceCommitsFound: event(
    "A person's own commits go to the repo before their workspace is archived.",
    {
      ...workspace,
      work: TurnResult.shape.work.unwrap(),
    },
  ),
  WorkspaceKept: event('A workspace was not archived, since these would be lost.', {
    ...workspace,
    atStake: z.array(Stake),
  }),
  WorkspaceArchived: event("A workspace's folder is gone, and with it whatever is `lost`.", {
    ...workspace,
    lost: z.array(Stake),
    branchHead: CommitId.nullable(),
  }),
  RestoreRequested: event('An archived workspace is to be cut again from its branch.', workspace),
  SetupRequested: event("A person asked for a workspace's `setup` to run again.", workspace),
  WorkspaceLost: event("A workspace's folder went with its host. What was saved of it remains.", {
    ...workspace,
    host: z.string(),
  }),
  WorkspaceTroubled: event('What was asked of a workspace could not be done.', {
    ...workspace,
    problem: z.string(),
  }),
  LayoutChanged: event("A workspace's tabs and panes are now these.", {
    ...workspace,
    layout: Layout,
    byAgent: z.boolean().optional(),
  }),
};

export const sessionEvents = {
  SessionOpened: event('A conversation with a coding agent began.', {
    ...session,
    name: z.string(),
    agent: z.string(),
    settings: SessionSettings,
  }),
  SessionConfigured: event("A session's next turns have these settings.", {
    ...session,
    settings: SessionSettings,
  }),
  RuleRemoved: event('A session asks again for what this rule had allowed.', {
    ...session,
    rule: z.string(),
  }),
  PromptSent: event('A session has a prompt to take up.', { ...session, prompt: Prompt }),
  TurnStopped: event("A person stopped a session's turn, and got its queued prompts back.", {
    ...session,
    by: z.string(),
    queued: z.array(Prompt).optional(),
  }),
};
