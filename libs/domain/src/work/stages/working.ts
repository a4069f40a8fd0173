import type { JobType } from '@bloom/contracts';
import { evidenceBlock } from '../../kernel/excerpt.ts';
import type { Finished } from '../../kernel/jobs.ts';
import { emit, type Next } from '../../kernel/process.ts';
import { type Recorder, sure } from '../../kernel/recorder.ts';
import { paragraphs } from '../../kernel/wording.ts';
import { obstacleTo } from '../../records/budget/obstacles.ts';
import type { Work } from '../history/state.ts';
import { blockTask } from '../tasks/endings.ts';
import { AGENT_STEPS, type AgentStep, engineerOf } from '../tasks/engineer.ts';
import { giveUp } from '../tasks/escalation.ts';
import { routeOf } from '../tasks/route.ts';
import type { Task } from '../tasks/state.ts';
import { whyNoRework } from '../workspaces/merging.ts';
import { workspaceWait } from '../workspaces/occupancy.ts';
import { findWorkspace } from '../workspaces/state.ts';
import { type Site, stepOrder, takeStep } from '../workspaces/steps.ts';
import { jobOf, type Stage, type TaskContext } from './stage.ts';
import { slotsTaken, slotWait } from './starting.ts';
import { takeTurn, turnInput } from './turns.ts';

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
  if (steps.includes('turn') && !engineer.program) {
    const why = `There is no agent "${agent}". Add it under \`agents:\` in the config.`;
    return (recorder) => giveUp(recorder, id, why);
  }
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
  const route = sure(routeOf(state, task), `repo for ${task.spec.id}`);
  const {
    workspace: id,
    repo,
    branch,
    base,
    targets: [target, onward],
  } = route;
  const work = task.turnWork ?? null;
  return {
    ...{ id, repo, branch, target, base, place: task.workspace },
    setup: { task: task.spec.id },
    import: {
      work,
      withDocs: state.settings.specialists.length > 0,
      onward: task.byHand && !work?.changed ? onward : undefined,
      allowed: task.gate.allowed,
      approved: task.approvedWork,
    },
  };
}
