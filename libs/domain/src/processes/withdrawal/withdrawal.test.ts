import { aggregates } from '@bloom/contracts';
import { describe, expect, it } from 'vitest';
import { connect } from '../../fixtures/github.ts';
import { propose, revised } from '../../fixtures/shipped.ts';
import { givenIdea } from '../../fixtures/story.ts';
import { check, tests } from '../../fixtures/tested.ts';
import { ownChanges, repoOf, reportView, standingRequirements } from '../../index.ts';

const givenBuilding = (settings = {}) =>
  givenIdea({ settings: { autoApprove: true, checksGraceSeconds: 0, ...settings } });

function givenDone(settings) {
  const story = givenBuilding(settings);
  tests(story, check('R1', 'work:writer'), check('R2', 'work:button'));
  story.run();
  return story;
}

/** What the last revert was to undo, newest first: a task's id, or a document's kind. */
function undone(story) {
  const { commit, earlier = [] } = story
    .all('ChangeOffered')
    .findLast(({ change }) => change.content.kind === 'revert').change.content;
  return [{ commit }, ...earlier].map((each) => {
    const { task, content } = story.git.commits.get(each.commit).change;
    return task ?? content.kind;
  });
}

const modelJobs = (story) => story.all('JobRequested').filter(({ provider }) => provider).length;
const rememberedPrds = ({ world }) =>
  world.stateOf(aggregates.memory('owner')).repos[0].entries.filter(({ kind }) => kind === 'prd');

describe('reverting a whole project', () => {
  it.each([
    ['tasks', ['button', 'writer', 'document']],
    ['feature', ['deliver']],
  ])('that was delivered as %s is one verified change, with no model', (deliver, landings) => {
    const story = givenDone({ deliver });
    const [jobs, commits] = [modelJobs(story), story.git.line('main').length];
    expect(rememberedPrds(story)).toHaveLength(1);
    story.when('RevertProject');
    story.runUntil('Verify');
    story.run();
    expect([undone(story), modelJobs(story)]).toEqual([landings, jobs]);
    expect(story.git.line('main')).toHaveLength(commits + 1);
    expect(story.project).toMatchObject({
      status: 'reverted',
      needsPerson: false,
      proofCounts: { proven: 0 },
    });
    expect(story.project.tally).toMatch(/^0 of (\d) tasks done, \1 reverted$/);
    expect(story.task('writer').revertedBy).toBe('revert-all');
    expect(reportView(story.state).headline).toBe('reverted');
    expect([standingRequirements(story.state, 'main'), rememberedPrds(story)]).toEqual([[], []]);
    expect(story.when('RevertProject')).toMatchObject({ message: 'Shop is reverted already.' });
  });

  it('leaves out what was reverted before, and the mending of a red target', () => {
    const story = givenBuilding({ tester: 'none' });
    story.git.push('main', 'bug:old');
    story.run();
    story.answer('fix');
    story.run();
    story.when('RevertTask', { task: 'button' });
    story.run();
    story.when('RevertProject');
    story.run();
    expect(undone(story)).toEqual(['writer', 'document']);
    expect(story.task('fix-main').revertedBy).toBeNull();
  });

  it('stops what is under way, and takes out what lands as it does', () => {
    const story = givenBuilding();
    story.runUntil('ReviewChange writer');
    story.finish('ReviewChange writer');
    const landing = story.runUntil('AdvanceBranch');
    story.world.perform(landing);
    story.when('RevertProject');
    story.run();
    expect(undone(story)).toEqual(['writer', 'document']);
    expect([story.task('button').status, story.project.status, story.questions]).toEqual([
      'cancelled',
      'reverted',
      [],
    ]);
  });

  it('is refused for a feature that has not landed', () => {
    const story = givenBuilding({ deliver: 'feature', merge: 'manual' });
    story.run();
    expect(story.when('RevertProject').message).toContain('Nothing of Shop is on its target');
  });

  it('lets none of its tasks be reset, which would bring the others back', () => {
    const story = givenDone();
    story.when('RevertProject');
    story.run();
    expect(story.when('ResetTask', { task: 'button' }).message).toContain(
      'bloom revert revert-all',
    );
  });

  it('goes to an agent only for a conflict, and tells it which commits', () => {
    const story = givenDone();
    story.when('RevertProject');
    story.finish('BuildCandidate', { conflicts: ['revert-all'] });
    const { task, feedback } = story.runUntil('RunTurn revert-all').input.brief;
    const { instructions, acceptanceCriteria } = task;
    expect(acceptanceCriteria[0]).toMatch(/`PRD.md`, `work:writer.*`work:button/);
    expect(feedback[0].text).toContain('None of the revert is in the workspace yet');
    expect(instructions).toContain(
      `- ${story.task('button').commit}\n- ${story.task('writer').commit}`,
    );
    story.run();
    expect(story.project.status).toBe('reverted');
    expect(story.notices().join()).toContain('shows anything that it left');
    expect(ownChanges(story.state, repoOf(story.state, 'shop'))).toHaveLength(4);
  });

  it('is one pull request on GitHub, made by git', () => {
    const story = givenBuilding({ deliver: 'feature' });
    const hub = connect(story);
    hub.settle();
    const jobs = modelJobs(story);
    story.when('RevertProject');
    hub.settle();
    expect([hub.pullOf('revert-all').state, modelJobs(story), story.project.status]).toEqual([
      'merged',
      jobs,
      'reverted',
    ]);
  });

  it('can itself be reverted', () => {
    const story = givenDone();
    story.when('RevertProject');
    story.run();
    story.when('RevertTask', { task: 'revert-all' });
    story.run();
    expect(story.project).toMatchObject({ status: 'done', tally: '2 of 2 tasks done' });
    expect(standingRequirements(story.state, 'main')).toHaveLength(2);
  });

  it('is refused where nothing has landed', () => {
    expect(givenIdea().when('RevertProject')).toMatchObject({ code: 'conflict' });
  });
});

it('shows the planner a reverted task as reverted', () => {
  const story = givenBuilding({ tester: 'none' });
  story.run();
  story.when('RevertTask', { task: 'button' });
  story.run();
  propose(story, revised({}), 'RevisePlan');
  expect(story.job('RevisePlan').input.statuses).toEqual({ writer: 'done', button: 'reverted' });
  expect(story.project.tally).toBe('1 of 2 tasks done, 1 reverted');
});
