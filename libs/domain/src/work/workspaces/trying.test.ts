import { describe, expect, it } from 'vitest';
import { givenTasks } from '../../fixtures/story.ts';
import { workspaceViews } from '../../index.ts';
import { findTask } from '../tasks/state.ts';

function givenWaiting(ids, settings = {}) {
  const tasks = ids.map((id) => ({ id }));
  const story = givenTasks(tasks, { settings: { merge: 'manual', ...settings } });
  story.run();
  return story;
}

const trialsOf = (story) => workspaceViews(story.state).filter(({ tries }) => tries);

describe('trying work before it lands', () => {
  it("gives one workspace at the work's head, from which nothing merges", () => {
    const story = givenWaiting(['a']);
    const { head } = findTask(story.state, 'a').work;
    expect(story.questions[0].text).toContain(`bloom try a -p ${story.state.id}`);
    story.when('TryWork', {});
    story.run();
    expect(story.when('TryWork', { task: 'a' })).toEqual([]);
    expect(trialsOf(story)).toMatchObject([{ status: 'ready', tries: { task: 'a', head } }]);
    const [{ id: workspace }] = trialsOf(story);
    expect(story.state.workspaces[workspace].place.base).toBe(head);
    expect(story.when('MergeWorkspace', { workspace }).message).toContain('only for trying');

    story.when('ArchiveWorkspace', { workspace, force: true, deleteBranch: true });
    story.run();
    expect(trialsOf(story)).toMatchObject([{ status: 'archived' }]);
    story.when('TryWork', {});
    story.run();
    expect(trialsOf(story)).toMatchObject([{ id: workspace, status: 'ready' }]);
  });

  it('asks which of several is meant, and takes a feature whole', () => {
    expect(givenWaiting(['a', 'b']).when('TryWork', {}).message).toBe(
      'Name the task to try: a, b.',
    );
    const story = givenWaiting(['a', 'b'], { deliver: 'feature' });
    story.when('TryWork', {});
    const { head } = story.state.repos[0].feature;
    expect(trialsOf(story)).toMatchObject([{ tries: { task: 'deliver', head } }]);
  });

  it('is refused while there is nothing to try', () => {
    const story = givenTasks([{ id: 'a' }]);
    expect(story.when('TryWork', {}).message).toContain('No work waits for you');
    expect(story.when('TryWork', { task: 'a' }).message).toBe('a has no code to try.');
  });
});
