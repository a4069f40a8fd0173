import { describe, expect, it } from 'vitest';
import { givenTasks, SHOP } from '../../fixtures/story.ts';

const one = (options = {}) => givenTasks([{ id: 'a' }], options);
const reasons = (story) =>
  story.runUntil('RunTurn a').input.brief.feedback.map(({ reason }) => reason);
const landed = (story, kind) =>
  [...story.git.patches(story.git.resolve('main'))].filter((patch) => patch.startsWith(kind));

describe('work that the gate refuses', () => {
  it('goes back to its agent, whose commits are then made one', () => {
    const story = one();
    story.finish('RunTurn a', { patches: ['large:core'] });
    expect(reasons(story)).toEqual(['unsafe_commit']);
    expect(story.job('RunTurn a').input.refused).toBe(true);
    story.run();
    expect([story.task('a').status, landed(story, 'large')]).toEqual(['done', []]);
  });

  it('is a question once its agent insists, and lands if a person says so', () => {
    const story = one();
    story.finish('RunTurn a', { patches: ['large:model'] });
    story.finish('RunTurn a', { patches: [] });
    story.run();
    expect(story.questions).toMatchObject([{ choices: ['retry', 'accept', 'cancel'] }]);

    story.answer('accept');
    story.runUntil('ReviewChange a');
    story.run();
    expect(landed(story, 'large')).toEqual(['large:model']);
  });

  it('cannot be accepted where it holds a secret', () => {
    const story = one({ settings: { maxAttempts: 1 } });
    story.finish('RunTurn a', { patches: ['large:model', 'secret:key'] });
    story.run();
    expect(story.questions).toMatchObject([{ choices: ['retry', 'cancel'] }]);
  });

  it('waits for a person where no agent can mend it, and is looked at again with no turn', () => {
    const story = one();
    story.finish('RunTurn a', { patches: ['pin:lib'] });
    story.run();
    story.answer('retry');
    story.run();
    expect(story.task('a').status).toBe('blocked');

    story.git.pushedPins.add('pin:lib');
    story.answer('retry');
    story.run();
    expect(story.task('a').status).toBe('done');
    expect(story.all('TurnEnded')).toHaveLength(1);
  });

  it('is not done while edits lie in a submodule, even if it changed nothing else', () => {
    const story = one();
    story.finish('RunTurn a', { patches: [], inSubmodules: ['lib/a.c'] });
    expect(reasons(story)).toEqual(['unsafe_commit']);
  });
});

describe('ignored files that look like source', () => {
  const ignored = ['lib/util.js'];

  it.each([
    ['verify', SHOP],
    ['no verify', { ...SHOP, verify: undefined }],
  ])('are named to the agent once, at no cost, with %s', (_, repo) => {
    const story = one({ repos: [repo], settings: { maxAttempts: 1 } });
    story.finish('RunTurn a', { ignored });
    expect(story.runUntil('RunTurn a').input.brief.feedback).toEqual([
      { reason: 'ignored_files', text: '- lib/util.js' },
    ]);
    story.finish('RunTurn a', { patches: [], ignored });
    story.run();
    expect(story.task('a').status).toBe('done');
    expect(story.all('AttemptStarted')).toHaveLength(1);
  });

  it('are not, where a fresh verify makes them', () => {
    const story = one();
    story.finish('RunTurn a', { ignored });
    expect(story.runUntil('Verify a').input.lookFor).toEqual(ignored);
    story.finish('Verify a', { result: { made: ignored } });
    story.run();
    expect(story.all('TurnEnded')).toHaveLength(1);
  });

  it('are named with a failed verify, and in place of "nothing changed"', () => {
    const failing = one();
    failing.finish('RunTurn a', { patches: ['bug:import'], ignored });
    expect(reasons(failing)).toEqual(['verify_failed', 'ignored_files']);

    const empty = one();
    empty.finish('RunTurn a', { patches: [], ignored });
    expect(reasons(empty)).toEqual(['ignored_files']);
  });
});
