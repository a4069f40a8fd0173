import { eventViews, StoryEntry } from '@bloom/contracts';
import { expect, it } from 'vitest';
import { givenApproved, propose, record, revised, shelve } from '../../fixtures/shipped.ts';
import { simulate } from '../../fixtures/simulation/simulate.ts';
import { givenIdea, givenTasks } from '../../fixtures/story.ts';
import { check, tests } from '../../fixtures/tested.ts';
import { storyteller } from '../../index.ts';

const entriesOf = ({ id, aggregate, world }) =>
  world.log
    .filter((commit) => commit.aggregate === aggregate)
    .flatMap(eventViews)
    .map(storyteller(id))
    .flatMap((entry) => (entry ? StoryEntry.parse(entry) : []));

const wordOf = (part) =>
  part.kind === 'commit' ? '[commit]' : part.kind ? `[${part.text}]` : part;

/** A line for each entry, with what it links to in brackets and its reason after a dash. */
const read = (story) =>
  entriesOf(story).map(({ sentence, reason }) =>
    [sentence.map(wordOf).join(''), reason].filter(Boolean).join(' — '),
  );

it('tells of an idea from its start to its proof, and of none of the machinery', () => {
  const story = givenIdea();
  story.run();
  story.answer('no: Quote every field');
  for (const answer of ['yes', 'yes']) {
    story.run();
    story.answer(answer);
  }
  tests(story, check('R1', 'work:writer'), { requirement: 'R2', why: 'It needs a printer.' });
  story.run();
  expect(read(story)).toMatchInlineSnapshot(`
    [
      "[the owner] started the project. — Add CSV export",
      "The Product Owner asked for approval of the PRD.",
      "[the owner] sent the PRD back. — Quote every field",
      "The Product Owner asked for approval of the PRD.",
      "[the owner] approved [the PRD]. — Orders can be exported.",
      "The Product Owner asked for approval of the plan.",
      "Bloom committed the PRD to \`main\`, as [commit].",
      "[the owner] approved the plan. — The writer, then the button.",
      "2 tasks were added: [writer] and [button].",
      "Claude Code began [writer].",
      "Claude Code handed in [writer]. — Did writer.",
      "The reviewer approved [writer]. — It does what was asked.",
      "[writer] landed on \`main\`, as [commit].",
      "Claude Code began [button].",
      "Claude Code handed in [button]. — Did button.",
      "The reviewer approved [button]. — It does what was asked.",
      "[button] landed on \`main\`, as [commit].",
      "The milestone “Export” was finished.",
      "The tester wrote checks for [R1], and left [R2] unchecked. — It needs a printer.",
      "Bloom ran the checks: [R1] is proven.",
      "The work is over, with 1 of 2 requirements proven, 1 unproven.",
    ]
  `);
  const commits = entriesOf(story).flatMap(({ sentence }) =>
    sentence.filter(({ kind }) => kind === 'commit'),
  );
  expect(commits.map(({ id, repo }) => [id, repo])).toEqual(
    story.git
      .line('main')
      .slice(1)
      .map(({ id }) => [id, 'shop']),
  );
});

it('says why work went back and stopped, and what the owner advised, with no command to type', () => {
  const story = givenTasks([{ id: 'a', title: 'Add tax' }], { settings: { maxReviewRounds: 1 } });
  const review = { approved: false, summary: 'It rounds too soon.', criteria: [], findings: [] };
  story.world.workers.ReviewChange = () => ({ review });
  story.run();
  story.answer('retry: Round last');
  story.when('CancelTask', { task: 'a' });
  expect(read(story)).toMatchInlineSnapshot(`
    [
      "[the owner] started the project from a plan file.",
      "A task was added: [Add tax].",
      "[the owner] let the work begin.",
      "Claude Code began [Add tax].",
      "Claude Code handed in [Add tax]. — Did a.",
      "The reviewer sent [Add tax] back. — It rounds too soon.",
      "[Add tax] stopped, and needed a person. — Review has sent it back 1 time. It last found: It rounds too soon.",
      "[the owner] answered “retry”, when asked what to do about [Add tax]. — Round last",
      "Claude Code began [Add tax].",
      "[the owner] cancelled [Add tax].",
    ]
  `);
});

it('says what a revision changed, and leaves what was told before as it was', () => {
  const story = givenApproved();
  const before = read(story);
  propose(story, revised({ requirements: { R1: 'Orders are written as TSV.' } }));
  story.answer('yes');
  expect(read(story).slice(0, before.length)).toEqual(before);
  expect(read(story).slice(before.length)).toMatchInlineSnapshot(`
    [
      "[the owner] wrote to the Product Owner. — Change it",
      "The Product Owner asked for approval of the change of plan. — As you asked.",
      "[the owner] approved [revision 2 of the PRD]. — - R1 now reads: Orders are written as TSV.",
      "[the owner] approved the change of plan.",
      "A task was added: [Rework: writer].",
      "Claude Code began [Rework: writer].",
    ]
  `);
});

it('tells of a decision that is superseded in the repo', () => {
  const story = givenApproved();
  shelve(story, [record('0001')]);
  shelve(story, [record('0001'), record('0002', { title: 'Export as TSV', supersedes: ['0001'] })]);
  expect(read(story).slice(-2)).toEqual([
    'Bloom found 1 decision on record: [Export as CSV].',
    'The repo’s decisions changed: [Export as CSV] is superseded and [Export as TSV] is in force.',
  ]);
});

it('tells of a check that fails, and then of the finding with its fix', () => {
  const story = givenIdea({ settings: { autoApprove: true } });
  tests(story, check('R1', 'work:fix-r1'), check('R2', 'work:button'));
  story.run();
  const told = read(story).filter((line) => /ran the checks|read what failed|added/.test(line));
  expect(told).toMatchInlineSnapshot(`
    [
      "2 tasks were added: [writer] and [button].",
      "Bloom ran the checks: [R1] fails; [R2] is proven. — R1: Orders are written as CSV.",
      "The Product Owner read what failed, and found that the product is at fault. It added [Mend R1]. — R1 is not met.",
      "Bloom ran the checks: [R1] and [R2] are proven.",
    ]
  `);
});

it('names a few of many tasks', () => {
  const story = givenTasks(Array.from({ length: 30 }, (_, n) => ({ id: `t${n}` })));
  expect(read(story)).toContain(
    '30 tasks were added: [t0], [t1], [t2], [t3], [t4], [t5], [t6], [t7] and 22 more.',
  );
});

it.each([1, 2, 3, 4])('tells whatever befalls a project in whole sentences (seed %i)', (seed) => {
  const log = simulate(seed);
  const aggregates = new Set(log.map(({ aggregate }) => aggregate));
  const entries = [...aggregates]
    .filter((aggregate) => aggregate.startsWith('project.'))
    .flatMap((aggregate) => entriesOf({ id: aggregate.split('.')[1], aggregate, world: { log } }));
  expect(entries.length).toBeGreaterThan(0);
  for (const { sentence, reason = '' } of entries) {
    expect(sentence.map(wordOf).join('')).toMatch(/^\S.*\.$/);
    expect(sentence.map(wordOf).join('') + reason).not.toMatch(/undefined|`bloom |\bq-\w{8}/);
  }
});
