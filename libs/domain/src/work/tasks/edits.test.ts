import { describe, expect, it } from 'vitest';
import { givenTasks } from '../../fixtures/story.ts';

const spec = (id, more = {}) => ({ id, title: id, repo: 'shop', ...more });

describe('edits of a plan file', () => {
  it('appends nothing when the same file comes again', () => {
    const story = givenTasks([{ id: 'a' }]);
    const before = story.world.log.length;

    story.when('EditPlan', { tasks: [spec('a')] });
    expect(story.world.log).toHaveLength(before);
  });

  it.each([
    [spec('b', { dependsOn: ['c'] }), 'b depends on c, which is not a task.'],
    [spec('a', { dependsOn: ['a'] }), 'These tasks wait for one another: a → a.'],
    [spec('b', { repo: 'web' }), 'b names the unknown repo web.'],
  ])('refuses %j', (task, message) => {
    const story = givenTasks([{ id: 'a' }]);

    expect(story.when('EditPlan', { tasks: [task] })).toEqual({ code: 'invalid', message });
  });

  it('starts a task that gains a repo again, unless a person blocked it', () => {
    const ids = ['stuck', 'running', 'blocked'];
    const story = givenTasks(ids.map((id) => ({ id, repo: undefined })));
    story.when('BlockTask', { task: 'blocked', reason: 'Not yet' });
    const turn = story.runUntil('RunTurn stuck', 'RunTurn running');
    story.world.retire(turn);
    story.deliver(
      story.world.perform(turn, { failure: { kind: 'setup', message: 'It lies in a repo.' } }),
    );
    expect(story.job('RunTurn running').input.place.kind).toBe('folder');

    story.when('EditPlan', { tasks: ids.map((id) => spec(id)) });
    expect(story.runUntil('RunTurn running').input.place.kind).toBe('workspace');
    story.run();
    expect(story.statuses()).toEqual({ running: 'done', stuck: 'done', blocked: 'blocked' });
    expect(story.questions).toMatchObject([{ purpose: { kind: 'blocked', task: 'blocked' } }]);
  });

  it('tries a repo that was not cloned yet again at the next run', () => {
    const story = givenTasks([{ id: 'a' }]);
    story.finish('OpenRepo', { failure: { kind: 'setup', message: 'It is not there.' } });
    story.when('Resume');
    story.run();

    expect(story.statuses()).toEqual({ a: 'done' });
    expect(story.questions).toEqual([]);
  });

  it('lets the log win a conflict of status', () => {
    const story = givenTasks([{ id: 'a' }]);
    story.run();

    const statuses = [{ task: 'a', from: 'ready_for_agent', to: 'blocked' }];
    expect(story.when('EditPlan', { statuses })).toEqual([]);
  });

  it('starts a running task again when it gains a dependency', () => {
    const story = givenTasks([{ id: 'a' }]);
    story.runUntil('RunTurn a');
    story.when('EditPlan', { tasks: [spec('b'), spec('a', { dependsOn: ['b'] })] });
    story.run();

    expect(story.git.landed()).toEqual(['b', 'a']);
  });

  it('cancels an unfinished task that left the file, and keeps a finished one', () => {
    const story = givenTasks([{ id: 'a' }, { id: 'b', dependsOn: ['a'] }]);
    story.runUntil('RunTurn b');
    story.when('EditPlan', { removed: ['a', 'b'] });

    expect(story.statuses()).toEqual({ a: 'done', b: 'cancelled' });
  });
});
