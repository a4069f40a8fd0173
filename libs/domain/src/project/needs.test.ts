import { standsStill } from '@bloom/contracts';
import { describe, expect, it } from 'vitest';
import { givenApproved, propose, revised } from '../fixtures/shipped.ts';
import { givenIdea, givenTasks } from '../fixtures/story.ts';

const CHAIN = [{ id: 'a' }, { id: 'b', dependsOn: ['a'] }, { id: 'c', dependsOn: ['b'] }];
const kinds = (story) => story.questions.map(({ purpose }) => purpose.kind);

describe('the list of what needs a person', () => {
  it.each([
    ['retry: the key is in .env', 'done'],
    ['done', 'done'],
    ['cancel', 'cancelled'],
  ])('has a task that its agent blocked, which "%s" leaves %s', (answer, status) => {
    const story = givenTasks([{ id: 'a' }]);
    const agent = story.agentOf(story.runUntil('RunTurn a'));
    story.when('BlockTask', { task: 'a', reason: 'The payment key is missing.' }, agent);
    story.run();
    expect(story.questions).toMatchObject([
      { task: 'a', text: expect.stringContaining('payment key') },
    ]);

    story.answer(answer);
    story.run();
    expect([story.statuses(), story.questions]).toEqual([{ a: status }, []]);
  });

  it.each([
    ['restore', ['done', 'done', 'done']],
    ['go on', ['cancelled', 'done', 'done']],
    ['cancel', ['cancelled', 'cancelled', 'cancelled']],
  ])('has the tasks that a cancel strands, and "%s" settles them', (answer, statuses) => {
    const story = givenTasks(CHAIN);
    story.when('CancelTask', { task: 'a' });
    expect(kinds(story)).toEqual(['stranded']);

    story.answer(answer);
    story.run();
    expect([Object.values(story.statuses()), story.questions]).toEqual([statuses, []]);
  });

  it('loses an entry that a command has dealt with', () => {
    const story = givenTasks(CHAIN);
    story.when('CancelTask', { task: 'a' });
    story.when('BlockTask', { task: 'c' });
    expect(kinds(story)).toEqual(['stranded', 'blocked']);

    for (const task of ['a', 'c']) story.when('ResetTask', { task });
    expect(story.questions).toEqual([]);
  });

  it('has a file in the way of a merge for just as long as it is there', () => {
    const story = givenTasks([{ id: 'a' }]);
    const wait = { reason: 'Move src/a.js out of the way.', needsPerson: true };
    story.deliver(story.world.report(story.runUntil('AdvanceBranch'), 'ReportWait', wait, 'wait'));
    expect(story.questions).toMatchObject([{ type: 'todo', text: wait.reason, choices: [] }]);
    expect(story.answer('retry').message).toContain('takes no answer');

    story.run();
    expect([story.statuses(), story.questions]).toEqual([{ a: 'done' }, []]);
  });

  it('has the first twenty tasks that wait for people, and says that there are more', () => {
    const tasks = Array.from({ length: 22 }, (_, n) => ({ id: `t${n}` }));
    const story = givenTasks(tasks, { settings: { defaultAgent: 'external' } });
    story.run();
    expect(story.questions).toHaveLength(21);

    for (const task of ['t0', 't1']) story.when('CancelTask', { task });
    expect(story.questions.map(({ text }) => text.split(' ')[0])).toEqual(
      tasks.slice(2).map(({ id }) => id),
    );
  });

  it('counts nothing of an archived project', () => {
    const story = givenTasks([{ id: 'a' }]);
    story.when('BlockTask', { task: 'a' });
    story.when('Archive');
    story.run();
    expect(story.project).toMatchObject({ openQuestions: 0, needsPerson: false });
    expect(standsStill(story.project)).toBe(true);
    story.when('Resume');
    expect(story.project).toMatchObject({ openQuestions: 1, needsPerson: true });
  });

  it('needs nobody once the PRD is declined, until it is asked about again', () => {
    const story = givenIdea();
    expect(standsStill(story.project)).toBe(false);
    story.run();
    story.answer('no');
    expect(story.project).toMatchObject({ status: 'idle', openQuestions: 0, needsPerson: false });
    expect(standsStill(story.project)).toBe(true);
    story.when('Resume');
    expect(story.project).toMatchObject({ openQuestions: 1, needsPerson: true });
  });
});

describe('a milestone', () => {
  const told = (story) => story.notices().filter((text) => text.startsWith('Milestone'));

  it('is not finished while a task of it is cancelled', () => {
    const story = givenApproved('RunTurn button');
    story.when('CancelTask', { task: 'button' });
    story.run();
    expect(story.project).toMatchObject({ status: 'done', milestones: [{ finished: false }] });
    expect(told(story)).toEqual([
      'Milestone cut short: Export. It is not finished, with button cancelled.',
    ]);
    // As `bloom status` counts: a task that was given up is not among those that are wanted.
    expect(story.all('MessagePosted').at(-1).text).toMatch(/^## 1 of 1 task done, 1 cancelled$/m);

    story.when('ResetTask', { task: 'button' });
    story.run();
    expect(story.project.milestones).toMatchObject([{ finished: true }]);
    expect(told(story).at(-1)).toBe('Milestone finished: Export.');
  });

  it('is finished without a task that a change of plan took out', () => {
    const story = givenApproved('RunTurn button');
    propose(
      story,
      revised({ requirements: { R2: null }, tasks: { button: null } }),
      'RunTurn button',
    );
    story.answer('yes');
    story.run();
    expect(told(story)).toEqual(['Milestone finished: Export.']);
  });
});
