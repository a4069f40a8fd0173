import { describe, expect, it } from 'vitest';
import { givenTasks } from '../../fixtures/story.ts';
import { findTask } from '../tasks/state.ts';

const turns = (...ids) => ids.map((id) => `RunTurn ${id}`);

describe('starting tasks', () => {
  it('starts a dependent in the decision that lands its last dependency', () => {
    const story = givenTasks([{ id: 'a' }, { id: 'b', dependsOn: ['a'] }]);
    story.runUntil('AdvanceBranch');
    expect(story.task('b')).toMatchObject({ status: 'todo', waitingFor: 'Waiting for a.' });

    story.finish('AdvanceBranch');

    const { events } = story.world.log.at(-1);
    expect(events.map(({ type }) => type).filter((type) => /^Task/.test(type))).toEqual([
      'TaskDone',
      'TaskStarted',
    ]);
  });

  it('gives the foot of a diamond the work of both its sides, on whatever branches', () => {
    const story = givenTasks([
      { id: 'top' },
      { id: 'left', dependsOn: ['top'], branch: 'one' },
      { id: 'right', dependsOn: ['top'], branch: 'other' },
      { id: 'foot', dependsOn: ['left', 'right'] },
    ]);
    story.finish('RunTurn foot');

    const seen = [...story.git.patches(findTask(story.state, 'foot').turnWork.head)];
    expect(seen.map((patch) => patch.split(':')[1]).sort()).toEqual([
      'foot',
      'left',
      'right',
      'top',
      undefined,
    ]);
  });

  it('starts the longest chain first', () => {
    const tasks = [{ id: 'leaf' }, { id: 'root' }, { id: 'next', dependsOn: ['root'] }];
    const story = givenTasks(tasks, { settings: { maxAgents: 1 } });
    story.runUntil(...turns('root', 'leaf'));

    expect(story.waiting()).toEqual(turns('root'));
    expect(story.task('leaf').waitingFor).toMatch(/max_agents allows 1 task/);
  });

  it('keeps tasks with the same paths apart while other work is ready', () => {
    const tasks = [
      { id: 'a', paths: ['src/orders'] },
      { id: 'b', paths: ['src/orders/csv.js'] },
      { id: 'c', paths: ['src/orders-old'] },
    ];
    const two = givenTasks(tasks, { settings: { maxAgents: 2 } });
    two.runUntil(...turns('a', 'b', 'c'));
    expect(two.waiting()).toEqual(turns('a', 'c'));

    const three = givenTasks(tasks, { settings: { maxAgents: 3 } });
    three.runUntil(...turns('a', 'b', 'c'));
    expect(three.waiting()).toEqual(turns('a', 'c', 'b'));
  });

  it.each([
    ['a lane', { agentName: 'front' }, 'Waiting for a, which has the lane front.'],
    ['a branch', { branch: 'feature' }, 'Waiting for a, which has `feature`.'],
  ])('has tasks that share %s take turns', (_, shared, waitingFor) => {
    const story = givenTasks([
      { id: 'a', ...shared },
      { id: 'b', ...shared },
    ]);
    story.runUntil('AdvanceBranch');
    expect(story.task('b')).toMatchObject({ status: 'ready_for_agent', waitingFor });

    story.run();
    expect(story.statuses()).toEqual({ a: 'done', b: 'done' });
  });

  it('holds up only the dependents of a blocked task', () => {
    const story = givenTasks([{ id: 'a' }, { id: 'b', dependsOn: ['a'] }, { id: 'c' }]);
    story.when('BlockTask', { task: 'a', reason: 'No design yet' });
    story.run();

    expect(story.statuses()).toEqual({ a: 'blocked', b: 'todo', c: 'done' });
    expect(story.project.needsPerson).toBe(true);
    expect(story.project.waitingFor).toContain('a (a) is blocked: No design yet.');
  });

  it('leaves tasks to people when the engineer is external', () => {
    const story = givenTasks([{ id: 'a' }], { settings: { defaultAgent: 'external' } });
    story.run();

    expect(story.all('TaskStarted')).toEqual([]);
    expect(story.task('a').waitingFor).toMatch(/a person or an outside agent/);
  });

  it.each(['group', 'person'])("has a %s parent merge its subtasks' branch", (doneBy) => {
    const story = givenTasks([
      { id: 'parent', doneBy, dependsOn: ['a'], branch: 'feature', mergeInto: 'main' },
      { id: 'a', branch: 'feature' },
    ]);
    story.run();
    if (doneBy === 'person') {
      expect(story.git.landed()).toEqual([]);
      story.answer('yes');
      story.run();
    }

    expect(story.git.landed()).toEqual(['parent']);
    expect(story.git.holds(story.git.resolve('main'), story.task('a').commit)).toBe(true);
    expect(story.all('AttemptStarted')).toHaveLength(1);
  });

  it('finishes a parent after its subtasks, with no agent', () => {
    const story = givenTasks([{ id: 'parent', doneBy: 'group', dependsOn: ['a'] }, { id: 'a' }]);
    story.run();

    expect(story.all('TaskDone')).toEqual([
      { task: 'a', how: 'merged' },
      { task: 'parent', how: 'nothing_to_merge' },
    ]);
  });
});

describe('pausing', () => {
  it('ends a running turn, and goes on in the same attempt', () => {
    const story = givenTasks([{ id: 'a' }]);
    const turn = story.runUntil('RunTurn a');

    story.when('Pause');
    expect([...story.world.cancelled]).toEqual([turn.id]);
    expect(story.task('a').waitingFor).toBe('The project is paused; `bloom run` sets it going.');

    story.when('Resume');
    story.run();
    expect(story.task('a')).toMatchObject({ status: 'done', attempts: 1 });
  });

  it('appends nothing when it is repeated', () => {
    const story = givenTasks([{ id: 'a' }]);
    story.when('Pause');
    const before = story.world.log.length;

    story.when('Pause');
    expect(story.world.log).toHaveLength(before);
  });
});
