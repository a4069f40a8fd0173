import { describe, expect, it } from 'vitest';
import { givenIdea, SHOP } from '../../fixtures/story.ts';
import { PRD } from '../../fixtures/workers.ts';

const lastMessage = (story) => story.all('MessagePosted').at(-1).text;

function atPlanApproval(options = {}) {
  const story = givenIdea(options);
  story.run();
  story.answer('yes');
  return story;
}

describe('from an idea', () => {
  it('asks what it must, and writes with the answer in mind', () => {
    const story = givenIdea();
    story.finish('Clarify', { result: { questions: ['Which columns?'] } });
    expect(lastMessage(story)).toMatch(/^1\. Which columns\?/);

    story.when('Say', { text: 'All of them' });
    expect(story.runUntil('WritePrd').input.conversation.at(-1)).toEqual({
      author: 'owner',
      text: 'All of them',
    });
  });

  it.each(['Add a date filter', 'yes, but add a date filter'])(
    'revises the PRD on "%s"',
    (text) => {
      const story = givenIdea();
      story.run();
      story.when('Say', { text });
      story.finish('Converse', { result: { intent: 'change' } });

      expect(story.job('WritePrd').input).toMatchObject({ previous: PRD, feedback: text });
      expect(story.all('PrdApproved')).toEqual([]);
    },
  );

  it('revises a draft that was being written while the owner spoke', () => {
    const story = givenIdea();
    story.runUntil('WritePrd');
    story.when('Say', { text: 'Only paid orders' });
    story.runUntil('Converse', 'WritePrd');
    story.deliver(story.world.perform(story.job('Converse'), { result: { intent: 'change' } }));
    story.finish('WritePrd');

    expect(story.questions).toEqual([]);
    expect(story.job('WritePrd').input.feedback).toBe('Only paid orders');
  });

  it("goes back to the PRD when the plan's approval asks for other requirements", () => {
    const story = atPlanApproval();
    story.run();
    story.answer('no: drop R2');
    story.finish('WritePlan', { result: { plan: null } });
    expect(story.job('WritePrd').input).toMatchObject({ previous: PRD, feedback: 'drop R2' });

    story.run();
    story.answer('yes');
    expect([story.project.prd.revision, story.job('WritePlan').input.feedback]).toEqual([2, '']);
  });

  it('commits the PRD at approval, verified', () => {
    const story = atPlanApproval();
    story.run();

    const { change } = story.git.line('main').at(-1);
    expect(change).toMatchObject({ checks: { verify: 'npm test' }, content: { path: 'PRD.md' } });
    expect(change.content.text).toContain('**R2** A button starts the export.');
  });

  it('names the commands, the branch, the unseen files and the forecast before the plan runs', () => {
    const story = atPlanApproval({ repos: [{ name: 'shop', path: SHOP.path, into: 'next' }] });
    story.finish('SurveyRepo', { result: { uncommitted: ['notes.md'], uncommittedCount: 1 } });

    story.finish('Verify');
    const { document } = story.all('QuestionAsked').at(-1);
    expect(document).toContain('`npm test` (proposed by this plan) must pass before each merge.');
    expect(document).toContain('The branch `next` of /repos/shop moves');
    expect(document).toContain('Agents will not see what you have not committed: `notes.md`.');
    expect(document).toMatch(/Forecast: \$2\.29 to \$11\.44\. It rests on an assumption/);
    expect(story.all('TaskStarted')).toEqual([]);
  });

  it.each([
    [undefined, 'Agents get a copy of `.env`.\n- Agents do not get `.env.production` and 1 more.'],
    [['.dev.vars'], 'Of your ignored files, agents get a copy of: `.dev.vars`.'],
    [[], 'Of your ignored files, agents get a copy of: none.'],
  ])('names what is copied, where `copy` is %j and was unset at the survey', (copy, text) => {
    const story = atPlanApproval({ repos: [{ name: 'shop', path: SHOP.path, copy }] });
    const copies = {
      copied: ['.env'],
      copiedCount: 1,
      withheld: ['.env.production'],
      withheldCount: 2,
    };
    story.finish('SurveyRepo', { result: { copies } });
    story.finish('Verify');
    expect(story.all('QuestionAsked').at(-1).document).toContain(text);
  });

  it('starts nothing twice when an approval comes again', () => {
    const story = atPlanApproval();
    story.run();
    const { question } = story.questions[0];
    story.answer('yes');

    expect(story.when('Answer', { question, text: 'yes' }).code).toBe('conflict');
    expect(story.all('PlanApproved')).toHaveLength(1);
  });

  it('goes to the end with --yes, and tells the owner what was built', () => {
    const story = givenIdea({ settings: { autoApprove: true } });
    story.run();

    expect(story.git.landed()).toEqual(['writer', 'button']);
    expect(story.project).toMatchObject({ status: 'done', milestones: [{ finished: true }] });
    expect(story.all('MessagePosted').find(({ text }) => /tasks done/.test(text)).text).toMatch(
      /^# CSV export: 0 of 2 requirements proven, 2 unproven\n[^]*^## 2 of 2 tasks done$/m,
    );
  });

  it("goes to the owner when the model's replies stay invalid", () => {
    const story = atPlanApproval();
    story.finish('WritePlan', { failure: { kind: 'work', message: 'R2 has no task.' } });

    expect(story.questions[0].text).toMatch(/could not write the plan\. R2 has no task\./);
    story.answer('retry');
    expect(story.waiting()).toContain('WritePlan');
  });

  it('asks for nothing while it idles for ten days', () => {
    const story = givenIdea();
    story.run();
    story.wait(10 * 24 * 60);

    expect(story.world.jobs).toEqual([]);
  });

  it('is no project to anyone but its owner', () => {
    const story = givenIdea();

    expect(story.when('Pause', {}, { kind: 'person', id: 'other' }).code).toBe('not_found');
  });
});
