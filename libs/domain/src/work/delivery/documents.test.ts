import { describe, expect, it } from 'vitest';
import { givenIdea, SHOP, Story } from '../../fixtures/story.ts';

const LINT = { result: { outcome: 'failed', output: 'PRD.md:3:81 MD013/line-length' } };
const hasPrd = ({ git }) =>
  git.line('main').some(({ change }) => change?.content.path === 'PRD.md');
const asked = (story) => story.questions.find(({ purpose }) => purpose.kind === 'document');

function givenApprovedPrd(options = {}) {
  const story = givenIdea(options);
  story.run();
  story.answer('yes');
  return story;
}

function givenRefusedPrd() {
  const story = givenApprovedPrd();
  story.finish('BuildCandidate');
  story.finish('Verify', LINT);
  story.run();
  return story;
}

describe('a PRD', () => {
  it('that would make verify fail is asked about, and may be left out', () => {
    const story = givenRefusedPrd();
    expect(asked(story).text).toMatch(/would make verify fail[^]*MD013/);
    story.when('Answer', { question: asked(story).question, text: 'skip' });
    story.run();
    story.answer('yes');
    story.run();
    expect([hasPrd(story), story.project.status]).toEqual([false, 'done']);
  });

  it('is verified again at a retry', () => {
    const story = givenRefusedPrd();
    story.when('Answer', { question: asked(story).question, text: 'retry' });
    expect(story.all('ChangeOffered').at(-1).change.checks.verify).toBe('npm test');
    story.run();
    expect(hasPrd(story)).toBe(true);
  });

  it('lands on a branch that fails without it', () => {
    const story = new Story();
    story.git.push('main', 'bug:old');
    givenApprovedPrd({ story }).run();
    expect([hasPrd(story), asked(story)]).toEqual([true, undefined]);
  });

  it('that lands unchecked comes before the preflight', () => {
    const story = givenApprovedPrd({ repos: [{ ...SHOP, verify: undefined }] });
    story.runAllBut('BuildCandidate');
    expect([story.waiting(), story.questions]).toEqual([['BuildCandidate'], []]);
    expect(story.project.composing).toBe('commit the PRD');
    story.run();
    expect(story.all('BaseChecked')[0].verification.commit).toBe(story.git.resolve('main'));
    expect(hasPrd(story)).toBe(true);
  });
});
