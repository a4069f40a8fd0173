import { describe, expect, it } from 'vitest';
import { givenIdea, givenTasks } from '../../fixtures/story.ts';

const MEMBER = { kind: 'person', id: 'mia' };
const lastMessage = (story) => story.all('MessagePosted').at(-1).text;
const calls = (story, type) => story.all('JobRequested').filter((job) => job.type === type).length;
const say = (story, text, more = {}) => story.when('Say', { text, ...more });

function atPrd() {
  const story = givenIdea();
  story.run();
  return story;
}

/** The Product Owner reads the message so, of the first open question. */
const read = (story, result) =>
  story.finish('Converse', { result: { question: story.questions[0]?.question, ...result } });

function givenStuck(ids = ['a']) {
  const story = givenTasks(ids.map((id) => ({ id })));
  const failure = { kind: 'setup', message: 'No such program.' };
  story.runAllBut(...ids.map((id) => `RunTurn ${id}`));
  for (const id of ids) story.deliver(story.world.perform(story.job(`RunTurn ${id}`), { failure }));
  story.world.jobs = [];
  return story;
}

describe('a plain answer', () => {
  it.each([
    ...['Looks good to me', 'Yes, go ahead', '👍', '👍🏽', 'Looks great, approved!', 'LGTM, thanks!'],
    ...['I approve the PRD.', 'ok', 'yes please', 'Ship it'],
  ])('approves with no model: %s', (text) => {
    const story = atPrd();
    say(story, text);
    expect([story.all('PrdApproved').length, calls(story, 'Converse')]).toEqual([1, 0]);
  });

  it.each([
    ...['Yes, but drop R3', 'Looks good to me?', 'not approved', 'No problem, go ahead', 'great'],
    ...[
      'No, that is fine',
      'approve the plan',
      'yes and no',
      'I do not approve',
      '👍 once R2 goes',
    ],
  ])('is not: %s', (text) => {
    for (const give of [say, (story) => story.answer(text)]) {
      const story = atPrd();
      give(story, text);
      expect([story.waiting(), story.all('QuestionAnswered')]).toEqual([['Converse'], []]);
    }
  });

  it('retries with advice, and chooses a study, as a message too', () => {
    const stuck = givenStuck();
    say(stuck, 'retry: use the other library');
    expect(stuck.runUntil('RunTurn a').input.brief.feedback).toEqual([
      { reason: 'owner', text: 'use the other library' },
    ]);

    const design = givenTasks([{ id: 'a', kind: 'design', checkpoint: true }]);
    design.run();
    say(design, 'Study B');
    expect(design.task('a').design.chosen).toBe('B');
  });

  // With the budget spent, no model can be asked.
  it.each([
    ['80 dollars', 80],
    ['Raise the budget to $80, please.', 80],
    ['make it 1,000', 1000],
    ['Why did task 12 cost so much', 1],
    ['not 80', 1],
  ])('to a spent budget is "%s"', (text, usd) => {
    const story = givenTasks([{ id: 'a' }], { settings: { budgetUsd: 1 } });
    story.spend(story.runUntil('RunTurn a'), 2);
    say(story, text);
    expect(story.project.budgetUsd).toBe(usd);
  });

  it('is left to the Product Owner where it fits two questions', () => {
    const story = givenStuck(['a', 'b']);
    say(story, 'retry');
    expect(story.job('Converse').input.questions).toHaveLength(2);
  });

  it('is "ok" only straight after the question, and "yes" only if nothing else was asked', () => {
    const after = (reply, text) => {
      const story = atPrd();
      say(story, 'What does R2 mean?');
      read(story, { reply });
      say(story, text);
      return story.all('PrdApproved').length;
    };
    const [told, askedBack] = ['It is the button.', 'Shall I drop it?'];
    expect([after(told, 'ok thanks'), after(told, 'yes')]).toEqual([0, 1]);
    expect([after(askedBack, 'yes'), after(askedBack, 'approve')]).toEqual([0, 1]);
  });
});

describe('any other message', () => {
  it('is answered if it is a question, and leaves the approval open', () => {
    const story = atPrd();
    const [open] = story.questions;
    say(story, 'What does R2 mean?');
    expect(story.job('Converse').input).toMatchObject({
      message: 'What does R2 mean?',
      questions: [{ id: open.question, document: expect.stringContaining('**R2**') }],
    });
    story.run();
    expect([story.questions, calls(story, 'WritePrd')]).toEqual([[open], 1]);
  });

  it('costs no rewrite if it is a question asked while the PRD is being written', () => {
    const story = givenIdea();
    story.runUntil('WritePrd');
    say(story, 'How long will it take?');
    story.run();
    expect([story.questions.length, calls(story, 'WritePrd')]).toEqual([1, 1]);
  });

  it('approves in the words of whoever wrote it', () => {
    const story = atPrd();
    story.when('SetMember', { account: MEMBER.id, role: 'member' });
    story.when('Say', { text: "C'est parfait, allez-y" }, MEMBER);
    read(story, { intent: 'answer', choice: 'yes', quote: 'allez-y' });
    expect(story.all('PrdApproved')).toMatchObject([{ by: MEMBER.id, automatic: false }]);
  });

  it.each([
    ['Hello', { quote: 'I approve' }],
    ['Hello', { quote: '' }],
    ['Should I approve this?', { quote: 'approve this' }],
    ['Fine, but drop R2', { quote: 'Fine', hasAdvice: true }],
  ])('approves nothing where "%s" does not bear out %j', (text, result) => {
    const story = atPrd();
    say(story, text);
    read(story, { intent: 'answer', choice: 'yes', reply: 'Approved.', ...result });
    expect([story.all('PrdApproved'), story.questions.length]).toEqual([[], 1]);
    expect(lastMessage(story)).toMatch(/^Nothing has changed\./);
  });

  it('is read before an approval that follows it can count', () => {
    const story = atPrd();
    say(story, 'Drop R2, please');
    expect(story.answer('yes').code).toBe('conflict');
    read(story, { intent: 'change' });
    expect(story.job('WritePrd').input.feedback).toBe('Drop R2, please');
  });

  it('has the owner asked for a new budget, where there is none left to read it with', () => {
    const story = atPrd();
    story.when('SetBudget', { budgetUsd: 0 });
    say(story, 'What does R2 mean?');
    say(story, 'raise it to $80');
    expect([story.project.budgetUsd, story.questions.length]).toEqual([80, 1]);
  });

  it('cannot answer what was asked after it was written', () => {
    const story = givenTasks([{ id: 'a', checkpoint: true }]);
    say(story, 'That will do nicely');
    story.runAllBut('Converse');
    read(story, { intent: 'answer', choice: 'yes', quote: 'That will do' });
    expect(story.all('WorkSignedOff')).toEqual([]);
  });

  it('signs nothing off if a tool wrote it, and grants no permission whoever did', () => {
    const signOff = givenTasks([{ id: 'a', checkpoint: true }]);
    signOff.run();
    say(signOff, 'Merge that', { byTool: true });
    read(signOff, { intent: 'answer', choice: 'yes', quote: 'Merge that' });
    expect(signOff.all('WorkSignedOff')).toEqual([]);

    const story = givenTasks([{ id: 'a' }]);
    const permission = { call: 'c1', tool: 'Bash', description: 'curl' };
    story.finish('RunTurn a', { result: { outcome: 'needs_permission', permission } });
    say(story, 'Let it');
    read(story, { intent: 'answer', choice: 'allow', quote: 'Let it' });
    expect(story.all('PermissionAnswered')).toEqual([]);
  });

  it('retries with advice where it was written in reply to a stuck task', () => {
    const story = givenStuck();
    const text = 'Please try again with the other library';
    expect(story.answer('rerty').code).toBe('invalid');
    story.answer(text);
    read(story, { intent: 'answer', choice: 'retry', quote: 'try again', hasAdvice: true });
    expect(story.runUntil('RunTurn a').input.brief.feedback).toEqual([{ reason: 'owner', text }]);
  });

  it('sends a design back with the words that asked for a change', () => {
    const story = givenTasks([{ id: 'a', kind: 'design', checkpoint: true }]);
    story.run();
    say(story, 'Make the grid denser');
    read(story, { intent: 'change' });
    expect(story.job('DrawStudies a').input.feedback).toEqual([
      { reason: 'owner', text: 'Make the grid denser' },
    ]);
  });

  it('is told when the Product Owner cannot read it, and how to answer without it', () => {
    const story = atPrd();
    say(story, 'Leave out the button');
    story.finish('Converse', { failure: { kind: 'credential', message: 'Bad key.' } });

    expect(story.all('MessagePosted').map(({ text }) => text)).toContainEqual(
      expect.stringMatching(/^The Product Owner cannot answer\. Bad key\.[^]*no: what to change/),
    );
    expect(story.questions.map(({ purpose }) => purpose.kind)).toEqual(['lifecycle', 'credential']);
  });
});

describe('a PRD that is declined', () => {
  it('is asked about again, as it was, when the project is resumed', () => {
    const story = atPrd();
    story.answer('no');
    story.when('Resume');
    expect([story.questions[0].document, calls(story, 'WritePrd')]).toEqual([
      expect.stringContaining('**R2**'),
      1,
    ]);
  });

  it('leaves the project idle, until the owner says what to change', () => {
    const story = atPrd();
    say(story, 'No, thanks');
    expect([story.project.status, story.questions, story.waiting()]).toEqual(['idle', [], []]);

    say(story, 'Do it for invoices only');
    read(story, { intent: 'change' });
    expect(story.job('WritePrd').input.feedback).toBe('Do it for invoices only');
  });
});
