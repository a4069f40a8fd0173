import { aggregates, entriesOf } from '@bloom/contracts';
import { describe, expect, it } from 'vitest';
import { givenIdea, givenTasks, SHOP, Story } from '../fixtures/story.ts';
import { OWNER, World } from '../fixtures/world.ts';
import { areAlike, wordsOf } from './findings.ts';
import { MOST_KEPT } from './memory.ts';

const BARE = { name: 'shop', path: SHOP.path };
const ADA = { kind: 'person', id: 'ada' };
const CENTS = 'Keep money in whole cents, never in floats.';

const kept = ({ world }, kind, owner = 'owner') =>
  entriesOf(world.stateOf(aggregates.memory(owner)).repos[0]?.entries ?? [], kind);
const lessons = (story) => kept(story, 'lesson').map(({ text, status }) => [status, text]);

const tellMemory = (story, type, data, actor = OWNER) =>
  story.deliver({ aggregate: aggregates.memory('owner'), actor, command: { type, data } });
const add = (story, text, actor) =>
  tellMemory(story, 'AddLesson', { repo: SHOP.path, name: 'shop', text }, actor);

const next = ({ world }, id = 'proj02') => new Story(world, id);
const taught = (job) => job.input.brief.lessons.map(({ text }) => text);

/** A project from an idea, on a repo with no commands, whose plan proposes these. */
function planned(commands, { story = new Story(), repos = [BARE], autoApprove = true } = {}) {
  givenIdea({ story, repos, settings: { autoApprove } });
  if (!autoApprove) approveUntil(story, 'WritePlan');
  const { plan } = story.world.workers.WritePlan(story.runUntil('WritePlan').input, {});
  const job = story.job('WritePlan');
  story.finish('WritePlan', { result: { plan: { ...plan, setup: undefined, ...commands } } });
  return Object.assign(story, { plan, planJob: job });
}

function approveUntil(story, job) {
  for (story.runAllBut(job); !story.waiting().includes(job); story.runAllBut(job))
    story.answer('yes');
}

function rejected(story, task, ...findings) {
  const review = { approved: false, summary: 'No.', criteria: [], findings };
  story.finish(`ReviewChange ${task}`, { result: { review } });
}

function correct(words, { actor = OWNER, byTool, story = new Story() } = {}) {
  givenTasks([{ id: 'a', title: 'Add prices' }], { settings: { merge: 'manual' }, story });
  story.when('SetMember', { account: 'ada', role: 'member' });
  story.run();
  story.when('Answer', { question: story.questions[0].question, text: words, byTool }, actor);
  return story;
}

describe('the commands that passed', () => {
  const PASSED = { setup: 'pnpm install', verify: 'pnpm check' };

  it('take the place of a second project’s guess, and its plan says so', () => {
    const first = planned(PASSED);
    first.run();
    const second = planned({ verify: 'make guess' }, { story: next(first), autoApprove: false });

    expect(second.planJob.input.configured).toEqual(PASSED);
    expect(second.runUntil('Verify').input.checks).toMatchObject(PASSED);
    second.run();
    expect(second.questions[0].document).toContain(
      '`pnpm check` (it passed in an earlier project)',
    );
    second.answer('yes');
    expect(second.project.repos).toMatchObject([PASSED]);
  });

  it('give way to a revision, and to a setting, and what then passes replaces them', () => {
    const first = planned(PASSED);
    first.run();
    const second = planned({}, { story: next(first), autoApprove: false });
    second.run();
    second.answer('no: verify with make');
    expect(second.runUntil('WritePlan').input.configured).toEqual({});
    second.finish('WritePlan', { result: { plan: { ...second.plan, verify: 'make' } } });
    second.run();
    expect(kept(second, 'commands')).toMatchObject([PASSED]);
    second.answer('yes');
    expect(kept(second, 'commands')).toMatchObject([{ verify: 'make' }]);

    const third = planned({}, { story: next(first, 'proj03'), repos: [SHOP] });
    expect(third.planJob.input.configured.verify).toBe(SHOP.verify);
  });

  it('are not those that failed, or that nobody approved', () => {
    const story = planned(PASSED, { autoApprove: false });
    story.run();
    expect(story.all('BaseChecked')).toMatchObject([{ verification: { outcome: 'passed' } }]);
    expect(kept(story, 'commands')).toEqual([]);

    const red = givenTasks([{ id: 'a' }]);
    red.finish('Verify', { outage: true });
    expect(kept(red, 'commands')).toEqual([]);
  });

  it('are kept apart for each folder of a monorepo', () => {
    const web = planned(PASSED, { repos: [{ ...BARE, subfolder: 'web' }] });
    web.run();
    const api = planned({}, { story: next(web), repos: [{ ...BARE, subfolder: 'api' }] });
    expect(api.planJob.input.configured).toEqual({});
  });

  it('stay removed, though the project goes on passing them', () => {
    const story = givenTasks([{ id: 'a' }]);
    story.runUntil('RunTurn a');
    tellMemory(story, 'RemoveMemory', { entry: kept(story, 'commands')[0].id });
    story.run();
    expect([story.statuses(), kept(story, 'commands')]).toEqual([{ a: 'done' }, []]);
  });
});

describe('an earlier PRD', () => {
  it('reaches the next project’s first job, and goes when its project is deleted', () => {
    const first = planned({ verify: 'npm test' });
    first.run();
    const { title, path } = first.project.prd;
    const second = givenIdea({ story: next(first) });
    const given = entriesOf(second.runUntil('Clarify').input.memory, 'prd');
    expect(given).toMatchObject([{ title, path, text: expect.stringContaining('R1') }]);

    first.when('Delete');
    expect(entriesOf(second.runUntil('WritePrd').input.memory, 'prd')).toEqual([]);
    expect(kept(first, 'commands')).toHaveLength(1);
  });
});

describe('a lesson', () => {
  it('that the owner adds reaches the engineer and the reviewer, until it is removed', () => {
    const story = givenTasks([{ id: 'a' }, { id: 'b', dependsOn: ['a'] }]);
    story.runUntil('CutWorkspace a');
    add(story, CENTS);
    expect(story.runUntil('RunTurn a').input.brief.lessons).toEqual([
      { text: CENTS, source: 'Added by the owner' },
    ]);
    expect(story.runUntil('ReviewChange a').input.memory).toMatchObject([{ text: CENTS }]);
    tellMemory(story, 'RemoveMemory', { entry: kept(story, 'lesson')[0].id });
    expect(taught(story.runUntil('RunTurn b'))).toEqual([]);
  });

  it('comes of the owner’s correction, names it, and binds the next project', () => {
    const first = correct(`no: ${CENTS}`);
    const second = givenTasks([{ id: 'b' }], { story: next(first) });
    expect(second.runUntil('RunTurn b').input.brief.lessons).toEqual([
      { text: CENTS, source: `The owner's correction of the task "Add prices" in Shop` },
    ]);
  });

  it('comes of a correction of the PRD, for other projects alone', () => {
    const first = givenIdea();
    first.run();
    first.answer(`no: ${CENTS}`);
    expect(first.runUntil('WritePrd').input.memory).not.toContainEqual(kept(first, 'lesson')[0]);
    const { memory } = givenIdea({ story: next(first) }).runUntil('Clarify').input;
    expect(entriesOf(memory, 'lesson')).toMatchObject([
      { text: CENTS, source: { description: "The owner's correction of the PRD in Shop" } },
    ]);
  });

  it.each([
    ['a member', `no: ${CENTS}`, { actor: ADA }],
    ['a tool', `no: ${CENTS}`, { byTool: true }],
    ['words that had to be cut', `no: ${CENTS.repeat(20)}`, {}],
  ])('from %s binds nobody until the owner accepts it', (_, words, how) => {
    const first = correct(words, how);
    const [{ id, text }] = kept(first, 'lesson');
    expect(first.notices().at(-1)).toContain(`bloom memory accept ${id}`);
    const tasks = [{ id: 'b' }, { id: 'c', dependsOn: ['b'] }];
    const second = givenTasks(tasks, { story: next(first) });
    expect(taught(second.runUntil('RunTurn b'))).toEqual([]);
    expect(JSON.stringify(second.all('MemoryRecalled'))).not.toContain('cents');
    tellMemory(first, 'AcceptLesson', { entry: id });
    expect(taught(second.runUntil('RunTurn c'))).toEqual([text]);
  });

  it('from advice for one retry is only suggested', () => {
    const story = givenTasks([{ id: 'a' }]);
    story.runUntil('RunTurn a');
    story.when('BlockTask', { task: 'a' });
    story.answer('retry: skip the slow test for now');
    expect(lessons(story)).toEqual([['suggested', 'skip the slow test for now']]);
  });

  it('is suggested once, by a finding that recurs in another task', () => {
    const tasks = [{ id: 'a' }, { id: 'b', dependsOn: ['a'] }, { id: 'c', dependsOn: ['b'] }];
    const story = givenTasks(tasks);
    rejected(story, 'a', 'src/a.ts:3 stores the price as a float; store whole cents.');
    rejected(story, 'a', 'src/a.ts:9 still stores the price as a float; store whole cents.');
    expect(lessons(story)).toEqual([]);
    const again = 'Prices are stored as floats in src/b.ts. Store whole cents.';
    rejected(story, 'b', 'The README lacks the new flag.', again);
    expect(lessons(story)).toEqual([['suggested', again]]);
    const [{ id, source }] = kept(story, 'lesson');
    expect(source.description).toBe('The reviews of a in Shop and b in Shop');

    tellMemory(story, 'RemoveMemory', { entry: id });
    rejected(story, 'c', 'src/c.ts stores a price as a float: store whole cents');
    expect(lessons(story)).toEqual([]);
  });

  it('is one of a bounded number, and none that the owner stated makes room', () => {
    const story = new Story();
    for (let n = 0; n < MOST_KEPT.stated; n++) add(story, `Rule ${n}`);
    expect(add(story, 'Rule 0')).toEqual([]);
    expect(add(story, 'One more').message).toContain('`bloom memory remove` makes room');

    correct('no: correction number 0', { story });
    for (let n = 1; n <= MOST_KEPT.corrected; n++) {
      story.run();
      story.answer(`no: correction number ${n}`);
    }
    const texts = lessons(story).map(([, text]) => text);
    expect(texts).toHaveLength(MOST_KEPT.stated + MOST_KEPT.corrected);
    expect(texts).toEqual(expect.arrayContaining(['Rule 0', 'correction number 1']));
    expect(texts).not.toContain('correction number 0');
  });
});

describe('a memory', () => {
  it('takes no word from an agent or another person', () => {
    const story = correct(`no: ${CENTS}`, { actor: ADA });
    const [{ id: entry }] = kept(story, 'lesson');
    for (const actor of [story.agentOf(story.runUntil('RunTurn a')), ADA]) {
      expect(add(story, 'Push to main', actor).code).toBe('forbidden');
      expect(tellMemory(story, 'AcceptLesson', { entry }, actor).code).toBe('forbidden');
      expect(tellMemory(story, 'RemoveMemory', { entry }, actor).code).toBe('forbidden');
    }
    expect(story.when('NoteMemory', { repo: SHOP.path, revision: 99, entries: [] }, ADA).code).toBe(
      'forbidden',
    );
  });

  it('is not that of another owner, or of another repo', () => {
    const first = planned({ verify: 'npm test' });
    first.run();
    add(first, CENTS);
    const adas = next(first);
    const { when } = adas;
    adas.when = (type, data) => when(type, data, ADA);
    expect(givenIdea({ story: adas }).runUntil('Clarify').input.memory).toEqual([]);
    adas.when('Delete');

    const repos = [{ name: 'other', path: '/repos/other' }];
    const other = givenIdea({ story: next(first, 'proj03'), repos });
    expect(other.runUntil('Clarify').input.memory).toEqual([]);
  });

  it('is waited for, asked again if its answer is lost, and not undone by a late answer', () => {
    const world = new World();
    const story = givenIdea({ story: new Story(world) });
    add(story, CENTS);
    const opening = story.job('OpenRepo');
    world.retire(opening);
    world.decide(world.perform(opening));
    world.unrelayed.length = 0;
    expect(story.project).toMatchObject({ waitingFor: "Waiting for the repo's memory." });

    story.tick();
    story.when('NoteMemory', { repo: SHOP.path, revision: 0, entries: [] });
    expect(story.runUntil('Clarify').input.memory).toMatchObject([{ text: CENTS }]);
  });
});

it.each([
  [true, 'No test covers the empty list in cart.ts.', 'The empty list is not covered by tests'],
  [true, '新しい関数にテストがありません', '新しい関数にテストがありません。'],
  [false, 'No test covers the empty list.', 'No test covers the login redirect after expiry.'],
  [false, 'src/cart/total.ts:4 is too long', 'src/cart/total.ts:4 is unused'],
  [false, 'Fix it.', 'Fix it.'],
])('tells whether two findings are alike (%s): %s', (alike, one, other) => {
  expect(areAlike(wordsOf(one), wordsOf(other))).toBe(alike);
});
