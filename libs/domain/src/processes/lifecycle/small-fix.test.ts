import { describe, expect, it } from 'vitest';
import { lifecycleWith } from '../../fixtures/graphs.ts';
import { givenIdea, SHOP } from '../../fixtures/story.ts';
import { FIX } from '../../fixtures/workers.ts';
import { checkLifecycle, workflowView } from '../../index.ts';
import quick from './quick.json' with { type: 'json' };

const modelJobs = (story) =>
  story.all('JobRequested').flatMap(({ type, provider }) => (provider ? type : []));
const onMain = ({ git }) =>
  git.line('main').flatMap(({ change }) => change?.task ?? change?.content.kind ?? []);

describe('--quick', () => {
  it('has a graph that passes the check', () => {
    expect(checkLifecycle(quick)).toEqual([]);
  });

  it.each(['tasks', 'feature'])(
    "makes one task of the owner's words, and asks nothing (deliver: %s)",
    (deliver) => {
      const story = givenIdea({ quick: true, settings: { deliver } });
      story.run();
      expect(modelJobs(story)).toEqual(['WriteFix', 'RunTurn', 'ReviewChange']);
      expect([onMain(story), story.all('QuestionAsked')]).toEqual([['fix'], []]);
      expect(story.task('fix').spec.instructions).toMatch(/^Add CSV export\n\n[^]*src\/csv.js/);
      expect(story.project).toMatchObject({ status: 'done', prd: null, milestones: [] });
    },
  );

  it("asks before it runs a command that is not the owner's on their code for good", () => {
    const story = givenIdea({ quick: true, repos: [{ ...SHOP, verify: undefined }] });
    story.finish('WriteFix', { result: { fix: { ...FIX, verify: 'make test' } } });
    story.run();
    expect(story.questions).toMatchObject([{ choices: ['yes', 'no'] }]);
    expect(story.questions[0].document).toContain('`make test` (proposed by this plan)');
    story.answer('yes');
    expect(story.runUntil('Verify fix').input.checks.verify).toBe('make test');
  });

  it("takes the graph that the owner's lifecycle gives for it", () => {
    const graph = lifecycleWith((own) => (own.graphs = { quick: { ...quick, name: 'ours' } }));
    expect(workflowView(givenIdea({ quick: true, graph }).state).graph.name).toBe('ours');
  });
});

describe('the fix of a bug', () => {
  const onBase = (failure) => ({
    result: { onBase: { files: ['csv.test.js'], count: 1, failure } },
  });

  function givenBug() {
    const story = givenIdea({ quick: true });
    story.finish('WriteFix', { result: { fix: { ...FIX, isBug: true } } });
    expect(story.runUntil('Verify fix').input.subject.failsFirst).toBe(true);
    return story;
  }

  it('goes back once for a test that fails without it, and the report then says so', () => {
    const story = givenBug();
    story.finish('Verify fix', onBase(undefined));
    expect(story.runUntil('RunTurn fix').input.brief.feedback).toMatchObject([
      { reason: 'no_failing_test' },
    ]);
    story.finish('Verify fix', onBase('expected a quote'));
    story.run();
    expect(story.all('MessagePosted').at(-1).text).toContain(
      'verify fails without the fix, and passes with it',
    );
    expect(onMain(story)).toEqual(['fix']);
  });

  it("lands with no such test only on the owner's yes, even under --yes", () => {
    const story = givenBug();
    story.when('ChangeSettings', { changes: [{ path: ['autoApprove'], value: true }] });
    story.finish('Verify fix', onBase(undefined));
    story.finish('Verify fix', onBase(undefined));
    story.run();
    expect([onMain(story), story.questions[0].text]).toEqual([
      [],
      expect.stringContaining('No test shows the bug'),
    ]);
    story.answer('yes');
    story.run();
    expect(onMain(story)).toEqual(['fix']);
  });
});

describe('an idea that the Product Owner finds small', () => {
  function givenOffer(settings = {}) {
    const story = givenIdea({ settings });
    story.finish('Clarify', { result: { fix: FIX } });
    story.run();
    return story;
  }

  it('is offered as a fix, for one approval', () => {
    const story = givenOffer();
    expect(story.questions).toMatchObject([{ choices: ['yes', 'no', 'PRD'] }]);
    expect(story.questions[0].document).toMatch(/^# Fix: Quote commas/);
    story.answer('yes');
    story.run();
    expect(modelJobs(story)).toEqual(['Clarify', 'RunTurn', 'ReviewChange']);
    expect([onMain(story), story.project.status]).toEqual([['fix'], 'done']);
  });

  it('is revised by what the owner says, or gets a PRD if they want one', () => {
    const story = givenOffer();
    story.answer('no: Semicolons too.');
    expect(story.job('WriteFix').input.feedback).toBe('Semicolons too.');
    story.run();
    story.answer('prd');
    story.run();
    story.answer('yes');
    expect(story.runUntil('WritePlan').input.previous).toBeNull();
  });

  it('keeps the full path under --yes', () => {
    expect(givenOffer({ autoApprove: true }).project.prd).not.toBeNull();
  });
});
