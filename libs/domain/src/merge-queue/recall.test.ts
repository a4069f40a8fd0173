import { describe, expect, it } from 'vitest';
import { givenGitHub } from '../fixtures/github.ts';
import { givenTasks } from '../fixtures/story.ts';

describe('recalling a change as it merges', () => {
  it.each(['CancelTask', 'ResetTask'])(
    'tells the worker that a change is recalled when %s meets its merge',
    (command) => {
      const story = givenTasks([{ id: 'a' }]);
      expect(story.runUntil('BuildCandidate').input.recalled).toBeUndefined();
      story.runUntil('AdvanceBranch');
      story.when(command, { task: 'a' });
      expect(story.runUntil('BuildCandidate').input.recalled).toBe(true);
    },
  );

  it('recalls a pull request at a pause, and merges it only once work goes on', () => {
    const { story, hub } = givenGitHub([{ id: 'a' }]);
    hub.settle('AdvanceBranch');
    story.when('Pause', {});
    expect(story.runUntil('BuildCandidate').input.recalled).toBe(true);
    hub.settle();
    expect(story.git.landed()).toEqual([]);
    expect(story.task('a').waitingFor).toMatch(/paused/);

    story.when('Resume', {});
    hub.settle();
    expect(story.task('a').status).toBe('done');
    expect(story.all('WorkReviewed')).toHaveLength(1);
  });

  it("warns when a cancelled task could not be taken out of GitHub's merge queue", () => {
    const { story, hub } = givenGitHub([{ id: 'a' }]);
    hub.settle('AdvanceBranch');
    story.when('CancelTask', { task: 'a' });
    story.finish('BuildCandidate', { failure: { kind: 'setup', message: 'No access.' } });

    expect(story.notices().at(-1)).toMatch(/may still be in GitHub's merge queue.* No access/);
  });
});
