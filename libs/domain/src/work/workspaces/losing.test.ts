import { ProjectSettings } from '@bloom/contracts';
import { describe, expect, it } from 'vitest';
import { givenTasks, MODEL, SHOP, Story } from '../../fixtures/story.ts';
import { review } from '../../fixtures/workers.ts';
import { SERVICE } from '../../fixtures/world.ts';
import { workspaceViews } from '../../index.ts';
import { findTask } from '../tasks/state.ts';

const TASK_MOVES = [
  'JobCancelled',
  'WorkspaceLost',
  'NoteAdded',
  'NoticeRaised',
  'MessagePosted',
  'JobRequested',
];

function onTwoHosts() {
  const story = new Story();
  story.world.workers.hosts = ['one', 'two'];
  return story;
}

const givenTask = (task = {}) => givenTasks([{ id: 'a', ...task }], { story: onTwoHosts() });
const lose = (story, ...lostHosts) => story.tick({ proactive: false, lostHosts });
const STEPS = [1, 2].map((n) => ({ id: `s${n}`, instruction: 'Go on' }));

/** The turn that a real runner reports when its agent adds nothing to a new workspace. */
const addsNothing = (job) => ({
  patches: [],
  result: { work: { head: job.input.place.workspace.base, bundle: null, changed: false } },
});

it("sends whoever signs work off to the dashboard, and to no host's folder", () => {
  const asked = (story) => {
    givenTasks([{ id: 'a' }], { story, settings: { merge: 'manual' } }).run();
    return story.questions[0].text;
  };
  expect(asked(new Story())).toMatch(/To read it: `git diff .*` in \/repos\/shop/);
  expect(asked(onTwoHosts())).toMatch(/To read it: open the task in the dashboard/);
  expect(asked(onTwoHosts())).not.toContain('/repos/shop');
});

describe('when a host is lost', () => {
  it("moves its task, at no cost of an attempt, and leaves the other host's alone", () => {
    const story = givenTasks([{ id: 'a' }, { id: 'b' }], { story: onTwoHosts() });
    const [a, b] = [story.runUntil('RunTurn a', 'RunTurn b'), story.job('RunTurn b')];
    expect([a.host, b.host]).toEqual(['one', 'two']);

    story.world.workers.hosts = ['two'];
    expect(lose(story, 'one')).toEqual(TASK_MOVES);
    expect(lose(story, 'one')).toEqual([]);
    expect([story.world.isAwaited(a), story.world.isAwaited(b)]).toEqual([false, true]);
    expect(story.notices().at(-1)).toMatch(/workspace of a was lost with one/);

    story.world.retire(a);
    const again = story.runUntil('RunTurn a');
    expect(again).toMatchObject({ host: 'two', input: { attempt: 1 } });
    expect(again.input.brief.notes).toEqual([expect.stringMatching(/lost with one/)]);
    story.run();
    expect(story.statuses()).toEqual({ a: 'done', b: 'done' });
  });

  it('goes on from the last turn that was saved, which counts as its work', () => {
    const story = givenTask({ steps: STEPS });
    story.finish('ImportWork a');
    const { head } = findTask(story.state, 'a').work;
    story.world.retire(story.runUntil('RunTurn a'));
    lose(story, 'one');

    const turn = story.runUntil('RunTurn a');
    expect(turn.input).toMatchObject({ brief: { step: 1 }, place: { workspace: { base: head } } });
    expect(story.finish('RunTurn a', addsNothing(turn))).toEqual([
      'JobSucceeded',
      'TurnEnded',
      'WorkHandedIn',
      'JobRequested',
    ]);
    story.run();
    expect(story.git.holds(story.git.resolve('main'), head)).toBe(true);
  });

  it('takes a turn that was not saved again, with the findings that it was given', () => {
    const story = givenTask();
    story.finish('ReviewChange a', { result: { review: review(false) } });
    story.world.retire(story.runUntil('ImportWork a'));
    lose(story, 'one');

    const turn = story.runUntil('RunTurn a');
    expect(turn.input.brief.feedback).toMatchObject([{ reason: 'review' }]);
    expect(story.finish('RunTurn a', addsNothing(turn))).toContain('WorkSentBack');
  });

  it('does not take the word of a turn that was lost for work', () => {
    const story = givenTask({ steps: STEPS });
    story.world.retire(story.runUntil('ImportWork a'));
    lose(story, 'one');
    expect(story.runUntil('RunTurn a').input.brief.step).toBe(0);
    story.finish('RunTurn a', addsNothing(story.job('RunTurn a')));
    story.finish('RunTurn a', addsNothing(story.runUntil('RunTurn a')));
    expect(story.all('WorkSentBack')).toMatchObject([{ feedback: { reason: 'no_change' } }]);
  });

  it('lands work that was handed in, with no further turn and no second review', () => {
    for (const job of ['Verify a', 'ReviewChange a', 'RemoveWorkspace a']) {
      const story = givenTask();
      const before = story.runUntil(job);
      lose(story, 'one');
      if (!story.world.isAwaited(before)) story.world.retire(before);
      story.run();
      expect(story.statuses()).toEqual({ a: 'done' });
      const once = ['WorkspaceCut', 'TurnEnded', 'WorkReviewed', 'BranchesTidied'];
      expect(once.map((type) => story.all(type).length)).toEqual([1, 1, 1, 1]);
    }
  });

  it("opens a person's workspace elsewhere, and runs the prompt that was cut off", () => {
    const story = onTwoHosts();
    const settings = ProjectSettings.parse({ model: MODEL });
    story.when('StartProject', { name: 'Shop', repos: [SHOP], settings });
    story.when('StartWorkspace', { workspace: 'w-1', prompt: 'Fix the cart' });
    story.world.retire(story.runUntil('RunTurn'));
    expect(lose(story, 'one')).toEqual([
      'JobCancelled',
      'WorkspaceLost',
      'RestoreRequested',
      'NoticeRaised',
      'MessagePosted',
      'JobRequested',
    ]);
    expect(story.runUntil('RunTurn')).toMatchObject({
      host: 'two',
      input: { brief: { prompt: { text: 'Fix the cart' } } },
    });
  });

  it('gives a task and the person who is in its workspace one new folder', () => {
    const story = givenTask();
    story.world.retire(story.runUntil('RunTurn a'));
    const [{ id }] = workspaceViews(story.state);
    story.when('ChangeLayout', {
      workspace: id,
      id: 'p1',
      change: { action: 'open', kind: 'chat' },
    });
    lose(story, 'one');
    expect(story.waiting()).toEqual(['CutWorkspace']);
    expect(story.runUntil('RunTurn a').host).toBe('two');
    expect(workspaceViews(story.state)).toMatchObject([{ id, host: 'two' }]);
  });

  it('waits for the host where the repo is nowhere else', () => {
    const story = givenTasks([{ id: 'a' }]);
    const turn = story.runUntil('RunTurn a');
    expect(lose(story, 'laptop')).toEqual([]);
    expect(story.world.isAwaited(turn)).toBe(true);
  });
});

it('moves a task whose host has come back without its folder, and only on a live report', () => {
  const story = givenTask();
  const turn = story.runUntil('RunTurn a');
  const gone = () => story.when('ReportWorkspaceGone', { job: turn.id }, SERVICE);
  expect(gone()).toEqual(TASK_MOVES);
  story.world.retire(turn);
  story.runUntil('RunTurn a');
  expect(gone()).toEqual([]);
});
