import { z } from 'zod';
import { ModelLack } from '../code.ts';
import { commandCatalogue, Hold } from '../commands.ts';
import { Author, NoticeLevel, QuestionType, Topic } from '../conversation.ts';
import { Verification } from '../delivery.ts';
import { Graph, Writes } from '../graph.ts';
import { Draft, DraftRequest } from '../jobs/model.ts';
import { Milestone, Prd, TaskSpec } from '../planning.ts';
import { Behind } from '../preflight.ts';
import { RepoLocation } from '../settings.ts';
import { EarlierCosts, Usage } from '../spend.ts';
import { event } from './definition.ts';
import { hostsWanted, QuestionPurpose } from './purposes.ts';

const repo = { repo: z.string() };
const branch = { ...repo, branch: z.string() };
const question = { question: z.string() };
const draft = { draft: z.string() };

export const projectEvents = {
  ProjectStarted: event('A project began, with the settings that it runs under.', {
    ...commandCatalogue.StartProject.omit({ graph: true, bindings: true }).shape,
    owner: z.string(),
  }),
  ProjectConfigured: event('Its settings, repos or guidance changed.', {
    ...commandCatalogue.Configure.omit({ fromFiles: true }).shape,
    filed: commandCatalogue.StartProject.shape.filed,
  }),
  ProjectPaused: event('Running work ends, and none starts.', {}),
  ProjectResumed: event('Work goes on after a pause, or after being archived.', {}),
  ProjectArchived: event('The project is paused and put away, and its heartbeat stops.', {}),
  ProjectDeleted: event(
    "A tombstone. It holds all that is needed once the project's past is purged.",
    {
      owner: z.string(),
      /** Its changes in merge queues, and the GitHub repos that it followed. */
      changes: z.array(z.object({ queue: z.string(), change: z.string() })),
      bindings: z.array(z.string()),
      /** A plan file that is run again gets the same project id, and must repeat no other id. */
      counts: z.object({ jobs: z.int(), offers: z.int(), questions: z.int() }),
    },
  ),
  MemberSet: event(
    'An account joined or left, or its role changed.',
    commandCatalogue.SetMember.shape,
  ),
  RepoOpened: event('A repo was found, cloned or made.', { ...repo, location: RepoLocation }),
  ChecksAdopted: event("The plan's commands became those of a repo that had none.", {
    ...repo,
    setup: z.string().optional(),
    verify: z.string().optional(),
  }),
  BaseDoubted: event('What is known of a branch is out of date; it is verified again.', branch),
  BaseChecked: event('A branch that tasks start from was verified.', {
    ...branch,
    verification: Verification,
  }),
  RedBaseAccepted: event('A person said to start tasks on a branch that fails.', branch),
  HostsDecided: event(
    'The owner opened hosts to the sandbox, or kept them closed. With `granted`, a setting did.',
    { ...hostsWanted, choice: z.enum(['once', 'always', 'no', 'granted']) },
  ),
  HostsSaved: event("Hosts were saved in a repo's git config, for every project on it.", {
    repo: z.string(),
    hosts: z.array(z.string()),
    skipped: z.boolean().optional(),
  }),
  BaseFixRequested: event('A task was made to mend a branch that fails. Others wait for it.', {
    ...branch,
    task: z.string(),
  }),
  UpstreamCompared: event('A branch was compared with its upstream, as that was last fetched.', {
    ...branch,
    behind: Behind.nullable(),
  }),
  UpstreamDoubted: event('It is compared again; with `update`, it is first fast-forwarded.', {
    ...branch,
    update: z.boolean(),
  }),
  UpstreamIgnored: event('A person said to build on a branch that lacks this commit.', {
    ...branch,
    commit: z.string(),
  }),
  PushSkipped: event('The owner gave up a push that failed.', { ...branch, commit: z.string() }),
  BranchPushed: event('A branch was pushed.', {
    ...branch,
    commit: z.string(),
    remote: z.string(),
  }),
};

export const conversationEvents = {
  MessagePosted: event("Something was said in the project's conversation.", {
    author: Author,
    text: z.string(),
    /** Which account, where the author is `owner`. */
    by: z.string().optional(),
    question: z.string().optional(),
    /** The Product Owner has yet to take it into account. */
    unheard: z.boolean().optional(),
    /** With `unheard`: the question that it was addressed to, and whether a tool wrote it. */
    about: z.string().optional(),
    byTool: z.boolean().optional(),
    /** It is the text of the `NoticeRaised` just before it. */
    notice: z.boolean().optional(),
    topic: Topic.optional(),
  }),
  MessagesHeard: event("The Product Owner took up the owner's oldest unheard messages.", {
    count: z.int(),
  }),
  WishNoted: event('A message asks for a change, which the next draft is to make.', {
    text: z.string(),
  }),
  WishesTakenUp: event('A draft or a proposal has taken up the changes that were asked for.', {}),
  ModelLackNoted: event('A model takes no tools, or no images.', ModelLack.shape),
  NoticeRaised: event('Bloom has something to tell the owner, unasked.', {
    level: NoticeLevel,
    text: z.string(),
    /** Its `MessagePosted` comes next. Where this is absent, a `Notify` job posts it later. */
    posted: z.boolean().optional(),
    topic: Topic.optional(),
  }),
  QuestionAsked: event('Something waits for a person.', {
    ...question,
    type: QuestionType,
    text: z.string(),
    choices: z.array(z.string()),
    task: z.string().optional(),
    workspace: z.string().optional(),
    session: z.string().optional(),
    document: z.string().optional(),
    askedBy: z.string(),
    purpose: QuestionPurpose,
  }),
  QuestionAnswered: event('A person answered.', {
    ...question,
    answer: z.string(),
    by: z.string(),
    /** A tool wrote it in their name. */
    byTool: z.boolean().optional(),
  }),
  QuestionWithdrawn: event('A question no longer needs an answer.', question),
};

/** `proposal`, `decision` or `draft:<id>`. Unset for the project's lifecycle. */
const run = { run: z.string().optional() };

export const lifecycleEvents = {
  RunStarted: event('A run began. It keeps this graph to its end.', {
    ...run,
    graph: Graph,
    writes: Writes,
  }),
  RunResumed: event('A run that had ended goes on, since work was added or asked for.', run),
  NodeEntered: event('A run reached a node.', { ...run, node: z.string() }),
  ItemFinished: event('A mapped node finished one item of its list.', {
    ...run,
    item: z.int(),
    writes: Writes,
  }),
  NodeFinished: event('A node finished, and wrote to its channels.', {
    ...run,
    node: z.string(),
    writes: Writes,
  }),
  RunEnded: event('A run reached its end, was `declined`, or could not go on for a `fault`.', {
    ...run,
    fault: z.string().optional(),
    declined: z.boolean().optional(),
  }),
};

/** `automatic`: by `--yes`, or in a graph that asks nobody. */
const approver = { by: z.string(), automatic: z.boolean() };

export const planEvents = {
  PrdApproved: event('A revision of the PRD was frozen.', {
    revision: z.int(),
    prd: Prd,
    ...approver,
  }),
  PlanApproved: event('A plan was adopted.', {
    summary: z.string(),
    milestones: z.array(Milestone),
    ...approver,
  }),
  TasksPlanned: event('Tasks were added, or what they ask for changed.', {
    tasks: z.array(TaskSpec),
  }),
  MilestoneFinished: event('Every task of a milestone is done.', {
    milestone: z.string(),
  }),
  MilestoneCutShort: event('No task of a milestone is left, but these were cancelled.', {
    milestone: z.string(),
    cancelled: z.array(z.string()),
  }),
  DraftRequested: event('The Product Owner was asked to draft a plan file.', {
    ...draft,
    request: DraftRequest,
  }),
  DraftRepoSurveyed: event('A repo was read for a draft. Only in older logs.', {
    ...draft,
    ...repo,
    survey: z.string(),
  }),
  DraftWritten: event('The Product Owner wrote a draft.', { ...draft, result: Draft }),
  DraftFailed: event('A draft could not be written.', { ...draft, problem: z.string() }),
};

export const budgetEvents = {
  SpendRecorded: event('A model was called. `usd` is null where its price is unknown.', {
    task: z.string().optional(),
    usage: Usage,
    usd: z.number().nullable(),
  }),
  EarlierCostsNoted: event(
    "What an agent's tasks cost in the owner's other projects on this repo, for the forecast.",
    EarlierCosts.shape,
  ),
  BudgetSet: event('The owner changed a budget.', commandCatalogue.SetBudget.shape),
  BudgetWarned: event('The project has used 80% of its budget.', {}),
  HoldPlaced: event('A limit, a refused key or the daily budget stops some work.', {
    hold: Hold,
    /** This project found it, so its owner's other projects are told. */
    found: z.boolean(),
  }),
  HoldLifted: event('That work may go on.', Hold.pick({ kind: true, provider: true }).shape),
  HoldsNoted: event("The project caught up with its account's holds.", { revision: z.int() }),
};
