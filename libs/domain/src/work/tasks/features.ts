// With `deliver: feature`, a project's work gathers on a branch. These are the facts of that branch.
import { evolveBy, type Recorder, sure, update } from '../../kernel/recorder.ts';
import {
  branchPrefix,
  type Feature,
  featureOf,
  findRepo,
  mainTarget,
  repoOf,
} from '../../records/project/state.ts';
import { gatheringOf } from './route.ts';
import { findTask, isDelivery, type Task, taskOf, type WithTasks } from './state.ts';
import { noProgress } from './work.ts';
import { offeredChanges } from '../delivery/state.ts';

/** Each has a branch of its own, since the target may have only a squash of the last one. */
export function beginFeature(recorder: Recorder<WithTasks>, name: string | undefined): void {
  const { state } = recorder;
  const repo = findRepo(state, name);
  if (!repo || repo.feature || state.settings.deliver !== 'feature') return;
  const branch = `${branchPrefix(state)}-feature${repo.features ? `-${repo.features + 1}` : ''}`;
  recorder.emit('FeatureBegan', { repo: repo.source.name, branch });
}

export const deliveryOf = <T extends Task>(state: WithTasks<T>, { delivery }: Feature) =>
  findTask(state, delivery);

/** Those that are to land, which one whose delivery a person has cancelled is not. */
export const featuresToLand = (state: WithTasks) =>
  state.repos.flatMap(({ feature }) =>
    feature && deliveryOf(state, feature)?.phase !== 'cancelled' ? feature : [],
  );

/** The merge queue is merging the target into a feature's branch. */
export const isCatchingUp = (state: WithTasks) =>
  offeredChanges(state).some(
    ({ change, returned }) => change.content.kind === 'catch_up' && !returned,
  );

function doubt(state: WithTasks, name: string | undefined, pushed?: string): void {
  const [feature, repo] = [featureOf(state, name), repoOf(state, name)];
  if (!feature?.head || !repo) return;
  feature.lacks = [...new Set([...feature.lacks, mainTarget(repo), ...(pushed ? [pushed] : [])])];
}

function doubtAll(_: unknown, state: WithTasks): void {
  for (const { source } of state.repos) doubt(state, source.name);
}

export const evolveFeatures = evolveBy<WithTasks, WithTasks>({
  FeatureBegan({ repo: name, branch }, state, { time }) {
    const repo = findRepo(state, name);
    update(repo, {
      feature: { branch, beganAt: time, lacks: [] },
      features: (repo?.features ?? 0) + 1,
    });
  },
  FeatureEnded({ repo: name, continues }, state) {
    const repo = sure(findRepo(state, name), 'repo');
    if (continues) {
      update(repo.feature, { delivery: undefined });
      return doubt(state, name);
    }
    // Nothing has landed on its branch, so the next one takes that, with any work that was cut from it.
    if (!repo.feature?.head) repo.features = (repo.features ?? 1) - 1;
    delete repo.feature;
  },
  FeatureMoved: ({ repo, head }, state) => update(featureOf(state, repo), { head }),
  FeatureTaskAdded({ task: id, duty, takesIn }, state) {
    const task = taskOf(state, id);
    update(task, { duty, takesIn });
    if (isDelivery(task)) update(featureOf(state, task.spec.repo), { delivery: id });
  },
  TaskStarted({ task: id }, state, { before }) {
    const task = taskOf(before, id);
    const gatheredOn = task.phase === 'waiting' && gatheringOf(before, task);
    if (gatheredOn === false || (!gatheredOn && !task.gatheredOn)) return;
    update(taskOf(state, id), { gatheredOn });
    if (gatheredOn) update(featureOf(state, task.spec.repo), { hasTasks: true });
  },
  DeliveryDeferred({ task }, state) {
    const afresh = {
      progress: noProgress(),
      feedback: [],
      mergeIn: undefined,
      turnWork: undefined,
    };
    update(taskOf(state, task), { phase: 'waiting', byHand: false, imported: true, ...afresh });
  },
  WorkPublished({ task: id }, state) {
    const task = taskOf(state, id);
    if (isDelivery(task) && task.work)
      task.publishedWork = { base: task.work.base, head: task.work.head };
  },
  ChecksRan({ runs, earlier }, { repos: [main] }) {
    if (runs.length > 0 || earlier?.count) update(main?.feature, { isChecked: true });
  },

  // Bloom looks at the target whenever the branch is about to be built on, or to be judged.
  FeatureDoubted: ({ repo, pushed }, state) => doubt(state, repo, pushed),
  PlanApproved: doubtAll,
  ProjectResumed: doubtAll,
  WorkSentBack({ task: id, mergeIn }, state) {
    const task = taskOf(state, id);
    if (isDelivery(task) && mergeIn) doubt(state, task.spec.repo);
  },
  ChangeLanded({ change: id, commit }, state, { before }) {
    const { repo, target, task } = before.delivery.changes[id]?.change ?? {};
    const feature = featureOf(state, repo?.name);
    if (!feature || feature.branch !== target) return;
    feature.head = commit;
    if (task !== undefined) doubt(state, repo?.name);
  },
  ChangeOffered({ change: { repo, content } }, state) {
    const feature = featureOf(state, repo.name);
    if (feature && content.kind === 'catch_up')
      feature.lacks = feature.lacks.filter((each) => each !== content.revision);
  },
});
