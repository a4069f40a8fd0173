import type { JobInput, JobType, MergeIn, TurnResult } from '@bloom/contracts';
import { evidenceBlock } from '../../kernel/excerpt.ts';
import type { Finished } from '../../kernel/jobs.ts';
import { type Answer, emit, type Next, type QuestionPurposeOf } from '../../kernel/process.ts';
import { type Recorder, sure, type Verdict } from '../../kernel/recorder.ts';
import { codeBlock, paragraphs } from '../../kernel/wording.ts';
import { obstacleTo } from '../../records/budget/budget.ts';
import { ownersOwn } from '../../records/project/members.ts';
import { featureOf, mainTarget, repoOf } from '../../records/project/state.ts';
import { ask, questionHolding } from '../../records/questions/questions.ts';
import type { Work } from '../history/state.ts';
import { blockTask, giveUp, sendBack } from '../tasks/endings.ts';
import { AGENT_STEPS, type AgentStep, engineerOf, noSuchAgent } from '../tasks/engineer.ts';
import { type Route, routeOf } from '../tasks/route.ts';
import {
  allTasks,
  mayChangeNothing,
  mustTellOfIgnored,
  openPull,
  type Task,
  taskOf,
} from '../tasks/state.ts';
import { summaryAfter } from '../tasks/summary.ts';
import {
  askAboutChange,
  personAtWork,
  reworkSettings,
  whyNoRework,
} from '../workspaces/merging.ts';
import { workspaceWait } from '../workspaces/occupancy.ts';
import { findWorkspace } from '../workspaces/state.ts';
import { type Site, stepOrder, takeStep, turnSettings } from '../workspaces/steps.ts';
import { briefOf, jobOf, type Stage, type TaskContext } from './stage.ts';
import { slotsTaken, slotWait } from './starting.ts';
import { tellOfIgnored } from './verifying.ts';

const inWorkspace = {
  order: (state: Work, task: Task, _: TaskContext, type: JobType) =>
    stepOrder(state, siteOf(state, task), type),
  result: (recorder: Recorder<Work>, task: string, job: Finished) =>
    takeStep(recorder, { task }, job),
};

/** Work shows in the repo after every turn. */
export const importing: Stage = {
  shows: 'working',
  next: (_, task) => (task.imported ? undefined : jobOf(task, 'ImportWork')),
  jobs: { ImportWork: inWorkspace },
};

/** A workspace is cut and set up, and turns are taken there until the work is handed in. */
export const working: Stage = {
  shows: 'working',
  next(state, task, route) {
    if (task.progress.handedIn) return;
    const taken = workspaceWait(state, task);
    if (taken) return taken;
    if (task.byHand)
      return task.workspace ? jobOf(task, 'RunTurn') : emit('WorkHandedIn', { task: task.spec.id });
    if (route && !task.workspace) return nextOfAgent(state, task, 'cut');
    return nextOfAgent(state, task, route?.repo.setup && !task.setupRan ? 'setup' : 'turn');
  },
  jobs: {
    CutWorkspace: inWorkspace,
    RunSetup: inWorkspace,
    RunTurn: {
      order: (state, task, context) => ({
        type: 'RunTurn',
        host: task.workspace?.host,
        input: turnInput(state, task, context),
      }),
      result: (recorder, task, { result }) => takeTurn(recorder, task, result),
    },
  },
};

/** What it takes for a task's engineer to get on with `step`. */
export function nextOfAgent(state: Work, task: Task, step: AgentStep): Next<Work> {
  const { id } = task.spec;
  const engineer = engineerOf(state, task);
  const evidence = task.feedback.at(-1)?.text;
  if (!engineer) {
    const why = paragraphs(`No agent is to do it; mend it and run \`bloom done ${id}\`.`, evidence);
    return (recorder) => blockTask(recorder, id, why);
  }
  const { name: agent, steps, provider } = engineer;
  // The plan or the settings have changed who does it, and with that what kind of work it is.
  if (!steps.includes(step)) return emit('TaskStarted', { task: id, agent });
  if (steps.includes('turn') && !engineer.program)
    return (recorder) => giveUp(recorder, id, noSuchAgent(agent));
  const forbidden = whyNoRework(state, task, agent);
  if (forbidden) {
    const shown = { evidence: evidence && evidenceBlock(evidence) };
    return (recorder) => giveUp(recorder, id, forbidden, shown);
  }
  const obstacle = obstacleTo(state, 'RunTurn', provider);
  if (obstacle) return obstacle;
  if (slotsTaken(state) >= state.settings.maxAgents) return slotWait(state);

  if (task.agent !== agent) return emit('TaskStarted', { task: id, agent });
  if (task.attemptOver) return emit('AttemptStarted', { task: id, attempt: task.attempts + 1 });
  // Another host would cut a second folder beside the one that a person has restored.
  const route = step === 'cut' ? routeOf(state, task) : undefined;
  const restored = route?.repo.shared && findWorkspace(state, route.workspace);
  if (restored?.place) return emit('WorkspaceCut', { task: id, workspace: restored.place });
  if (restored?.phase === 'opening') return { wait: 'Waiting for its workspace to be restored.' };
  return jobOf(task, AGENT_STEPS[step], step === 'turn' || step === 'draw' ? provider : undefined);
}

function siteOf(state: Work, task: Task): Site {
  const { workspace: id, repo, branch, base, targets } = sure(routeOf(state, task), 'route');
  const [target, onward] = targets;
  const work = task.turnWork ?? null;
  return {
    ...{ id, repo, branch, target, base, place: task.workspace },
    setup: { task: task.spec.id },
    import: {
      work,
      withDocs: state.settings.specialists.length > 0,
      onward: task.byHand && !work?.changed ? onward : undefined,
      allowed: task.duty ? allowedSoFar(state) : task.gate.allowed,
      approved: task.approvedWork ?? task.publishedWork,
      takesIn: task.takesIn,
    },
  };
}

/** A feature holds whatever a person has let any of its tasks take past the gate. */
const allowedSoFar = (state: Work) => [
  ...new Set(allTasks(state).flatMap(({ gate }) => gate.allowed)),
];

const PLAN_FILES = ['PRD.md', 'plan.md', 'CLAUDE.md', 'tasks.yaml', 'bloom.config.yaml'];

function turnInput(state: Work, task: Task, context: TaskContext): JobInput<'RunTurn'> {
  const { folder, planFile } = state;
  const engineer = task.byHand ? null : sure(engineerOf(state, task), 'engineer');
  const route = routeOf(state, task);
  const readOnly = [
    ...PLAN_FILES.map((name) => `${folder}/${name}`),
    ...(planFile ? [planFile] : []),
  ];
  return {
    attempt: task.attempts,
    agent: engineer && { name: engineer.name, program: sure(engineer.program, 'program') },
    place: route
      ? { kind: 'workspace', workspace: sure(task.workspace, 'workspace'), repo: route.repo }
      : {
          kind: 'folder',
          path: sure(folder, 'folder'),
          readOnly: [...new Set(readOnly)],
          hosts: task.hosts,
        },
    ...turnSettings(state),
    mergeIn: route && !task.byHand ? mergeIns(state, task, route.targets) : [],
    ...(task.work?.unsafe && { refused: true }),
    person: personAtWork(state, task),
    brief: briefOf(state, task, context),
    permission: task.permission,
  };
}

/**
 * What the workspace must hold: the work of the nearest dependencies in its repo, which holds that
 * of theirs. The walk goes on through tasks in other repos, and through those that landed nothing.
 */
function mergeIns(state: Work, task: Task, targets: Route['targets']): MergeIn[] {
  const [target] = targets;
  // Rework must pass with whatever has landed since, which may also be what mends it.
  const isRework = task.feedback.some(({ reason }) => !['answer', 'setup_failed'].includes(reason));
  // In a person's workspace a merge moves their branch, so there it waits until it is needed.
  const refreshes = task.work && isRework && !personAtWork(state, task);
  const found: MergeIn[] = refreshes ? [{ name: target, revision: target }] : [];
  if (task.mergeIn) found.push({ name: 'the target branch', revision: task.mergeIn, on: targets });
  if (task.takesIn) found.push({ name: task.takesIn, revision: task.takesIn });
  const pull = openPull(task);
  if (pull && pull.head !== pull.pushed)
    found.push({ name: 'the pull request', revision: pull.head });
  const reached = new Set(task.spec.dependsOn);
  for (const id of reached) {
    const dependency = taskOf(state, id);
    const { spec, progress, gatheredOn } = dependency;
    // Its feature has landed, perhaps as a squash, and its own commits must not come in again.
    if (
      gatheredOn &&
      gatheredOn !== featureOf(state, spec.repo)?.branch &&
      spec.repo === task.spec.repo
    ) {
      const main = mainTarget(sure(repoOf(state, spec.repo), 'repo'));
      if (![main, task.gatheredOn].includes(target)) found.push({ name: id, revision: main });
      continue;
    }
    const landed = spec.repo === task.spec.repo ? progress.landed[0] : undefined;
    const branch = spec.repo === task.spec.repo ? (spec.branch ?? spec.mergeInto) : undefined;
    const revision = landed ?? branch;
    const on = landed ? holdersOf(state, dependency) : undefined;
    if (revision) found.push({ name: id, revision, ...(on && { on }) });
    if (!landed) for (const next of spec.dependsOn) reached.add(next);
  }
  // A new branch starts from `base`; so does a task's own, when the base is not its target.
  const { base, branch } = task.spec;
  return base && !branch && base !== target ? [{ name: base, revision: base }, ...found] : found;
}

/** The branches that hold a task's landed work, unless a person has taken it off them. */
function holdersOf(state: Work, task: Task): string[] | undefined {
  const route = routeOf(state, task);
  // What landed before the repo was connected may not be on its forge yet.
  return route?.pulled && !task.pull ? undefined : route?.targets;
}

function takeTurn(recorder: Recorder<Work>, id: string, result: TurnResult): void {
  const { outcome, permission } = result;
  const before = taskOf(recorder.state, id);
  const work = result.work && before.resumed ? { ...result.work, changed: true } : result.work;
  recorder.emit('TurnEnded', { task: id, ...result, work, soFar: summaryAfter(before, result) });
  const { state } = recorder;
  const task = taskOf(state, id);
  if (task.phase !== 'active') return;

  if (outcome === 'needs_permission' && permission) {
    const workspace = reworkSettings(state, task) && task.workspace?.id;
    const why = workspace ? 'to rework' : 'beyond its sandbox, for';
    const wants = `${task.agent} wants to use ${permission.tool} ${why} ${id}:`;
    const text = paragraphs(wants, codeBlock(permission.description), 'Allow it?');
    const purpose = { kind: 'permission', task: id, permission } as const;
    return ask(recorder, { type: 'permission', task: id, workspace, text, purpose });
  }
  if (outcome !== 'finished') {
    // One that stopped to ask has left its work half done, which the repo's hooks may well refuse.
    const spends = questionHolding(state, id) ? 'nothing' : 'attempt';
    return sendBack(recorder, id, { reason: 'failed', text: result.summary }, spends);
  }
  if (work?.obstacle) return giveUp(recorder, id, work.obstacle);
  if (task.byHand && work?.unapproved) return askAboutChange(recorder, task, work.unapproved);
  if (task.byHand) return recorder.emit('WorkHandedIn', { task: id });
  // It asked something and has not had the answer, so it has another turn when it can.
  if (task.answerUnread || questionHolding(state, id)) return;

  const [step, nextStep] = task.spec.steps.slice(task.stepsFinished);
  if (step && nextStep) return recorder.emit('StepFinished', { task: id, step: step.id });

  const unchanged = work && ((!work.changed && !openPull(task)) || work.head === task.refusedHead);
  // All that it did may lie in ignored files, or in a submodule, which the gate then speaks of.
  if (unchanged && mustTellOfIgnored(task)) return tellOfIgnored(recorder, task);
  if (unchanged && !work.inSubmodules && !mayChangeNothing(state, task)) {
    const text = work.changed
      ? 'The turn ended with no change to the work that was sent back.'
      : 'The turn ended with nothing changed in the repo, so the task is not done.';
    return sendBack(recorder, id, { reason: 'no_change', text }, 'attempt');
  }
  if (work?.unapproved) return askAboutChange(recorder, task, work.unapproved);
  recorder.emit('WorkHandedIn', { task: id });
}

export function answerTaskPermission(
  recorder: Recorder<Work>,
  { task, permission }: QuestionPurposeOf<'permission'>,
  { choice, detail, by }: Answer,
): Verdict {
  const isSessions = reworkSettings(recorder.state, taskOf(recorder.state, task));
  if (isSessions && by !== recorder.state.owner) return ownersOwn();
  recorder.emit('PermissionAnswered', { task, permission, allowed: choice === 'allow' });
  if (detail) recorder.emit('AgentAnswered', { task, text: detail });
}
