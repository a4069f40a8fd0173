// With `deliver: feature`, tasks and documents gather on a branch, and the target moves once.
import { BASE_FIX, HANDS_ON } from '@bloom/contracts';
import { emit, type Next, type Process } from '../../kernel/process.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { isSmallFix } from '../../records/plan/state.ts';
import { featureOf, repoOf } from '../../records/project/state.ts';
import { beginFeature, deliveryOf, evolveFeatures } from '../../work/tasks/features.ts';
import { offeredChanges } from '../../work/delivery/state.ts';
import { needsRepo } from '../../work/tasks/route.ts';
import { allTasks, findTask, isOver, openTasks, type Task } from '../../work/tasks/state.ts';
import type { WithAcceptance } from '../acceptance/state.ts';
import type { GitHubTask, WithGitHub } from '../github/state.ts';
import { nextCatchUp, takeCatchUpReturn } from './catching-up.ts';
import { deferDelivery, planDelivery, whyNotYet } from './delivering.ts';

type State = WithGitHub & Pick<WithAcceptance, 'acceptance'>;

/** Each of these is one change already, and so begins no feature. */
const SINGLE_CHANGES = [HANDS_ON, BASE_FIX, 'revert'];

/** The rule by which no task starts before the feature that it belongs to has begun. */
export function featureFirst(state: WithAcceptance, { spec, duty }: Task): Next<WithAcceptance> {
  const isWanted =
    state.settings.deliver === 'feature' && !isSmallFix(state) && !featureOf(state, spec.repo);
  if (isWanted && needsRepo(spec) && !duty && !SINGLE_CHANGES.includes(spec.kind))
    return (recorder) => beginFeature(recorder, spec.repo);
}

function nextOfRepo(state: WithAcceptance, name: string): Next<WithAcceptance> {
  const [repo, feature] = [repoOf(state, name), featureOf(state, name)];
  if (!feature) {
    if (state.settings.deliver !== 'feature') return;
    const isFirst = (task: Task) =>
      task.phase === 'waiting' && task.spec.repo === name && featureFirst(state, task);
    return openTasks(state).some(isFirst) ? (recorder) => beginFeature(recorder, name) : undefined;
  }
  if (!repo) return;
  const delivery = deliveryOf(state, feature);
  const isEarly = whyNotYet(state, feature) !== undefined;
  if (delivery?.phase === 'active' && isEarly)
    return (recorder) => deferDelivery(recorder, delivery);
  if (delivery?.phase === 'cancelled') return;
  if (delivery ?? isEarly) return nextCatchUp(state, repo, feature);
  if (!feature.head) return emit('FeatureEnded', { repo: name, continues: false });
  return (recorder) => planDelivery(recorder, repo, feature);
}

/** A person may merge its pull request while more is on its way to the branch, or has come since. */
function endFeature(recorder: Recorder<State>, { spec, pull, work }: GitHubTask): void {
  const { state } = recorder;
  const feature = featureOf(state, spec.repo);
  if (!spec.repo || feature?.delivery !== spec.id) return;
  const landed = pull?.state === 'merged' ? pull.carries : (work?.head ?? feature.head);
  const continues =
    landed !== feature.head ||
    allTasks(state).some(
      (task) => task.gatheredOn === feature.branch && !isOver(task) && task.phase !== 'waiting',
    ) ||
    offeredChanges(state).some(({ change }) => change.target === feature.branch);
  recorder.emit('FeatureEnded', { repo: spec.repo, continues });
}

export const features = {
  items: ({ repos }) => repos.map(({ source }) => source.name),
  next: nextOfRepo,
  on(recorder, { type, data }, before) {
    const { state } = recorder;
    if (type === 'ChangeReturned') {
      const change = before.delivery.changes[data.change]?.change;
      if (change) takeCatchUpReturn(recorder, change, data);
    } else if (type === 'TaskDone') {
      const task = findTask(state, data.task);
      if (task?.duty === 'deliver') endFeature(recorder, task);
    } else if (type === 'WorkImported' && data.work) {
      const repo = findTask(state, data.task)?.spec.repo;
      const feature = featureOf(state, repo);
      const { head } = data.work;
      if (repo && feature && feature.delivery === data.task && feature.head !== head)
        recorder.emit('FeatureMoved', { repo, head });
    } else if (type === 'ChecksRan' && data.earlier?.failed.length) {
      // Another project may have landed since the branch was last brought up to date.
      const [main] = state.repos;
      if (main?.feature) recorder.emit('FeatureDoubted', { repo: main.source.name });
    }
  },
  evolve: evolveFeatures,
} satisfies Process<State, string>;
