import { describe, expect, it } from 'vitest';
import { givenGitHub } from '../../fixtures/github.ts';
import { givenTasks } from '../../fixtures/story.ts';
import { review } from '../../fixtures/workers.ts';

const FILES = ['a.test.js', 'test.sh'];
const FAILING = { files: FILES, count: 2, failure: 'Expected 42, got 41' };
const NO_REVIEW = { review: 'none' };

/** From now on, each verify that is asked to try the base's tests finds this. */
function editTests(story, editedTests = FAILING) {
  const { workers } = story.world;
  const verify = Object.getPrototypeOf(workers).Verify.bind(workers);
  workers.Verify = (input, how) => ({
    ...verify(input, how),
    ...(input.subject.withBaseTests && editedTests && { editedTests }),
  });
  return story;
}

const given = (settings, edits?) => editTests(givenTasks([{ id: 'a' }], { settings }), edits);

function reviewWith(story, ...verdicts) {
  const edits = verdicts.map((justified, at) => ({
    path: FILES[at],
    reason: `Why ${at}.`,
    justified,
  }));
  story.world.workers.ReviewChange = () => ({
    review: { ...review(verdicts.every(Boolean)), edits },
  });
  story.run();
}

function expectAsked(story) {
  expect(story.git.landed()).toEqual([]);
  const text = expect.stringMatching(/`a.test.js`, `test.sh`[^]*Expected 42[^]*need your yes/);
  expect(story.questions).toMatchObject([{ purpose: { kind: 'sign_off' }, text }]);
}

describe("work that fails its base's tests", () => {
  it('lands unasked once the reviewer justifies each edit, and the owner is told why', () => {
    const story = given();
    expect(story.runUntil('ReviewChange a').input.editedTests).toEqual(FAILING);
    reviewWith(story, true, true);
    expect(story.git.landed()).toEqual(['a']);
    expect(story.all('QuestionAsked')).toEqual([]);
    expect(story.notices().join()).toContain('- `test.sh` (justified): Why 1.');
  });

  it.each([[[]], [[true]]])('is not approved by a review that accounts for %j', (verdicts) => {
    const story = given();
    reviewWith(story, ...verdicts);
    expectAsked(story);
  });

  it.each([
    ['no reviewer', NO_REVIEW],
    ['no model', { model: null }],
  ])("waits for a person's yes with %s", (_, settings) => {
    const story = given(settings);
    story.run();
    expectAsked(story);
    story.answer('yes');
    story.run();
    expect(story.git.landed()).toEqual(['a']);
  });

  it.each([
    ['the fake model', { model: { provider: 'fake', model: 'fake' } }, FAILING],
    ['too many edits for one reply', {}, { ...FAILING, count: 101 }],
  ])('is left to a person with %s', (_, settings, edits) => {
    const story = given(settings, edits);
    expect(story.runUntil('ReviewChange a').input.editedTests).toBeUndefined();
    story.run();
    expectAsked(story);
  });

  it('is judged afresh after rework', () => {
    const story = given(NO_REVIEW);
    story.run();
    story.answer('yes');
    const [{ id: change }] = story.runUntil('BuildCandidate').input.changes;
    const entries = [{ outcome: 'conflict', change, files: ['a.js'] }];
    story.finish('BuildCandidate', { result: { entries } });
    story.run();
    expectAsked(story);

    story.answer('no: keep the tests');
    editTests(story, null).run();
    expect(story.git.landed()).toEqual(['a']);
  });

  it('is still asked about after `accept`, with what the reviewer said', () => {
    const story = given({ maxReviewRounds: 1 });
    reviewWith(story, true, false);
    story.answer('accept');
    story.run();
    expectAsked(story);
    expect(story.questions[0].text).toContain('- `test.sh` (not justified): Why 1.');
  });

  it('does not slip through by waiting for a red base', () => {
    const story = given(NO_REVIEW, { files: FILES, count: 2 });
    story.finish('Verify a', { outage: true });
    expect(story.all('WorkParked')).toHaveLength(1);
    editTests(story);
    expect(story.runUntil('Verify a').input.subject).toMatchObject({ onto: 'main' });
    story.run();
    expectAsked(story);
  });

  it('is not merged on GitHub unasked', () => {
    const { story, hub } = givenGitHub([{ id: 'a' }], { settings: NO_REVIEW });
    editTests(story);
    hub.settle();
    expectAsked(story);
    story.answer('yes');
    hub.settle();
    expect(story.task('a').status).toBe('done');
  });

  it("has the reviewer's accounts posted on its pull request", () => {
    const { story, hub } = givenGitHub([{ id: 'a' }]);
    reviewWith(editTests(story), true, true);
    hub.settle();
    expect(story.all('PostQueued')[0].post.body).toContain('- `test.sh` (justified): Why 1.');
  });

  it("is asked about at a workspace's merge", () => {
    const story = editTests(givenTasks([], { settings: NO_REVIEW }));
    story.when('StartWorkspace', { workspace: 'work01', prompt: 'Change the answer' });
    story.run();
    story.when('MergeWorkspace', { workspace: 'work01' });
    story.run();
    expectAsked(story);
  });
});

it("asks nothing of work that edits tests and passes its base's too", () => {
  const story = given(NO_REVIEW, { files: FILES, count: 2 });
  story.run();
  expect(story.git.landed()).toEqual(['a']);
  expect(story.all('QuestionAsked')).toEqual([]);
});
