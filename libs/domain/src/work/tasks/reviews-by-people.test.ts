import { describe, expect, it } from 'vitest';
import { givenTasks } from '../../fixtures/story.ts';

const REVIEW = 'On tax.js:3:\nRound it.';
const BOB = { kind: 'person', id: 'bob' };

const send = (story, actor?) => story.when('SendReview', { task: 'a', text: REVIEW }, actor);
const nextBrief = (story) => story.runUntil('RunTurn a').input.brief;
const TOLD = { reason: 'owner', text: REVIEW };

function givenSignOff() {
  const story = givenTasks([{ id: 'a' }], { settings: { merge: 'manual' } });
  story.run();
  expect(story.questions).toMatchObject([{ purpose: { kind: 'sign_off' } }]);
  return story;
}

describe("a person's review", () => {
  it('takes the place of a sign-off, and is no lesson for other work', () => {
    const story = givenSignOff();
    send(story);
    expect([story.questions, story.all('LessonLearned')]).toEqual([[], []]);
    expect(story.task('a').feedback).toEqual([TOLD]);
    expect(nextBrief(story).feedback).toEqual([TOLD]);
  });

  it('stops the checks of work that it sends back', () => {
    const story = givenTasks([{ id: 'a' }]);
    story.runUntil('ReviewChange a');
    send(story);
    expect(story.waiting()).toEqual(['RunTurn a']);
  });

  it('lets a running turn end, and gets a turn of its own before anything is handed in', () => {
    const story = givenSignOff();
    story.answer('no: Use cents');
    story.begin(story.runUntil('RunTurn a'));
    expect(send(story)).toEqual(['WorkSentBack']);
    expect(story.finish('RunTurn a')).not.toContain('WorkHandedIn');
    expect(nextBrief(story).feedback).toContainEqual(TOLD);
  });

  it('opens a task that has landed again', () => {
    const story = givenTasks([{ id: 'a' }]);
    story.run();
    send(story);
    expect(nextBrief(story).feedback).toEqual([TOLD]);
    story.run();
    expect([story.task('a').status, story.all('ChangeLanded').length]).toEqual(['done', 2]);
  });

  it('is refused where it would be lost: before there is work, and in the merge queue', () => {
    const story = givenTasks([{ id: 'a' }]);
    expect(send(story).message).toBe('a has no work to review yet.');
    story.runUntil('BuildCandidate');
    expect(send(story).message).toMatch(/is being merged/);
  });

  it("is a member's to send only where they could have asked for changes", () => {
    const story = givenSignOff();
    story.when('SetMember', { account: 'bob', role: 'member' });
    expect(send(story, BOB)).toContain('WorkSentBack');
    expect(send(story, BOB)).toMatchObject({ code: 'forbidden' });
  });
});

it('counts as working no task that waits for a person or a budget', () => {
  const story = givenTasks([{ id: 'a' }, { id: 'b' }], {
    settings: { merge: 'manual', budgetUsd: 5 },
  });
  story.runAllBut('RunTurn b');
  const turn = story.job('RunTurn b');
  story.begin(turn);
  expect([story.project.taskCounts.in_progress, story.project.working]).toEqual([2, 1]);
  story.spend(turn, 6);
  story.run();
  expect(story.project.working).toBe(0);
});

it("puts the specialists' findings before whoever is to approve", () => {
  const settings = { merge: 'manual', specialists: [{ role: 'security' }] };
  const story = givenTasks([{ id: 'a' }], { settings });
  const findings = [{ text: 'High: it calls eval.', path: 'help.js', line: 4 }];
  story.finish('ReviewAsSpecialist a', { result: { summary: 'One.', findings } });
  story.run();
  expect(story.questions[0].text).toContain('- security, in `help.js:4`: High: it calls eval.');
});
