import { type JobType, modelFor } from '@bloom/contracts';
import { jobFor } from '../../kernel/jobs.ts';
import { paragraphs } from '../../kernel/wording.ts';
import { advanceParked } from '../bases/blame.ts';
import { evidenceBlock } from '../bases/describe.ts';
import { offerWork } from '../delivery/offers.ts';
import { changeOf } from '../delivery/state.ts';
import { askClient } from '../design/deliverables.ts';
import { heedObjection, tellAuthor } from '../github/pulls.ts';
import { questionHolding } from '../questions/asking.ts';
import { mayStart, startJob } from '../starting.ts';
import type { ProjectRecorder } from '../state.ts';
import { announceRework, whyNoRework } from '../workspaces/merging.ts';
import { isInUse } from '../workspaces/occupancy.ts';
import { findWorkspace } from '../workspaces/state.ts';
import { blockTask, finishTask } from './endings.ts';
import { engineerOf, SEATED_STEPS, type SeatedStep } from './engineer.ts';
import { askSignOff, giveUp } from './escalation.ts';
import { heedGate, tellOfIgnored } from './gate.ts';
import { needsRepo, routeOf } from './route.ts';
import { hasFreeSeat } from './seats.ts';
import { type Task, taskOf } from './state.ts';
import { isDeliverable, stepOf } from './steps.ts';

/** Asks for whatever a task under way needs next, unless it is waiting for that already. */
export function advanceTask(recorder: ProjectRecorder, id: string): void {
  const { state } = recorder;
  const task = taskOf(state, id);
  const purpose = { kind: 'task', task: id } as const;
  if (jobFor(state, purpose) || changeOf(state, id)) return;
  if (needsRepo(task.spec) && !routeOf(state, task)) return;
  const start = (type: JobType, provider?: string) =>
    startJob(recorder, { type, purpose, provider });

  // Work shows in the repo after every turn, even if the task has been stopped since.
  if (!task.imported) return start('ImportWork');
  if (task.phase !== 'active' || questionHolding(state, id)) return;

  const step = stepOf(state, task);
  switch (step) {
    case 'import':
    case 'panel':
    case 'github':
      return;
    case 'cut':
    case 'setup':
    case 'turn':
      if (isInUse(state, task)) return;
      if (!task.byHand) return advanceAgent(recorder, task, step);
      return task.workspace ? start('RunTurn') : recorder.emit('WorkHandedIn', { task: id });
    case 'draw':
      return advanceAgent(recorder, task, step);
    case 'gate':
      return heedGate(recorder, task);
    case 'ignored':
      return tellOfIgnored(recorder, task);
    case 'parked':
      return advanceParked(recorder, task);
    case 'verify':
      return start('Verify');
    case 'publish':
      return task.github.issue && start('PublishWork');
    case 'objection':
      return heedObjection(recorder, task);
    case 'author':
      return tellAuthor(recorder, task);
    case 'review':
      return start('ReviewChange', modelFor(state.settings, 'reviewer')?.provider);
    case 'sign_off':
      return (isDeliverable(task) ? askClient : askSignOff)(recorder, task);
    case 'merge':
      return offerWork(recorder, task);
    case 'finish': {
      const unmerged = task.byHand && !isDeliverable(task) ? 'declared' : 'nothing_to_merge';
      return finishTask(recorder, id, task.progress.landed.length > 0 ? 'merged' : unmerged);
    }
  }
}

function advanceAgent(recorder: ProjectRecorder, task: Task, step: SeatedStep): void {
  const { id } = task.spec;
  const engineer = engineerOf(recorder.state, task);
  if (!engineer) {
    const why = task.feedback.at(-1)?.text;
    return blockTask(
      recorder,
      id,
      paragraphs(`No agent is to do it; mend it and run \`bloom done ${id}\`.`, why),
    );
  }
  // The plan or the settings have changed who does it, and with that what kind of work it is.
  if (!engineer.steps.includes(step)) {
    return recorder.emit('TaskStarted', { task: id, agent: engineer.name });
  }
  if (engineer.steps.includes('turn') && !engineer.program) {
    return giveUp(
      recorder,
      id,
      `There is no agent "${engineer.name}". Add it under \`agents:\` in the config.`,
    );
  }
  const forbidden = whyNoRework(recorder.state, task, engineer.name);
  if (forbidden) {
    const evidence = task.feedback.at(-1)?.text;
    return giveUp(recorder, id, forbidden, { evidence: evidence && evidenceBlock(evidence) });
  }
  if (!hasFreeSeat(recorder.state) || !mayStart(recorder, 'RunTurn', engineer.provider)) return;

  if (task.agent !== engineer.name)
    recorder.emit('TaskStarted', { task: id, agent: engineer.name });
  if (task.attemptOver) recorder.emit('AttemptStarted', { task: id, attempt: task.attempts + 1 });
  // Another host would cut a second folder beside the one that a person has restored.
  const route = step === 'cut' ? routeOf(recorder.state, task) : undefined;
  const restored = route?.repo.shared && findWorkspace(recorder.state, route.workspace);
  if (restored?.place)
    return recorder.emit('WorkspaceCut', { task: id, workspace: restored.place });
  if (restored?.phase === 'opening') return;
  if (step === 'turn') announceRework(recorder, id);
  const paid = (step === 'turn' || step === 'draw') && { provider: engineer.provider };
  startJob(recorder, { type: SEATED_STEPS[step], purpose: { kind: 'task', task: id }, ...paid });
}
