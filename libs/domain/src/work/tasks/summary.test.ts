import { describe, expect, it } from 'vitest';
import { givenIdea, givenTasks } from '../../fixtures/story.ts';
import { withReply } from './summary.ts';

const BUILT = 'Built the CSV export, with a test of quoting.';
const REWORKED = 'Added the type test.';
const block = (label, text) => `\`\`\`${label}\n${text}\n\`\`\``;

const says = (story, summary, more = {}, task = 'a') =>
  story.finish(`RunTurn ${task}`, { ...more, result: { summary, ...more.result } });

function sentBack(story) {
  const review = { approved: false, summary: 'No.', criteria: [], findings: ['Test the type.'] };
  story.finish('ReviewChange a', { result: { review } });
}

const bodyOf = (story) => story.all('ChangeOffered').at(-1).change.body;

describe("a task's summary", () => {
  it('covers the work before a rework, for the commit, the reviewer and dependents', () => {
    const story = givenTasks([{ id: 'a' }, { id: 'b', dependsOn: ['a'] }]);
    says(story, BUILT);
    sentBack(story);
    expect(story.runUntil('RunTurn a').input.brief.soFar.summary).toBe(BUILT);
    says(story, REWORKED);

    const whole = `${BUILT}\n\n${REWORKED}`;
    expect(story.runUntil('ReviewChange a').input.claim).toBe(whole);
    expect(story.runUntil('RunTurn b').input.brief.dependencies[0].summary).toBe(whole);
    expect([bodyOf(story), story.task('a').summary]).toEqual([whole, whole]);
  });

  it('is replaced by a block, and the reviewer still hears the answer to its findings', () => {
    const story = givenTasks([{ id: 'a' }]);
    says(story, BUILT);
    sentBack(story);
    says(story, `The finding is mistaken.\n\n${block('summary', 'Exports typed CSV.')}`);
    expect(story.runUntil('ReviewChange a').input.claim).toMatch(/^Exports typed[^]*is mistaken/);
    story.run();
    expect(bodyOf(story)).toBe('Exports typed CSV.');
  });

  it('covers every step', () => {
    const steps = ['one', 'two'].map((id) => ({ id, instruction: id }));
    const story = givenTasks([{ id: 'a', steps }]);
    says(story, 'Wrote the parser.');
    says(story, 'Wrote the docs.');
    story.run();
    expect(bodyOf(story)).toBe('Wrote the parser.\n\nWrote the docs.');
  });

  it('keeps what was said before a conflict or a refusal, and never why a turn failed', () => {
    const story = givenTasks([{ id: 'a' }]);
    says(story, 'The hook refused.', { result: { outcome: 'failed', earlierReplies: [BUILT] } });
    says(story, 'It ran out of time.', { result: { outcome: 'failed' } });
    says(story, 'Resolved the conflict.', { result: { earlierReplies: ['Ran the formatter.'] } });
    story.run();
    expect(bodyOf(story)).toBe(`${BUILT}\n\nRan the formatter.\n\nResolved the conflict.`);
  });

  it.each([
    [true, `${BUILT}\n\nUsed commas.`],
    [false, 'Used commas.'],
  ])('keeps the turn before an answer only if it did work (%s)', (changed, expected) => {
    const story = givenTasks([{ id: 'a' }]);
    const job = story.runUntil('RunTurn a');
    story.when(
      'Ask',
      { question: 'q', agent: 'x', text: 'Commas?', task: 'a' },
      story.agentOf(job),
    );
    const { work } = story.world.workers.RunTurn(job.input, {});
    says(story, BUILT, { result: { work: { ...work, changed } } });
    story.answer('Commas');
    says(story, 'Used commas.');
    expect(story.task('a').summary).toBe(expected);
  });

  it('takes `bloom done`’s words for the reply’s, and outlasts a person’s finishing it', () => {
    const story = givenTasks([{ id: 'a' }]);
    const agent = story.agentOf(story.runUntil('RunTurn a'));
    story.when('FinishTask', { task: 'a', summary: BUILT }, agent);
    says(story, `Done.\n${block('caveats', 'Slow.')}`);
    sentBack(story);
    story.when('BlockTask', { task: 'a' });
    story.when('FinishTask', { task: 'a' });
    story.run();
    expect(story.task('a')).toMatchObject({ status: 'done', summary: BUILT, caveats: ['Slow.'] });
  });

  it('leaves out why the task was blocked, and keeps a caveat given then', () => {
    const story = givenTasks([{ id: 'a' }]);
    const agent = story.agentOf(story.runUntil('RunTurn a'));
    story.when('BlockTask', { task: 'a', reason: 'No key.' }, agent);
    says(story, `I need a key.\n${block('caveats', 'Slow.')}`);
    story.when('ResetTask', { task: 'a' });
    says(story, BUILT);
    expect(story.task('a')).toMatchObject({ summary: BUILT, caveats: ['Slow.'] });
  });

  it('leaves out a reply that changed nothing, and is bounded', () => {
    const before = { summary: BUILT, caveats: [], head: 'a' };
    expect(withReply(before, { text: 'It is so already.', head: 'a' }).summary).toBe(BUILT);
    const { summary } = withReply(before, { text: `${'word '.repeat(2000)}end`, head: 'b' });
    expect(summary).toMatch(new RegExp(`^${BUILT}[^]{5000,6000}end$`));
  });
});

describe('caveats', () => {
  const UNTRIED = 'Not tried on Windows.';

  it('stand until the agent lists them anew, and reach whoever relies on the work', () => {
    const tasks = [{ id: 'a' }, { id: 'b', dependsOn: ['a'] }];
    const story = givenTasks(tasks, { settings: { merge: 'manual' } });
    says(story, `${BUILT}\n${block('caveats', `- ${UNTRIED}\n- No type test.`)}`);
    sentBack(story);
    says(story, REWORKED);
    expect(story.task('a').caveats).toEqual([UNTRIED, 'No type test.']);
    sentBack(story);
    says(story, block('caveats', UNTRIED));
    expect(story.runUntil('ReviewChange a').input.claim).toContain(UNTRIED);

    story.run();
    expect(story.questions[0].text).toContain(UNTRIED);
    story.answer('yes');
    expect(story.runUntil('RunTurn b').input.brief.dependencies[0].summary).toContain(UNTRIED);
    expect(story.notices().at(-1)).toBe(`The agents' caveats:\n- a: ${UNTRIED}`);
    expect(bodyOf(story)).not.toContain(UNTRIED);
  });

  it('follow the requirements in a project’s last message', () => {
    const story = givenIdea({ settings: { autoApprove: true } });
    says(story, block('caveats', UNTRIED), {}, 'writer');
    story.run();
    const [, , , caveats] = story.all('MessagePosted').at(-1).text.split('\n\n');
    expect(caveats).toBe(`The agents' caveats:\n- writer: ${UNTRIED}`);
  });

  it.each([
    [block('caveats', ''), []],
    [block('Caveats', '- None.'), []],
    [
      block('caveats', '- 未検証です\n- Slow for\n  large files').replaceAll('\n', '\r\n'),
      ['未検証です', 'Slow for large files'],
    ],
    ['Built it.\n\n**Caveat:** it is slow.', ['old', 'it is slow.']],
    ['Built it. Caveat: it is slow.', ['old', 'it is slow.']],
    [
      '## Known limitations\n\n- No BOM\n- No tabs\n\nAll tests pass.',
      ['old', 'No BOM', 'No tabs'],
    ],
    ['Not tested: Safari', ['old', 'Not tested: Safari']],
    [
      "Tests pass. I couldn't run the browser tests. It is fast.",
      ['old', "I couldn't run the browser tests."],
    ],
    ['Caveats: none', ['old']],
    ['Limitations of the parser are now documented.\n```\nI could not run\n```', ['old']],
  ])('are read from %j', (text, expected) => {
    expect(withReply({ summary: '', caveats: ['old'] }, { text }).caveats).toEqual(expected);
  });

  it('are bounded in number', () => {
    const text = block('caveats', Array.from({ length: 50 }, (_, n) => `c${n}`).join('\n'));
    const { caveats } = withReply({ summary: '', caveats: [] }, { text });
    expect([caveats.length, caveats.at(-1)]).toEqual([20, expect.stringMatching(/^c19 .* c49$/)]);
  });
});
