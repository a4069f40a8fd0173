import { z } from 'zod';
import { Choices, Configuration, Filed, givenSettings, SettingChange, Shell } from '../choices.ts';
import { AskedQuestion, commandCatalogue as commands, PlanEdits } from '../commands.ts';
import { Text } from '../conversation.ts';
import { GitHubName } from '../github.ts';
import { Graph } from '../graph.ts';
import { hostRequests } from '../host-requests.ts';
import { OwnersDocument, TaskStatus } from '../planning.ts';
import { Behind } from '../preflight.ts';
import { type ProjectSettings, Provider, QuietHours, RepoSource } from '../settings.ts';
import { GITHUB_LOGIN, Specialist } from '../team.ts';
import { TranscriptEntry } from '../transcript.ts';
import { accountRoutes } from './accounts.ts';
import { checkRoutes } from './checks.ts';
import { DraftUpload, DraftView } from './drafts.ts';
import { explanationRoutes } from './explanations.ts';
import { DecisionView, GraphView, LandingView } from './history.ts';
import { deadLetterRoutes } from './dead-letters.ts';
import { mcpRoutes } from './mcp.ts';
import { memoryRoutes } from './memory.ts';
import { paneRoutes } from './panes.ts';
import { AsOf, At, HeartbeatView, PrdView, SpendInMinute } from './past.ts';
import { diffRoutes } from './project-diff.ts';
import { quickPromptRoutes } from './quick-prompts.ts';
import {
  CostView,
  EventView,
  MessageView,
  ProjectView,
  QuestionView,
  TaskView,
  WorkflowView,
} from './resources.ts';
import {
  change,
  forAgents,
  forMembers,
  forTester,
  inIngress,
  List,
  None,
  page,
  Read,
  read,
  type Route,
  Stream,
  streamed,
  write,
  Written,
} from './route.ts';
import { storyRoutes } from './story.ts';
import { runtimeRoutes } from './runtime.ts';
import { TranscriptView } from './steps.ts';
import { WhyQuestion, WhyView } from './why.ts';
import { workspaceRoutes } from './workspaces.ts';

export type { Route };

const Questions = List.extend({ status: z.enum(['open', 'all']).default('open') });

type Settings = Omit<ProjectSettings, 'model'>;
type ChangedSettings = Partial<Omit<Settings, 'quietHours' | 'tester' | 'proactive'>> & {
  quietHours?: string | null;
  tester?: string | null;
  proactive?: boolean | null;
};

const Login = z.string().regex(GITHUB_LOGIN, 'Give a GitHub login, such as octocat');

const ChangedSettings: z.ZodType<ChangedSettings, ChangedSettings | undefined> = z
  .object({
    ...givenSettings,
    quietHours: QuietHours.nullish(),
    tester: z.string().nullish(),
    proactive: z.boolean().nullish(),
    specialists: z
      .array(Specialist.extend({ login: Login.optional() }))
      .max(3)
      .optional(),
  })
  .default({});

const Granted = z.array(z.string().max(4096)).max(500);

const ChangedRepo = RepoSource.pick({ name: true, setup: true, verify: true }).extend({
  grants: z
    .object({ env: Granted, read: Granted, write: Granted, network: Granted })
    .partial()
    .optional()
    .describe('Each list that is given replaces that list.'),
});

/** How a caller wants a project run. What it leaves out comes from the server's own settings. */
const setUp = {
  ...Choices.shape,
  shell: Shell.optional().describe("What the caller's own files say. The CLI sends it."),
  repos: z.array(RepoSource).max(100).optional(),
  guidance: z.string().max(200_000).optional(),
  needs: z.array(z.string()).optional().describe('Agents to check.'),
};
const warnings = z.array(z.string());

const SettingsChanged = Written.extend({
  changed: z.array(z.string()).describe('A line for each setting that changed.'),
  kept: z.array(z.string()).describe('A line for each that now differs from the files.'),
  warnings,
});

const project = '/api/projects/:id';
const task = `${project}/tasks/:task` as const;
const at = At.optional().describe('As it was at this position or time.');

/** The HTTP API. ingress serves the writes, projection the reads, and clients are typed from it. */
export const routes = {
  listProjects: read('/api/projects', 'List projects', List, page(ProjectView)),
  startProject: {
    ...write(
      '/api/projects',
      'Start a project from an idea or a repo, or find or start the one for a plan file',
      z
        .object({
          message: Text.optional(),
          document: OwnersDocument.optional().describe('A PRD or a specification to start from.'),
          quick: z.boolean().optional().describe('The idea is a small fix: one task, with no PRD.'),
          name: z.string().trim().min(1).max(200).optional(),
          graph: Graph.optional(),
          planFile: z
            .string()
            .max(4096)
            .optional()
            .describe('A real path. One file is one project.'),
          needsModel: z
            .boolean()
            .optional()
            .describe('Start no project without a model, as if there were a message.'),
          ...setUp,
        })
        .refine(
          (body) => body.message ?? body.document ?? body.planFile ?? body.repos?.length,
          'Give a message that describes the idea',
        )
        .refine(
          (body) => !body.quick || (body.message ?? body.document),
          'Give a message that describes the small fix',
        )
        .refine(
          (body) => !body.quick || body.settings?.deliver !== 'feature',
          'A small fix is one task, so it cannot be delivered as a feature. Ask for one or the other',
        ),
    ),
    response: ProjectView.extend({ ...Written.shape, warnings }),
  },
  getProject: forTester(
    forAgents(
      read(
        project,
        'Read a project',
        Read.extend({ at }),
        ProjectView.extend({ asOf: AsOf.optional() }),
      ),
    ),
  ),
  archive: write(`${project}/archive`, 'Pause a project and put it away', None),
  revertProject: write(
    `${project}/revert`,
    'Take all that a project has landed out again, its documents too',
    None,
  ),
  deleteProject: {
    ...write(project, 'Delete all that Bloom recorded of a project', None),
    method: 'DELETE',
    body: undefined,
  },
  getSettings: read(
    `${project}/settings`,
    'Read the settings, repos and guidance',
    Read,
    Configuration.extend({
      guidance: z.string(),
      filed: Filed.describe('What its files said when they were last read.'),
    }),
  ),
  configure: {
    ...write(
      `${project}/settings`,
      'Replace the settings, repos and guidance',
      z.object({
        ...setUp,
        needsDefaultAgent: z
          .boolean()
          .optional()
          .describe('Also check the default agent that the project will have.'),
        keepChanges: z
          .boolean()
          .optional()
          .describe('Keep what was changed since the last replacement, where this repeats that.'),
      }),
    ),
    method: 'PUT',
    response: Written.extend({ warnings }),
  },
  changeSettings: {
    ...write(
      `${project}/settings`,
      'Change some settings, and keep the rest',
      z.object({
        settings: ChangedSettings,
        repos: z.array(ChangedRepo).max(100).default([]),
        expected: z
          .array(SettingChange)
          .max(1000)
          .optional()
          .describe('The values that you read. If one has been changed since, the answer is 409.'),
      }),
    ),
    method: 'PATCH',
    response: Written.extend({ warnings }),
  },
  setSetting: {
    ...write(
      `${project}/settings/set`,
      'Change one setting, written as in a config file',
      z.object({
        key: z.string().trim().min(1).max(500).describe('As in max_agents or repos.shop.verify.'),
        value: z.string().max(20_000).describe('Empty unsets it.'),
        folder: z.string().max(4096).optional().describe('Where a relative path starts.'),
      }),
    ),
    response: SettingsChanged,
  },
  applySettings: {
    ...write(`${project}/settings/apply`, 'Take up what has changed in its config files', None),
    response: SettingsChanged,
  },
  connectGitHub: {
    ...write(
      `${project}/github`,
      'Connect a repo to GitHub, or read its rules again',
      z.object({
        name: GitHubName,
        repo: z.string().max(200).optional().describe('Needed where the project has several.'),
      }),
    ),
    response: Written.extend({
      ...commands.ConnectGitHub.shape,
      branch: z.string(),
      pollSeconds: z.int(),
      warnings,
    }),
  },
  editPlan: write(`${project}/plan`, 'Apply the edits of a plan file', PlanEdits),
  pause: write(`${project}/pause`, 'End running work and start no more', None),
  resume: write(`${project}/resume`, 'Carry on after a pause', None),
  getRevert: inIngress(
    read(
      `${project}/revert`,
      'Say whether the project can be reverted now',
      None,
      z.object({
        obstacle: z.enum(['archived', 'reverting', 'reverted', 'nothing_landed']).nullable(),
      }),
    ),
  ),
  setBudget: write(`${project}/budget`, 'Set the budgets', commands.SetBudget),
  getCost: read(
    `${project}/cost`,
    'Read what was spent',
    Read,
    CostView.extend({ overTime: z.array(SpendInMinute) }),
  ),
  getWorkflow: read(
    `${project}/workflow`,
    'Read the lifecycle run',
    Read,
    WorkflowView.extend({
      definition: Graph.nullable(),
      guards: z.record(z.string(), z.string()).describe('Each guard that can be said in words.'),
    }),
  ),
  getHeartbeat: forAgents(
    read(`${project}/heartbeat`, 'Read the last and the next check', Read, HeartbeatView),
  ),

  listPrds: read(`${project}/prds`, 'List every revision of the PRD', List, page(PrdView)),
  listDecisions: read(`${project}/decisions`, 'List decision records', List, page(DecisionView)),
  moveDecision: write(
    `${project}/decisions/:decision/status`,
    'Accept a proposed record, or deprecate an accepted one',
    commands.MoveDecision.omit({ decision: true }),
  ),
  getGraph: read(`${project}/graph`, 'Read the graph, with coverage', Read, GraphView),
  listLandings: read(
    `${project}/landings`,
    'List the commits that tasks landed, each with its reasons',
    List.extend({ task: z.string().optional() }),
    page(LandingView),
  ),
  why: read('/api/why', 'Explain a line or a file', Read.extend(WhyQuestion.shape), WhyView),

  listMessages: read(`${project}/messages`, 'List the conversation', List, page(MessageView)),
  say: forMembers(write(`${project}/messages`, 'Talk to the Product Owner', commands.Say)),
  streamProductOwner: streamed(
    read(
      `${project}/transcript`,
      'Stream what the Product Owner read',
      Stream.extend({
        results: z.enum(['true', 'false']).default('true').describe('false leaves them out.'),
        call: z.string().max(500).optional().describe('Only the entries of this call.'),
      }),
      TranscriptView,
    ),
  ),
  requestDraft: {
    ...write(`${project}/drafts`, 'Have the Product Owner draft a plan file', DraftUpload),
    response: Written.extend({ draft: z.string() }),
  },
  getDraft: read(`${project}/drafts/:draft`, 'Read a draft', Read, DraftView),

  listTasks: forAgents(
    read(
      `${project}/tasks`,
      'List tasks, in the order of the plan',
      List.extend({ status: TaskStatus.optional(), at }),
      page(TaskView),
    ),
  ),
  getTask: forAgents(read(task, 'Read a task', Read.extend({ at }), TaskView)),
  assignTask: write(`${task}/assign`, 'Assign a task', commands.AssignTask.omit({ task: true })),
  finishTask: forAgents(
    write(`${task}/done`, 'Hand work in', commands.FinishTask.omit({ task: true })),
  ),
  blockTask: forAgents(
    write(`${task}/block`, 'Block a task', commands.BlockTask.omit({ task: true })),
  ),
  addNote: forAgents(
    forMembers(write(`${task}/notes`, 'Add a note', commands.AddNote.omit({ task: true }))),
  ),
  sendReview: forMembers(
    write(
      `${task}/review`,
      "Send a task's work back to its agent, with what to change",
      commands.SendReview.omit({ task: true }),
    ),
  ),
  resetTask: write(`${task}/reset`, 'Queue a task again, keeping its branch', None),
  cancelTask: write(`${task}/cancel`, 'Cancel a task, keeping its branch', None),
  revertTask: write(`${task}/revert`, 'Undo a merged task through the merge queue', None),
  getDiff: read(
    `${task}/diff`,
    "Read a task's work as a patch",
    Read,
    z.object({
      base: z.string().nullable(),
      head: z.string().nullable().describe('Null, with an empty patch, before there is work.'),
      patch: z.string(),
      cut: z.boolean().describe('The patch is only the first 2 MiB.'),
    }),
  ),
  getWireframe: {
    ...read(
      `${task}/wireframes/:study`,
      "Read a study's wireframe",
      Read.extend({
        hash: z.string().optional().describe('Ignored: it gives revised studies a new address.'),
      }),
      z.string(),
    ),
    file: 'image/svg+xml',
  },
  getPicture: {
    ...read(
      `${task}/pictures/:picture`,
      "Read a surface's picture, by the hash that ends its name",
      Read,
      z.string(),
    ),
    file: 'image/png',
  },
  streamTranscript: streamed(
    read(
      `${task}/transcript`,
      'Stream what agents, reviewers and checks printed',
      Stream,
      TranscriptView,
    ),
  ),

  streamLog: forAgents(
    streamed(
      read(
        `${project}/logs/:log`,
        'Stream all that a failed check printed',
        Stream,
        TranscriptEntry,
      ),
    ),
  ),

  listAllQuestions: read('/api/questions', 'List all questions', Questions, page(QuestionView)),
  listQuestions: forAgents(
    read(`${project}/questions`, 'List questions', Questions, page(QuestionView)),
  ),
  getQuestion: forAgents(
    read(`${project}/questions/:question`, 'Read a question', Read, QuestionView),
  ),
  ask: forAgents({
    ...forMembers(write(`${project}/questions`, 'Ask a person', AskedQuestion)),
    response: Written.extend({ question: z.string() }),
  }),
  answer: forMembers(
    write(
      `${project}/questions/:question/answer`,
      'Answer a question',
      commands.Answer.omit({ question: true }),
    ),
  ),
  answerTogether: forMembers(
    write(`${project}/answers`, "Answer several of an agent's questions", commands.AnswerTogether),
  ),

  streamEvents: forAgents(
    streamed(read(`${project}/events`, "Stream a project's events", Stream, EventView)),
  ),
  streamAllEvents: streamed(
    read(
      '/api/events',
      'Stream all events',
      Stream.extend({
        losses: z
          .enum(['true', 'false'])
          .optional()
          .describe(
            'true adds an event of the type `lost`, with `project` and `position`, when you can no longer read a project.',
          ),
      }),
      EventView,
    ),
  ),

  rebuild: {
    ...write('/api/rebuild', 'Drop the read models and rebuild them from the log', None),
    response: Written.extend({ events: z.int() }),
    operator: true,
  },
  preflight: {
    ...change(
      'POST',
      '/api/preflight',
      'Run setup and verify on a repo as it stands. While `result` is null, ask again with `run`',
      z.object({
        ...Choices.shape,
        shell: setUp.shell,
        repo: RepoSource.required({ path: true }),
        run: z.string().max(100).optional(),
      }),
      z.object({
        run: z.string(),
        repo: z.string(),
        branch: z.string(),
        behind: Behind.nullable(),
        result: hostRequests.Preflight.result,
        warnings,
      }),
    ),
    operator: true,
  },
  getReadiness: {
    ...read(
      '/api/readiness',
      "Say what a new project would lack, with the server's settings",
      None,
      z.object({ provider: Provider.nullable(), problems: z.array(z.string()), warnings }),
    ),
    ingress: true,
  },

  ...storyRoutes,
  ...checkRoutes,
  ...diffRoutes,
  ...explanationRoutes,
  ...workspaceRoutes,
  ...paneRoutes,
  ...quickPromptRoutes,
  ...memoryRoutes,
  ...runtimeRoutes,
  ...deadLetterRoutes,
  ...mcpRoutes,
  ...accountRoutes,
} as const satisfies Record<string, Route>;

export type Routes = typeof routes;
export type RouteName = keyof Routes;
export type RouteParams = Record<
  | 'id'
  | 'task'
  | 'log'
  | 'study'
  | 'picture'
  | 'hash'
  | 'question'
  | 'draft'
  | 'explanation'
  | 'decision'
  | 'name'
  | 'member'
  | 'channel'
  | 'user'
  | 'workspace'
  | 'session'
  | 'pane'
  | 'letter'
  | 'entry'
  | 'prompt',
  string
>;
export type RouteResponse<N extends RouteName> = z.infer<Routes[N]['response']>;
