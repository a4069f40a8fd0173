import { z } from 'zod';
import { ModelLack } from './code.ts';
import { WantedHosts } from './destinations.ts';
import { chatCommands } from './chat.ts';
import { Filed, SettingChange } from './choices.ts';
import { Text } from './conversation.ts';
import { DecisionStatus, RecordsRead } from './decisions.ts';
import { Change, Fingerprints, Return } from './delivery.ts';
import { JobPurpose } from './events/purposes.ts';
import { Failure } from './failure.ts';
import { Fence, GitHubBinding, GitHubName, SeenIssue, SeenPull } from './github.ts';
import { Graph } from './graph.ts';
import { JobType } from './jobs/catalogue.ts';
import { DraftRequest } from './jobs/model.ts';
import { memoryCommands } from './memory.ts';
import { Actor, Aggregate, CommitId, ProjectId, Role, TaskId, Time } from './names.ts';
import { MAX_TASKS, OwnersDocument, TaskSpec, TaskStatus } from './planning.ts';
import { proofCommands } from './proof.ts';
import { ProjectSettings, QuietHours, RepoSource } from './settings.ts';
import { EarlierCosts, Usage } from './spend.ts';
import { workspaceCommands } from './workspaces.ts';

/** Something outside the project that stops some of its work. */
export const Hold = z.object({
  kind: z.enum(['daily_budget', 'limit', 'credential']),
  /** Unset holds every provider. */
  provider: z.string().optional(),
  message: z.string(),
  until: Time.optional(),
});
export type Hold = z.infer<typeof Hold>;

/** What changed in a plan file since it was last imported. */
export const PlanEdits = z.object({
  /** New and changed tasks. */
  tasks: z.array(TaskSpec).max(MAX_TASKS).default([]),
  /** Tasks that left the file. Unfinished ones are cancelled, and keep their branches. */
  removed: z.array(TaskId).default([]),
  /** Applied only where the task is new (`from` is null) or still `from`: the log wins a conflict. */
  statuses: z
    .array(z.object({ task: TaskId, from: TaskStatus.nullable(), to: TaskStatus }))
    .default([]),
  /** A note that the task already has is passed over. */
  notes: z.array(z.object({ task: TaskId, text: Text })).default([]),
});
export type PlanEdits = z.infer<typeof PlanEdits>;

export const AskedQuestion = z.object({
  /** Who is asking. */
  agent: z.string().min(1).max(200),
  text: Text,
  task: z.string().optional(),
  type: z.enum(['yes_no', 'choice', 'open']).default('open'),
  choices: z.array(z.string().trim().min(1).max(500)).max(50).default([]),
  onYes: TaskStatus.optional(),
  onNo: TaskStatus.optional(),
  /** An agent asks for these to be opened to its sandbox. `text` says why. */
  hosts: WantedHosts.optional(),
  /** The asker stays to read the answer, so it need not be told again. */
  wait: z.boolean().default(false),
});

const task = { task: z.string() };

/** Requests. They live only in INBOX; what they bring about is recorded as events. */
export const commandCatalogue = {
  // People, to a project
  StartProject: z.object({
    name: z.string().trim().min(1).max(200),
    /** With an idea, the Product Owner's lifecycle runs. */
    idea: Text.optional(),
    document: OwnersDocument.optional(),
    graph: Graph.optional(),
    /** The idea is a small fix: one task, with no PRD. */
    quick: z.boolean().optional(),
    /** Where the plan is kept as files. */
    folder: z.string().optional(),
    planFile: z.string().optional(),
    guidance: z.string().default(''),
    repos: z.array(RepoSource),
    settings: ProjectSettings,
    /** Unset: the files said just what `settings` and `repos` do. */
    filed: Filed.optional(),
    /** The repos that are connected from the start. */
    bindings: z.array(z.object({ repo: z.string(), binding: GitHubBinding })).optional(),
  }),
  Configure: z.object({
    settings: ProjectSettings,
    repos: z.array(RepoSource),
    guidance: z.string(),
    /** They were read from files. A setting that was changed in another way stands, unless the files have changed it since. */
    fromFiles: Filed.pick({ root: true }).optional(),
  }),
  /** Decided on the settings as they are then, so that changes to different keys all hold. */
  ChangeSettings: z.object({
    changes: z.array(SettingChange),
    /** The values that the sender saw. If one has been changed since, nothing is. */
    expected: z.array(SettingChange).optional(),
  }),
  EditPlan: PlanEdits,
  RequestDraft: DraftRequest.extend({ draft: z.string() }),
  Say: z.object({
    text: Text,
    byTool: z.boolean().optional().describe('It cannot confirm archiving or deleting the project.'),
  }),
  Pause: z.object({}),
  Resume: z.object({}),
  SetBudget: z.object({
    budgetUsd: z.number().nonnegative().optional(),
    budgetTokens: z.int().nonnegative().optional(),
    dailyBudgetUsd: z.number().nonnegative().optional(),
  }),
  Answer: z.object({
    question: z.string(),
    text: Text,
    byTool: z.boolean().optional().describe('Its words then become no lesson that binds.'),
  }),
  /** To several questions of one agent, which then reads them in one turn. */
  AnswerTogether: z.object({
    answers: z
      .array(z.object({ question: z.string(), text: Text }))
      .min(1)
      .max(100),
  }),
  AssignTask: z.object({ ...task, agent: z.string().trim().min(1).max(200) }),
  ResetTask: z.object(task),
  CancelTask: z.object(task),
  RevertTask: z.object(task),
  RevertProject: z.object({}),
  ConnectGitHub: z.object({ repo: z.string(), binding: GitHubBinding }),
  MoveDecision: z.object({ decision: z.string(), to: DecisionStatus }),
  /** A null role takes the account off the project. */
  SetMember: z.object({ account: z.string(), role: Role.exclude(['owner']).nullable() }),
  Archive: z.object({}),
  Delete: z.object({}),
  ...workspaceCommands,

  // People and agents, to a project
  FinishTask: z.object({ ...task, summary: Text.optional() }),
  BlockTask: z.object({ ...task, reason: Text.optional() }),
  AddNote: z.object({ ...task, text: Text }),
  SendReview: z.object({ ...task, text: Text }),
  Ask: AskedQuestion.extend({ question: z.string() }),
  ...proofCommands,

  // Workers, to the aggregate that asked
  ReportResult: z.object({ job: z.string(), type: JobType, result: z.unknown() }),
  ReportFailure: z.object({ job: z.string(), failure: Failure }),
  /** Counted even when its job has ended: the money was spent. */
  ReportUsage: z.object({ job: z.string(), task: z.string().optional(), usage: Usage }),
  /** A model's job is about to make another call. It is refused if the budget is spent. */
  AskToGoOn: z.object({ job: z.string() }),
  ReportLack: ModelLack,
  ReportEarlierCosts: EarlierCosts,
  /** A turn has an agent slot, and has begun. */
  ReportStart: z.object({ job: z.string() }),
  /** A job cannot go on yet or, with no reason, goes on again. */
  ReportWait: z.object({
    job: z.string(),
    reason: z.string().nullable(),
    needsPerson: z.boolean(),
  }),
  /** A job has found that its workspace is not on its host's disk, as when that was replaced. */
  ReportWorkspaceGone: z.object({ job: z.string() }),
  PostNotice: z.object({ text: z.string() }),

  // Upkeep, to a project or a merge queue
  /** Asks at once for what a job that died was to do. */
  RetryJob: z.object({ job: z.string(), purpose: JobPurpose }),
  /** Archives the workspaces that have lain unused this long, where that loses nothing. */
  ExpireWorkspaces: z.object({ days: z.number().positive() }),

  // The clock and its probes, to a project
  /** Carries the server's settings, for a project that has none of its own. */
  Tick: z.object({
    proactive: z.boolean(),
    quietHours: QuietHours.optional(),
    lostHosts: z.array(z.string()).optional(),
  }),
  NoteGitHub: z.object({
    repo: z.string(),
    fence: Fence,
    issues: z.array(SeenIssue),
    pulls: z.array(SeenPull),
  }),
  NoteGitHubUnread: z.object({ repo: z.string(), failure: Failure }),
  /** `known` is the digest that the probe was given. */
  NoteDecisions: z.object({ repo: z.string(), known: z.string(), shelf: RecordsRead }),

  // A binding, its projects and ingress, to one another
  BindProject: z.object({ project: ProjectId, name: GitHubName }),
  UnbindProject: z.object({ project: ProjectId }),
  /** It says only that something happened; the truth is then read. Its key is the delivery's id. */
  ReceiveWebhook: z.object({ delivery: z.string(), event: z.string() }),
  /** Only one project makes tasks of the issues that people label. */
  NoteAdopter: z.object({ name: GitHubName, adopts: z.boolean(), revision: z.int() }),

  // A project and a merge queue, to each other
  EnqueueChange: z.object({ change: Change }),
  WithdrawChange: z.object({ change: z.string(), project: ProjectId }),
  NoteChangeLanded: z.object({
    change: z.string(),
    commit: CommitId,
    path: z.string().optional(),
    flaky: z.boolean(),
    fingerprints: Fingerprints,
  }),
  NoteChangeReturned: Return.extend({ change: z.string() }),
  NoteChangeWithdrawn: z.object({ change: z.string() }),
  NoteChangeWaiting: z.object({
    change: z.string(),
    reason: z.string().nullable(),
    needsPerson: z.boolean().optional(),
  }),

  // A project and its owner's account, to each other
  JoinAccount: z.object({ project: ProjectId, timezone: z.string(), dailyBudgetUsd: z.number() }),
  LeaveAccount: z.object({ project: ProjectId }),
  RaiseDailyBudget: z.object({ usd: z.number() }),
  ChargeAccount: z.object({ project: ProjectId, usd: z.number() }),
  HoldProvider: z.object({ hold: Hold }),
  /** `revision` orders these, as they may arrive out of order. */
  NoteHolds: z.object({ revision: z.int(), holds: z.array(Hold) }),
  NoteWarning: z.object({ text: z.string() }),

  // agent-runner, to the account of whoever runs `bloom explain`
  /** Refused if the next call to the model may not be made. The settings are the question's. */
  AskToExplain: z.object({
    provider: z.string(),
    timezone: z.string(),
    dailyBudgetUsd: z.number(),
  }),
  ChargeExplanation: z.object({ usage: Usage, usd: z.number().nullable(), timezone: z.string() }),

  // People, to a chat
  ...chatCommands,

  // An owner, their projects and their memory, to one another
  ...memoryCommands,
} as const;

export type CommandType = keyof typeof commandCatalogue;
export type CommandData<T extends CommandType> = z.infer<(typeof commandCatalogue)[T]>;
export type Command<T extends CommandType = CommandType> = {
  [K in T]: { type: K; data: CommandData<K> };
}[T];

const CommandType = z.enum(Object.keys(commandCatalogue) as [CommandType, ...CommandType[]]);

/** A command on its way through INBOX. */
export interface Envelope {
  /** The same key takes effect once. */
  key: string;
  aggregate: string;
  actor: Actor;
  /** The event behind it, where there is one. */
  causedBy?: string;
  command: Command;
}

/** INBOX or a backup may hold a wait under its former name. The job says more when it next runs. */
function renamed({ type, data }: { type: string; data: unknown }) {
  if (type !== 'ReportObstacle') return { type, data };
  return { type: 'ReportWait', data: { ...z.looseObject({}).parse(data), needsPerson: false } };
}

const RawEnvelope = z.object({
  key: z.string().min(1).max(500),
  aggregate: Aggregate,
  actor: Actor,
  causedBy: z.string().optional(),
  command: z
    .object({ type: z.string(), data: z.unknown() })
    .transform(renamed)
    .pipe(z.object({ type: CommandType, data: z.unknown() })),
});

export function readEnvelope(value: unknown): Envelope {
  const { command, ...envelope } = RawEnvelope.parse(value);
  const data = commandCatalogue[command.type].parse(command.data);
  return { ...envelope, command: { type: command.type, data } as Command };
}
