import { describe, expect, it } from 'vitest';
import { fateOf } from '../kernel/dead-jobs.ts';
import { givenTasks, givenIdea } from '../fixtures/story.ts';
import { SERVICE } from '../fixtures/world.ts';
import { workspaceViews } from '../index.ts';

const DAY = 24 * 60;
const died = { failure: { kind: 'environment', message: 'It broke.' } };

const historyOf = ({ world }, aggregate) =>
  world.log.filter((commit) => commit.aggregate === aggregate).flatMap(({ events }) => events);
const fate = (story, { aggregate, id }) => fateOf(historyOf(story, aggregate), id);

function kill(story, name) {
  const job = story.runUntil(name);
  story.finish(name, died);
  return job;
}

function killUntilAsked(story, name) {
  const first = kill(story, name);
  while (story.questions.length === 0) {
    story.wait(20);
    kill(story, name);
  }
  return first;
}

function retry(story, job) {
  const command = { type: 'RetryJob', data: { job: job.id, purpose: fate(story, job).purpose } };
  return story.deliver({ aggregate: job.aggregate, actor: SERVICE, command });
}

describe('retrying a job that died', () => {
  it.each(['CutWorkspace a', 'RunTurn a', 'ImportWork a', 'BuildCandidate'])(
    'asks for %s at once, and only once',
    (name) => {
      const story = givenTasks([{ id: 'a' }]);
      const dead = kill(story, name);
      expect(story.waiting()).not.toContain(name);
      retry(story, dead);
      const next = story.job(name).id;
      expect(retry(story, dead).message).toBe(
        `It has been asked for again already, as job ${next}.`,
      );
      expect(fate(story, dead).outlived).toBeUndefined();

      story.run();
      expect(story.statuses()).toEqual({ a: 'done' });
      expect(fate(story, dead).outlived).toBe(`Its work has been run since, as job ${next}.`);
    },
  );

  it.each(['RunTurn a', 'ImportWork a'])('takes the place of the question about %s', (name) => {
    const story = givenTasks([{ id: 'a' }]);
    retry(story, killUntilAsked(story, name));
    expect(story.questions).toEqual([]);
    story.run();
    expect(story.statuses()).toEqual({ a: 'done' });
  });

  it("asks again for a lifecycle node's job", () => {
    const story = givenIdea();
    retry(story, kill(story, 'Clarify'));
    expect(story.waiting()).toContain('Clarify');
  });

  it('revives nothing that was cancelled since', () => {
    const story = givenTasks([{ id: 'a' }]);
    const dead = kill(story, 'RunTurn a');
    story.when('CancelTask', { task: 'a' });
    expect(retry(story, dead).message).toContain('nothing waits for it');
    expect(fate(story, { ...dead, id: 'unknown' })).toBeNull();
  });
});

describe('a job that waits', () => {
  const report = (story, name, reason) =>
    story.deliver(
      story.world.report(story.runUntil(name), 'ReportWait', { reason, needsPerson: true }, reason),
    );

  it.each(['OpenRepo', 'RunTurn a', 'BuildCandidate'])('says why on its task: %s', (name) => {
    const story = givenTasks([{ id: 'a' }]);
    report(story, name, 'No room.');
    expect(story.task('a').waitingFor).toBe('No room.');
    report(story, name, null);
    expect(story.task('a').waitingFor).not.toBe('No room.');
  });

  it('lists once all that one obstacle holds up', () => {
    const story = givenTasks([{ id: 'a' }, { id: 'b' }]);
    story.runAllBut('RunTurn a', 'RunTurn b');
    for (const name of ['RunTurn a', 'RunTurn b']) {
      const data = { reason: 'No room.', needsPerson: true };
      story.deliver(story.world.report(story.job(name), 'ReportWait', data, 'wait'));
    }
    expect(story.questions).toMatchObject([{ type: 'todo', text: 'No room.' }]);
    story.run();
    expect(story.questions).toEqual([]);
  });
});

describe('old workspaces', () => {
  const expire = (story) => story.when('ExpireWorkspaces', { days: 30 }, SERVICE);

  function givenOneByHand(settings = {}) {
    const story = givenTasks([], { settings });
    story.when('StartWorkspace', { workspace: 'w-1', prompt: 'Fix the cart' });
    story.run();
    return story;
  }

  it('are archived a term after their last use, with no force and the branch kept', () => {
    const story = givenOneByHand();
    story.wait(20 * DAY);
    story.when('RenameWorkspace', { workspace: 'w-1', name: 'Cart' });
    story.when('Archive');
    story.wait(29 * DAY);
    expect(expire(story)).toEqual([]);
    story.wait(DAY);
    expect(expire(story)).toEqual(['ArchiveRequested', 'JobRequested']);
    const gentle = { force: false, deleteBranch: false, confirmed: [] };
    expect(story.job('ArchiveWorkspace').input).toMatchObject(gentle);
    story.run();
    expect(workspaceViews(story.state)[0].archived).toBe(true);
  });

  it('stay while they hold work, and never take an earlier list of it for consent', () => {
    const story = givenOneByHand();
    const atStake = [{ kind: 'edited', text: 'Edits', items: ['a.js'] }];
    story.wait(30 * DAY);
    expire(story);
    story.finish('ArchiveWorkspace', { result: { removed: false, atStake } });
    expect(expire(story)).toEqual([]);
    story.wait(30 * DAY);
    expire(story);
    expect(story.job('ArchiveWorkspace').input.confirmed).toEqual([]);
  });

  it('stay with a terminal open, or where the project keeps its worktrees', () => {
    const [typing, keeping] = [givenOneByHand(), givenOneByHand({ autoCleanupMerged: false })];
    const change = { action: 'open', kind: 'terminal' };
    typing.when('ChangeLayout', { workspace: 'w-1', id: 'p1', change });
    for (const story of [typing, keeping]) {
      story.wait(90 * DAY);
      expect(expire(story)).toEqual([]);
    }
  });

  it('stay while their task may go on, and for a term after it is cancelled', () => {
    const story = givenTasks([{ id: 'a' }]);
    story.runUntil('RunTurn a');
    story.when('BlockTask', { task: 'a' });
    story.wait(90 * DAY);
    expect(expire(story)).toEqual([]);
    story.when('CancelTask', { task: 'a' });
    expect(expire(story)).toEqual([]);
    story.wait(30 * DAY);
    expect(expire(story)).toEqual(['ArchiveRequested', 'JobRequested']);
  });
});
