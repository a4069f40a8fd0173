import { isDeepStrictEqual } from 'node:util';
import { expect, it } from 'vitest';
import { seeded } from '../fixtures/simulation/random.ts';
import { simulate } from '../fixtures/simulation/simulate.ts';
import { givenTasks } from '../fixtures/story.ts';
import { changedTaskViews, project, taskViews } from '../index.ts';
import {
  activeTasks,
  allTasks,
  dependentsOf,
  openTasks,
  readyToStart,
  taskOf,
} from '../work/tasks/state.ts';

const AGGREGATE = 'project.proj01';
const seeds = (count) => Array.from({ length: count }, (_, n) => n + 1);
const idsOf = (tasks) => tasks.map(({ spec }) => spec.id);

function same(actual, wanted, where) {
  if (!isDeepStrictEqual(actual, wanted)) expect(actual, where).toEqual(wanted);
}

function checkIndexes(state, where) {
  const tasks = state.tasks.ids.map((id) => taskOf(state, id));
  const scan = (test) => idsOf(tasks.filter(test));
  const isDone = (id) => taskOf(state, id).phase === 'done';
  const found = [allTasks, activeTasks, openTasks, readyToStart].map((of) => idsOf(of(state)));
  const scanned = [
    state.tasks.ids,
    scan(({ phase }) => phase === 'active'),
    scan(({ phase }) => phase !== 'done' && phase !== 'cancelled'),
    scan(({ phase, spec }) => phase === 'waiting' && spec.dependsOn.every(isDone)),
  ];
  for (const id of state.tasks.ids) {
    found.push(idsOf(dependentsOf(state, id)));
    scanned.push(scan(({ spec }) => spec.dependsOn.includes(id)));
  }
  same(found, scanned, where);
}

/** Keeps the views up as the read models do, a few commits at a time. Gives how many were spared. */
function follow(log, seed) {
  const random = seeded(seed);
  let state = project.initialState('proj01');
  let [shown, spared] = [state, 0];
  const views = [];
  for (const { aggregate, position, events, time } of log) {
    if (aggregate !== AGGREGATE) continue;
    state = events.reduce((old, event) => project.evolve(old, event, time), state);
    if (random.chance(0.4)) continue;
    const where = `Seed ${seed}, at ${position}`;
    checkIndexes(state, where);
    const changed = changedTaskViews(shown, state);
    for (const view of changed) views[view.order] = view;
    same(views, taskViews(state), where);
    spared += views.length - changed.length;
    shown = state;
  }
  return spared;
}

it('gives what plain scans give, through seeded histories', { timeout: 600_000 }, () => {
  const spared = seeds(25).map((seed) => follow(simulate(seed), seed));
  expect(Math.max(...spared)).toBeGreaterThan(0);
});

it('does so in a plan of several pages, whose tasks are reset, blocked and cancelled', () => {
  const random = seeded(1);
  const tasks = seeds(150).map((n) => ({
    id: `t${n}`,
    repo: undefined,
    dependsOn: n > 5 ? [...new Set([1, 2].map(() => `t${1 + random.below(n - 1)}`))] : [],
  }));
  const story = givenTasks(tasks, { repos: [], settings: { review: 'none' } });
  for (let step = 0; step < 120; step++) {
    const job = random.pick(story.world.dueJobs());
    if (job) {
      story.world.retire(job);
      story.deliver(story.world.perform(job));
    }
    const [type, more] = random.pick([
      ['ResetTask'],
      ['CancelTask'],
      ['BlockTask', { reason: 'No' }],
    ]);
    if (random.chance(0.3)) story.when(type, { task: random.pick(tasks).id, ...more });
  }
  for (const type of ['TaskDone', 'TaskReset', 'TaskCancelled', 'TaskBlocked'])
    expect(story.all(type)).not.toEqual([]);
  expect(follow(story.world.log, 1)).toBeGreaterThan(1000);
});
