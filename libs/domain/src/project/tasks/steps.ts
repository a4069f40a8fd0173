import { DESIGNER, HANDS_ON } from '@bloom/contracts';
import { gateOf, isPublished, objectionTo } from '../github/gate.ts';
import { openPull } from '../github/state.ts';
import { isReviewed, type ProjectState } from '../state.ts';
import { isSitting } from '../team/panel.ts';
import { isNotAsMerged } from './approvals.ts';
import { hasUnexplainedEdits } from './edited-tests.ts';
import { isCarrier, routeOf } from './route.ts';
import { allTasks, type Task } from './state.ts';

/** A task that checks or reworks another, or its own subtasks, has done its job if it finds nothing to mend. */
export const mayChangeNothing = (state: ProjectState, { spec }: Task) =>
  spec.follows !== undefined ||
  spec.kind === HANDS_ON ||
  allTasks(state).some((other) => [other.spec.validatedBy, other.spec.parent].includes(spec.id));

export type Step =
  | 'import'
  | 'cut'
  | 'setup'
  | 'turn'
  | 'draw'
  | 'gate'
  | 'parked'
  | 'verify'
  | 'ignored'
  | 'publish'
  | 'objection'
  | 'author'
  | 'review'
  | 'panel'
  | 'github'
  | 'sign_off'
  | 'merge'
  | 'finish';

/** Whether anything of the work that was handed in is to land. */
export function hasChange(task: Task): boolean {
  const { work, turnWork, reverts } = task;
  if (!work) return reverts !== undefined;
  // A restored workspace starts from its own earlier work.
  const isOwn = work.carried === true || turnWork?.changed !== false || task.spec.kind === HANDS_ON;
  return (work.files.length > 0 && isOwn) || openPull(task) !== undefined;
}

/** Ignored files that look like source, and that a fresh `setup` and `verify` were not seen to make. */
export const ignoredSource = ({ turnWork, gate }: Task): string[] =>
  (turnWork?.ignored ?? []).filter((path) => !gate.built.includes(path));

export const mustTellOfIgnored = (task: Task) =>
  !task.byHand && !task.gate.toldOfIgnored && ignoredSource(task).length > 0;

/** Its work is something to read, and nothing of it lands in a repo. */
export const isDeliverable = (task: Task) => task.written !== undefined || task.agent === DESIGNER;

const needsClient = ({ settings }: ProjectState, { spec }: Task) =>
  spec.checkpoint || settings.clientApprovalKinds.includes(spec.kind);

function deliverableStep(state: ProjectState, task: Task): Step {
  const { progress, written } = task;
  if (!progress.handedIn) return written === undefined ? 'draw' : 'author';
  if (isReviewed(state) && !progress.reviewed) return 'review';
  // A label is only a claim, so someone must have read what it stands for.
  const unread = written !== undefined && !isReviewed(state);
  const gated = needsClient(state, task) || unread || task.spec.doneBy === 'person';
  return gated && !progress.signedOff ? 'sign_off' : 'finish';
}

/** What an active task needs next. It follows from the facts, so a pause or a crash loses no place. */
export function stepOf(state: ProjectState, task: Task): Step {
  const { progress, spec, work } = task;
  const route = routeOf(state, task);
  if (isDeliverable(task)) return deliverableStep(state, task);
  if (spec.doneBy === 'person' && !isCarrier(spec)) return 'sign_off';
  if (!task.imported) return 'import';
  if (!progress.handedIn) {
    if (openPull(task)?.author) return 'author';
    if (route && !task.workspace) return 'cut';
    return route?.repo.setup && !task.setupRan && !task.byHand ? 'setup' : 'turn';
  }
  if (work?.unsafe) return 'gate';
  if (progress.parked !== undefined) return 'parked';
  const changed = hasChange(task);
  const unsigned = spec.doneBy === 'person' && !progress.signedOff;
  if (task.byHand && !changed && !openPull(task)) return unsigned ? 'sign_off' : 'finish';
  if (work && changed && route?.checks && !progress.verified) return 'verify';
  if (progress.landed.length === 0 && mustTellOfIgnored(task)) return 'ignored';
  const carries = changed || (work && route?.targets.length === 2);
  const next = carries ? route?.targets[progress.landed.length] : undefined;
  const pulled = next !== undefined && next === route?.pulled;
  if (pulled && !isPublished(task)) return 'publish';
  if (pulled && objectionTo(task)) return 'objection';
  // A revert that git made cleanly has no work of an agent's to review.
  const written = work !== undefined || !task.reverts;
  if (written && isReviewed(state) && !progress.reviewed) return 'review';
  if (awaitsPanel(state, task)) return 'panel';
  if (pulled && gateOf(state, task)) return 'github';
  const gated =
    needsClient(state, task) ||
    unsigned ||
    (changed && (state.settings.merge === 'manual' || isNotAsMerged(task)));
  if (written && gated && !progress.signedOff) return 'sign_off';
  if (hasUnexplainedEdits(task) && !progress.signedOff) return 'sign_off';
  return next === undefined ? 'finish' : 'merge';
}

/** The merge waits for the models to have spoken, whatever they say, so that they speak in time. */
export function awaitsPanel({ settings }: ProjectState, task: Task): boolean {
  const { panel, work } = task;
  if (settings.specialists.length === 0 || !work || !hasChange(task)) return false;
  return panel?.head !== work.head || isSitting(panel);
}
