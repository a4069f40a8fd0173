import { describe, expect, it } from 'vitest';
import { givenGitHub } from '../fixtures/github.ts';
import { RATIONALE, record, shelve } from '../fixtures/shipped.ts';
import { givenIdea, givenTasks, Story } from '../fixtures/story.ts';

/** The same story twice, as a restore has it told: the log starts again, and the clock does not. */
function twice(tell) {
  const [lost, restored] = [new Story(), new Story()];
  restored.wait(1);
  return [lost, restored].map((story) => (tell(story), story));
}

describe('after a restore', () => {
  it.each([
    ['ChangeOffered', ({ change }) => change.id],
    ['JobRequested', ({ job }) => job],
    ['QuestionAsked', ({ question }) => question],
  ])('no id of a %s is one that was given before', (type, idOf) => {
    const [lost, restored] = twice((story) => {
      givenTasks([{ id: 'a' }], { story, settings: { merge: 'manual' } }).run();
      story.answer('yes');
      story.run();
    }).map((story) => story.all(type).map(idOf));
    expect(restored).toHaveLength(lost.length);
    expect(new Set([...lost, ...restored]).size).toBe(2 * Math.max(lost.length, 1));
  });

  it('no review or pull request on GitHub has the marker of an earlier one', () => {
    const [lost, restored] = [0, 1].map((minutes) => {
      const { story, hub } = givenGitHub([{ id: 'a' }]);
      story.wait(minutes);
      // The model of git counts its commits' ids, so this makes the work another commit.
      if (minutes > 0) story.git.commit([], ['own:elsewhere']);
      const { key } = story.runUntil('PublishWork a').input;
      hub.settle();
      return [key, ...story.all('PostQueued').map(({ post }) => post.key)];
    });
    expect(restored).toHaveLength(2);
    expect(restored.filter((key) => lost.includes(key))).toEqual([]);
  });

  it('a decision is not taken for the one that an approval of the same number left', () => {
    const story = givenIdea();
    story.run();
    const derivesFrom = { project: 'proj01', approval: 'prd-1', by: 'owner' };
    shelve(story, [record('0001', { title: 'Use XML', derivesFrom })]);
    story.world.workers.ProposeDecision = () => ({ rationale: RATIONALE });
    story.answer('yes');
    story.run();
    story.answer('yes');
    const [accepted] = story.all('DecisionAccepted');
    expect(accepted.record.derivesFrom.approval).toMatch(/^prd-1-\w{8}$/);
  });
});
