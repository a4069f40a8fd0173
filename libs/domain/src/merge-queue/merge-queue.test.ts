import { readEnvelope } from '@bloom/contracts';
import { describe, expect, it } from 'vitest';
import { givenTasks, Story } from '../fixtures/story.ts';

/** `first` holds the queue until every other task has joined it, so that they form one batch. */
function givenBatch(patchesByTask, options = {}) {
  const ids = Object.keys(patchesByTask);
  const story = givenTasks(
    ['first', ...ids].map((id) => ({ id })),
    { settings: { maxAgents: 20 }, ...options },
  );
  const turns = ids.map((id) => `RunTurn ${id}`);
  story.runUntil('AdvanceBranch', ...turns);
  for (const id of ids) {
    const job = story.job(`RunTurn ${id}`);
    story.world.retire(job);
    story.deliver(story.world.perform(job, { patches: patchesByTask[id] }));
  }
  story.finish('AdvanceBranch');
  return story;
}

const verifiedSizes = ({ world }) =>
  world.log
    .flatMap(({ events }) => events)
    .filter(({ type }) => type === 'CandidateVerified')
    .map(({ data }) => data.size);

describe('batches', () => {
  it('verifies ready changes together, once', () => {
    const story = givenBatch({ a: ['x'], b: ['y'], c: ['z'] });
    story.run();

    expect(verifiedSizes(story)).toEqual([1, 3]);
    expect(story.git.landed()).toEqual(['first', 'a', 'b', 'c']);
  });

  it('bisects two changes that pass alone and fail together, and sends the second back', () => {
    const story = givenBatch({ a: ['left:x'], b: ['y'], c: ['right:x'], d: ['z'] });
    const turn = story.runUntil('RunTurn c');

    expect(verifiedSizes(story)).toEqual([1, 4, 2, 3, 1]);
    expect(story.git.landed()).toEqual(['first', 'a', 'b', 'd']);
    expect(turn.input.brief.feedback[0].text).toMatch(/Merged with main[^]*x fails/);

    story.run();
    expect(story.git.faults(story.git.resolve('main'))).toEqual([]);
    expect(story.all('WorkReviewed').filter(({ task }) => task === 'c')).toHaveLength(2);
  });

  it('sends a conflict back with the target to merge in, and spends no attempt', () => {
    const story = givenBatch({ a: ['x'] });
    story.finish('BuildCandidate', { conflicts: ['a'] });
    const { input } = story.runUntil('RunTurn a');

    expect(input.attempt).toBe(1);
    expect(input.mergeIn).toEqual([
      { name: 'main', revision: 'main' },
      { name: 'the target branch', revision: story.git.resolve('main'), on: ['main'] },
    ]);
  });

  it('builds again when a person moves the branch first', () => {
    const story = givenTasks([{ id: 'a' }]);
    story.runUntil('AdvanceBranch');
    story.git.push('main', 'own:edit');
    story.run();

    expect(verifiedSizes(story)).toEqual([1, 1]);
    expect([...story.git.patches(story.git.resolve('main'))]).toContain('own:edit');
  });

  it('is shared by the projects of one repo', () => {
    const one = givenTasks([{ id: 'a' }]);
    const other = givenTasks([{ id: 'b' }], { story: new Story(one.world, 'proj02') });
    one.run();

    expect([...one.world.states.keys()].filter((name) => /^queue/.test(name))).toHaveLength(1);
    expect([one.statuses(), other.statuses()]).toEqual([{ a: 'done' }, { b: 'done' }]);
  });

  it('reports a pass on a rerun as flaky', () => {
    const story = givenTasks([{ id: 'a' }]);
    story.finish('Verify a', { result: { outcome: 'flaky' } });

    expect(story.notices()).toEqual([
      'verify is flaky: it failed on a, then passed on the same tree.',
    ]);
  });
});

describe('taking changes back', () => {
  it('lands nothing of a task that is cancelled in the queue', () => {
    const story = givenBatch({ a: ['x'], b: ['y'] });
    story.runUntil('Verify');
    story.when('CancelTask', { task: 'a' });
    story.run();

    expect(story.git.landed()).toEqual(['first', 'b']);
    expect(story.task('a').status).toBe('cancelled');
  });

  it('calls a task done when its cancellation came too late', () => {
    const story = givenTasks([{ id: 'a' }]);
    story.world.perform(story.runUntil('AdvanceBranch'));
    story.when('CancelTask', { task: 'a' });
    story.run();

    expect(story.task('a').status).toBe('done');
    expect(story.git.landed()).toEqual(['a']);
  });

  it('names the commit of a merged task that was reset, and so is not reverted', () => {
    const story = givenTasks([{ id: 'a' }]);
    const refusal = () => story.when('RevertTask', { task: 'a' }).message;
    expect(refusal()).toMatch(/merged nothing for a/);
    story.run();
    const { commit } = story.task('a');
    story.when('ResetTask', { task: 'a' });
    story.when('CancelTask', { task: 'a' });
    expect(refusal()).toContain(`landed on main as ${commit.slice(0, 12)}`);
  });

  it('reverts through the queue, names what was built on the task, and does so once', () => {
    const story = givenTasks([{ id: 'a' }, { id: 'b', dependsOn: ['a'] }]);
    story.run();
    story.when('RevertTask', { task: 'a' });
    story.run();

    expect(story.git.landed()).toEqual(['a', 'b', 'revert-a']);
    expect(story.notices()).toContain('Reverting a. Built on a: b.');
    expect(story.when('RevertTask', { task: 'a' }).message).toBe('revert-a undoes a already.');
  });

  it('does not say that it reverted where that would change nothing', () => {
    const story = givenTasks([{ id: 'a' }]);
    story.run();
    story.when('RevertTask', { task: 'a' });
    const [{ id: change }] = story.runUntil('BuildCandidate').input.changes;
    story.finish('BuildCandidate', { result: { entries: [{ outcome: 'needless', change }] } });

    expect(story.statuses()).toEqual({ a: 'done', 'revert-a': 'cancelled' });
    expect(story.notices().at(-1)).toBe(
      'revert-a is cancelled. Nothing was reverted: main no longer holds anything of the change.',
    );
    expect(story.task('a').notes).toEqual([]);
    expect(story.when('RevertTask', { task: 'a' })).toContain('RevertRequested');
  });

  it("is given the fingerprints of the landing's commits", () => {
    const story = givenTasks([{ id: 'a' }]);
    const { workers } = story.world;
    const built = workers.BuildCandidate(story.runUntil('BuildCandidate').input);
    const fingerprints = ['when.title.files'];
    const entries = built.entries.map((entry) => ({ ...entry, fingerprints }));
    story.finish('BuildCandidate', { result: { entries } });
    story.run();
    story.when('RevertTask', { task: 'a' });
    const [{ content }] = story.runUntil('BuildCandidate').input.changes;
    expect(content).toEqual({ kind: 'revert', commit: story.task('a').commit, fingerprints });
  });
});

describe('waits', () => {
  const told = (story) => story.all('ChangeWaiting').map(({ reason }) => reason);
  const outage = { failure: { kind: 'environment', message: 'The network is down.' } };

  it('tells the project what a job waits for, once, and whether a person must act', () => {
    const story = givenTasks([{ id: 'a' }]);
    const job = story.runUntil('AdvanceBranch');
    const waits = [
      { reason: 'A peer is away.', needsPerson: false },
      { reason: 'A file is in the way.', needsPerson: true },
      { reason: 'A file is in the way.', needsPerson: true },
    ];
    waits.forEach((wait, n) => story.deliver(story.world.report(job, 'ReportWait', wait, `${n}`)));
    expect(story.all('ChangeWaiting')).toMatchObject(waits.slice(0, 2));
    story.run();
    expect(story.statuses()).toEqual({ a: 'done' });
  });

  it('takes a wait that was stored under its former name', () => {
    const story = givenTasks([{ id: 'a' }]);
    const job = story.runUntil('AdvanceBranch');
    const stored = story.world.report(job, 'ReportObstacle', { reason: 'In the way.' }, 'old');
    story.deliver(readEnvelope(stored));
    expect(told(story)).toEqual(['In the way.']);
  });

  it('says nothing of quick retries, explains a slow one, and takes that back', () => {
    const story = givenTasks([{ id: 'a' }]);
    for (let quick = 0; quick < 4; quick++) {
      story.finish('BuildCandidate', outage);
      story.wait(1);
    }
    expect(told(story)).toEqual([]);
    story.finish('BuildCandidate', outage);
    expect(story.task('a').waitingFor).toMatch(/tries again: The network is down/);
    story.wait(1);
    story.finish('BuildCandidate');
    expect(told(story)).toEqual([expect.any(String), null]);
  });
});
