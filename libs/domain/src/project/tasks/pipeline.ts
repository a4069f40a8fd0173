import { type JobType, modelFor } from '@bloom/contracts';
import { jobFor } from '../../jobs.ts';
import { paragraphs } from '../../wording.ts';
import { advanceParked } from '../bases/blame.ts';
import { evidenceBlock } from '../bases/describe.ts';
import { offerWork } from '../delivery/offers.ts';
import { changeOf } from '../delivery/state.ts';
import { askClient } from '../design/deliverables.ts';
import { heedObjection, tellAuthor } from '../github/pulls.ts';
import { questionHolding } from '../questions/asking.ts';
import { mayStart, startJob } from '../starting.ts';
import type { ProjectDecision } from '../state.ts';
import { announceRework, whyNoRework } from '../workspaces/merging.ts';
import { isInUse } from '../workspaces/occupancy.ts';
import { findWorkspace } from '../workspaces/state.ts';
import { blockTask, finishTask } from './endings.ts';
import { type Task, taskOf } from './state.ts';
import { askSignOff, giveUp } from './escalation.ts';
import { engineerOf, SEATED_STEPS, type SeatedStep } from './engineer.ts';
import { heedGate, tellOfIgnored } from './gate.ts';
import { needsRepo, routeOf } from './route.ts';
import { isDeliverable, stepOf } from './steps.ts';
import { hasFreeSeat } from './seats.ts';

/** Asks for whatever a task under way needs next, unless it is waiting for that already. */
export function advanceTask(decision: ProjectDecision, id: string): void {
  const { state } = decision;
  const task = taskOf(state, id);
  const purpose = { kind: 'task', task: id } as const;
  if (jobFor(state, purpose) || changeOf(state, id)) return;
  if (needsRepo(task.spec) && !routeOf(state, task)) return;
  const start = (type: JobType, provider?: string) =>
    startJob(decision, { type, purpose, provider });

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
      if (!task.byHand) return advanceAgent(decision, task, step);
      return task.workspace ? start('RunTurn') : decision.emit('WorkHandedIn', { task: id });
    case 'draw':
      return advanceAgent(decision, task, step);
    case 'gate':
      return heedGate(decision, task);
    case 'ignored':
      return tellOfIgnored(decision, task);
    case 'parked':
      return advanceParked(decision, task);
    case 'verify':
      return start('Verify');
    case 'publish':
      return task.github.issue && start('PublishWork');
    case 'objection':
      return heedObjection(decision, task);
    case 'author':
      return tellAuthor(decision, task);
    case 'review':
      return start('ReviewChange', modelFor(state.settings, 'reviewer')?.provider);
    case 'sign_off':
      return (isDeliverable(task) ? askClient : askSignOff)(decision, task);
    case 'merge':
      return offerWork(decision, task);
    case 'finish': {
      const unmerged = task.byHand && !isDeliverable(task) ? 'declared' : 'nothing_to_merge';
      return finishTask(decision, id, task.progress.landed.length > 0 ? 'merged' : unmerged);
    }
  }
}

function advanceAgent(decision: ProjectDecision, task: Task, step: SeatedStep): void {
  const { id } = task.spec;
  const engineer = engineerOf(decision.state, task);
  if (!engineer) {
    const why = task.feedback.at(-1)?.text;
    return blockTask(
      decision,
      id,
      paragraphs(`No agent is to do it; mend it and run \`bloom done ${id}\`.`, why),
    );
  }
  // The plan or the settings have changed who does it, and with that what kind of work it is.
  if (!engineer.steps.includes(step)) {
    return decision.emit('TaskStarted', { task: id, agent: engineer.name });
  }
  if (engineer.steps.includes('turn') && !engineer.program) {
    return giveUp(
      decision,
      id,
      `There is no agent "${engineer.name}". Add it under \`agents:\` in the config.`,
    );
  }
  const forbidden = whyNoRework(decision.state, task, engineer.name);
  if (forbidden) {
    const evidence = task.feedback.at(-1)?.text;
    return giveUp(decision, id, forbidden, { evidence: evidence && evidenceBlock(evidence) });
  }
  if (!hasFreeSeat(decision.state) || !mayStart(decision, 'RunTurn', engineer.provider)) return;

  if (task.agent !== engineer.name)
    decision.emit('TaskStarted', { task: id, agent: engineer.name });
  if (task.attemptOver) decision.emit('AttemptStarted', { task: id, attempt: task.attempts + 1 });
  // Another host would cut a second folder beside the one that a person has restored.
  const route = step === 'cut' ? routeOf(decision.state, task) : undefined;
  const restored = route?.repo.shared && findWorkspace(decision.state, route.workspace);
  if (restored?.place)
    return decision.emit('WorkspaceCut', { task: id, workspace: restored.place });
  if (restored?.phase === 'opening') return;
  if (step === 'turn') announceRework(decision, id);
  const paid = (step === 'turn' || step === 'draw') && { provider: engineer.provider };
  startJob(decision, { type: SEATED_STEPS[step], purpose: { kind: 'task', task: id }, ...paid });
}
