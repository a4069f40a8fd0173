import { z } from 'zod';
import { commandCatalogue } from '../commands.ts';
import { IssueState, Link, Post, Standing } from '../github.ts';
import { CommitId, Time } from '../names.ts';
import { event } from './definition.ts';

const task = { task: z.string() };

export const gitHubEvents = {
  GitHubConnected: event(
    "A repo's changes go through GitHub from now on.",
    commandCatalogue.ConnectGitHub.shape,
  ),
  AdopterNoted: event(
    'The project learnt whether labelled issues are for it.',
    commandCatalogue.NoteAdopter.shape,
  ),
  GitHubUnread: event(
    'A repo on GitHub could not be read.',
    commandCatalogue.NoteGitHubUnread.shape,
  ),
  GitHubReadAgain: event('It can be read again.', { repo: z.string() }),
  MilestoneSynced: event('A milestone is on GitHub as the plan has it.', {
    repo: z.string(),
    milestone: z.string(),
    link: Link,
    signature: z.string(),
  }),
  IssueSynced: event("A task's issue is as `synced` describes it.", {
    ...task,
    issue: Link,
    synced: z.record(z.string(), z.string()),
    posted: z.array(z.string()),
  }),
  IssueAdopted: event('An issue that a collaborator labelled became a task.', {
    ...task,
    issue: Link,
    by: z.string(),
  }),
  IssueMoved: event("Someone closed or reopened a task's issue.", { ...task, state: IssueState }),
  PostQueued: event('A review or a comment is to be posted.', { ...task, post: Post }),
  WorkPublished: event("The work is the head of the task's pull request.", {
    ...task,
    pull: Link,
    head: CommitId,
    /** The work's own head, where `head` is a squash of it. */
    carries: CommitId.optional(),
    /** It is the change that the pull request had, on a newer base, so approvals stand. */
    sameChange: z.boolean().optional(),
  }),
  PullRequestLinked: event("A person's pull request became the task's change.", {
    ...task,
    pull: Link,
    author: z.string(),
    fork: z.boolean(),
    head: CommitId,
  }),
  WorkPushed: event("A person moved the pull request's head. If `taken`, that is now the work.", {
    ...task,
    head: CommitId,
    taken: z.boolean(),
  }),
  PullRequestUpdated: event(
    'Its base had mended a failed check, and was merged in. `head` is null if that could not be done.',
    { ...task, head: CommitId.nullable() },
  ),
  DraftSeen: event("A person's draft pull request for the task appeared or, with null, went.", {
    ...task,
    draft: z.object({ ...Link.shape, author: z.string() }).nullable(),
  }),
  PullRequestSeen: event('Its checks, approvals or mergeability changed.', {
    ...task,
    standing: Standing,
    baseHead: CommitId.nullable(),
  }),
  ChecksExcused: event('The owner accepted the head of a pull request whose checks fail.', {
    ...task,
    by: z.string(),
  }),
  RemarksSeen: event("Collaborators' review comments wait for the task's agent.", {
    ...task,
    remarks: z.array(z.object({ id: z.string(), text: z.string() })),
  }),
  ActivitySeen: event("Someone commented on a task's issue or pull request.", {
    ...task,
    at: Time,
  }),
  PullRequestEnded: event('A pull request was closed or, with a `commit`, merged by a person.', {
    ...task,
    pull: Link,
    commit: CommitId.nullable(),
    head: CommitId,
    target: z.string(),
    /** The keys of the decisions that bound its task. */
    decisions: z.array(z.string()),
  }),
  DocumentSeen: event("A document's pull request can be merged, cannot yet, or has ended.", {
    pull: z.int(),
    state: z.enum(['ready', 'waiting', 'ended']),
    /** Where it was merged. */
    merged: z.object({ repo: z.string(), target: z.string(), commit: CommitId }).optional(),
  }),
};

export const bindingEvents = {
  ProjectBound: event(
    'A project follows this GitHub repo, and takes its labelled issues.',
    commandCatalogue.BindProject.shape,
  ),
  ProjectUnbound: event('A project no longer follows it.', commandCatalogue.UnbindProject.shape),
  WebhookReceived: event(
    'GitHub said that something happened there.',
    commandCatalogue.ReceiveWebhook.shape,
  ),
};
