// A feature lands by a task of its own, which takes the branch to the target as any task takes its work.
// Whatever sends that task back becomes a new task on the branch, and the delivery waits for it.
import { describeProof, type Feedback, type Repo, TaskSpec } from '@bloom/contracts';
import { evidenceBlock } from '../../kernel/excerpt.ts';
import type { Next } from '../../kernel/process.ts';
import { type Recorder, sure } from '../../kernel/recorder.ts';
import {
  bullets,
  code,
  count,
  oneLine,
  paragraphs,
  section,
  shorten,
  some,
} from '../../kernel/wording.ts';
import { notify } from '../../records/conversation/conversation.ts';
import {
  type Feature,
  featureOf,
  findRepo,
  mainTarget,
  repoOf,
} from '../../records/project/state.ts';
import { offeredChanges } from '../../work/delivery/state.ts';
import type { Stage } from '../../work/stages/stage.ts';
import { finishTask, interrupt } from '../../work/tasks/endings.ts';
import {
  allTasks,
  isDelivery,
  openTasks,
  stands,
  type Task,
  unusedTaskId,
} from '../../work/tasks/state.ts';
import { nextOfAcceptance } from '../acceptance/acceptance.ts';
import { isOutdated, isPlanChanging } from '../acceptance/scope.ts';
import type { WithAcceptance } from '../acceptance/state.ts';
import { proofCounts } from '../acceptance/views.ts';
import { isAtReport } from '../runs/runs.ts';

const TASKS_LISTED = 50;

/** Why a feature may not be offered to its target now, if it may not. */
export function whyNotYet(state: WithAcceptance, feature: Feature): string | undefined {
  const { plan, runs, settings, decisions } = state;
  if (runs.lifecycle && !plan.approved) return 'Waiting for the plan to be approved.';
  if (isPlanChanging(state)) return 'Waiting for the change of plan to be settled.';
  if (decisions.sought.length > 0) return 'Waiting for a decision to be settled.';
  const isMoving = offeredChanges(state).some(({ change }) => change.target === feature.branch);
  if (isMoving || feature.lacks.length > 0)
    return `Waiting for ${code(feature.branch)} to be brought up to date.`;
  // The owner has chosen to land task by task after all, and only documents are on the branch.
  const isAside = !feature.hasTasks && settings.deliver === 'tasks';
  const open = openTasks(state).filter((task) => !isDelivery(task) && (!isAside || task.duty));
  if (open.length > 0) return `Waiting for ${some(open.map(({ spec }) => spec.id))}.`;
  if (isAside) return;
  const isTested = (!runs.lifecycle?.node || isAtReport(state)) && !isOutdated(state);
  if (!isTested || nextOfAcceptance(state))
    return 'Waiting for the feature to be tested as it now is.';
}

function specOf(state: WithAcceptance, repo: Repo, { branch, delivery }: Feature): TaskSpec {
  const parts = allTasks(state).filter(
    (task) => task.gatheredOn === branch && task.spec.repo === repo.name && stands(task),
  );
  const titlesOf = (duty: Task['duty']) =>
    parts.flatMap((task) => (task.duty === duty ? oneLine(task.spec.title) : []));
  const titles = titlesOf(undefined);
  const name = oneLine(state.plan.prd?.title ?? state.name);
  const isFirst = findRepo(state, repo.name)?.features === 1;
  const later = titles.length === 1 ? titles[0] : `${name}: ${count(titles.length, 'change')}`;
  const counts = titles.length > 0 && proofCounts(state);
  return TaskSpec.parse({
    id: delivery ?? unusedTaskId(state, 'deliver'),
    title: titles.length === 0 ? `Record the documents of ${name}` : isFirst ? name : later,
    instructions: paragraphs(
      isFirst && state.plan.prd?.summary.trim(),
      bullets(titles.slice(0, TASKS_LISTED)),
      titles.length > TASKS_LISTED && `And ${titles.length - TASKS_LISTED} more.`,
      section('Since it was first offered:', bullets(titlesOf('feedback'))),
      counts && `${describeProof(counts)}.`,
    ),
    ...{ doneBy: 'group', repo: repo.name, branch, mergeInto: mainTarget(repo) },
  });
}

export function planDelivery(
  recorder: Recorder<WithAcceptance>,
  repo: Repo,
  feature: Feature,
): void {
  const spec = specOf(recorder.state, repo, feature);
  recorder.emit('TasksPlanned', { tasks: [spec] });
  recorder.emit('FeatureTaskAdded', { task: spec.id, duty: 'deliver' });
}

/** The rule by which a delivery starts. It first sums the feature up as it is by then. */
export function deliveryWait(state: WithAcceptance, task: Task): Next<WithAcceptance> {
  if (!isDelivery(task)) return;
  const { id, repo } = task.spec;
  const feature = featureOf(state, repo);
  if (feature?.delivery !== id) return (recorder) => finishTask(recorder, id, 'nothing_to_merge');
  const wait = whyNotYet(state, feature);
  if (wait) return { wait };
  const spec = specOf(state, sure(repoOf(state, repo), 'repo'), feature);
  if (spec.title === task.spec.title && spec.instructions === task.spec.instructions) return;
  return (recorder) => recorder.emit('TasksPlanned', { tasks: [spec] });
}

/** Its pull request, if it has one, stays open. */
export function deferDelivery(recorder: Recorder<WithAcceptance>, { spec, feedback }: Task): void {
  interrupt(recorder, spec.id);
  recorder.emit('DeliveryDeferred', { task: spec.id });
  for (const each of feedback) addTaskFor(recorder, spec.repo, each);
}

const TITLES: Partial<Record<Feedback['reason'], string>> = {
  comments: 'Act on the review comments',
  checks_failed: 'Mend the failed checks of the pull request',
  verify_failed: 'Make the feature pass verify',
};

function addTaskFor(
  recorder: Recorder<WithAcceptance>,
  repo: string | undefined,
  { reason, text }: Feedback,
): void {
  const title =
    reason === 'owner' ? shorten(oneLine(text.split('\n\n')[0] ?? text), 70) : TITLES[reason];
  // What comes of the target's having moved is mended by merging that in.
  const isBehind = reason === 'verify_failed' && featureOf(recorder.state, repo)?.lacks.length;
  if (repo && reason === 'conflict') return recorder.emit('FeatureDoubted', { repo });
  if (!title || isBehind) return;
  const isFromPerson = reason === 'comments' || reason === 'owner';
  const spec = TaskSpec.parse({
    id: unusedTaskId(recorder.state, isFromPerson ? 'feedback' : 'mend-checks'),
    kind: 'fix',
    title,
    instructions: paragraphs(
      'The whole feature is built, and was about to be merged when this came back:',
      isFromPerson ? text : evidenceBlock(text),
    ),
    acceptanceCriteria: [
      'Each point is dealt with, or the summary says why nothing should change for it.',
    ],
    repo,
  });
  recorder.emit('TasksPlanned', { tasks: [spec] });
  recorder.emit('FeatureTaskAdded', { task: spec.id, duty: 'feedback' });
  notify(recorder, 'progress', `I added ${spec.id}: ${title}.`);
}

/** The first stage, so that no agent is ever set to work on the feature's branch itself. */
export const sentBack: Stage<WithAcceptance> = {
  shows: 'working',
  next: (_, task) =>
    isDelivery(task) && task.feedback.length > 0
      ? (recorder) => deferDelivery(recorder, task)
      : undefined,
};
