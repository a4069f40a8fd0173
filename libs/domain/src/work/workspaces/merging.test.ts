import { ProjectSettings } from '@bloom/contracts';
import { describe, expect, it } from 'vitest';
import { connect } from '../../fixtures/github.ts';
import { givenTasks, MODEL, SHOP, Story } from '../../fixtures/story.ts';
import { review } from '../../fixtures/workers.ts';
import { modeOfTurn, workspaceViews } from '../../index.ts';
import { findTask } from '../tasks/state.ts';

const workspace = 'w-1';
const TURN = 'RunTurn merge-tax';
const [SEEN, LATER, NOW] = ['1', '2', '3'].map((n) => `${'0'.repeat(40)}..${n.repeat(40)}`);
const DIFFERENCE = { files: ['late.js'], patch: '+late', cut: false };

const viewOf = (story) => workspaceViews(story.state)[0];
const personOf = (story, turn = TURN) => story.runUntil(turn).input.person;
const merge = (story, data = {}) => story.when('MergeWorkspace', { workspace, ...data });

function givenWork({ patches = undefined, story = new Story(), settings = {}, ...session } = {}) {
  const parsed = ProjectSettings.parse({ model: MODEL, ...settings });
  story.when('StartProject', { name: 'Shop', repos: [SHOP], settings: parsed });
  story.when('StartWorkspace', { workspace, name: 'tax', prompt: 'Add tax', ...session });
  story.finish('RunTurn', { patches });
  story.run();
  return story;
}

/** Ends a turn as a runner does that has committed nothing. */
function endsWith(story, held, turn = TURN) {
  const job = story.runUntil(turn);
  story.begin(job);
  story.world.retire(job);
  const report = story.world.perform(job);
  Object.assign(report.command.data.result.work, held);
  story.deliver(report);
  story.run();
}
const findsMore = (story, turn = TURN) =>
  endsWith(story, { unapproved: { ...DIFFERENCE, diff: LATER } }, turn);

describe('what a merge is of', () => {
  it.each([
    ['the diff that is named', { reviewed: LATER, standing: NOW }, LATER],
    ['else the last that the owner read', { standing: NOW }, SEEN],
  ])('is %s', (_, data, approved) => {
    const story = givenWork();
    story.when('ReviewWorkspace', { workspace, diff: SEEN });
    expect(story.when('ReviewWorkspace', { workspace, diff: SEEN })).toEqual([]);
    merge(story, data);
    expect(personOf(story)).toEqual({ approved, merged: [], coauthor: 'claude-code' });
  });

  it('is the files as they stood, where no diff was read since the last merge', () => {
    const story = givenWork();
    story.when('ReviewWorkspace', { workspace, diff: SEEN });
    merge(story);
    story.run();
    merge(story, { standing: NOW });
    expect(personOf(story, `${TURN}-2`).approved).toBe(NOW);
  });

  it('is what an agent finishes off unseen, and not what it then reworks', () => {
    const story = givenWork();
    merge(story, { byAgent: true });
    expect(personOf(story).approved).toBe('anything');
    story.finish(TURN, { patches: ['bug:tax'] });
    story.finish('Verify merge-tax');
    const { base, head } = findTask(story.state, 'merge-tax').work;
    expect(personOf(story).approved).toBe(`${base}..${head}`);
  });
});

describe('files that differ from the approved diff', () => {
  function givenQuestion() {
    const story = givenWork();
    merge(story, { reviewed: SEEN });
    findsMore(story);
    return story;
  }

  it('are shown to the owner, whose yes is of those files', () => {
    const story = givenQuestion();
    expect(story.all('WorkHandedIn')).toEqual([]);
    expect(story.questions[0].text).toMatch(
      /^tax has changed since you reviewed it[^]*late\.js[^]*\+late/,
    );
    story.when('SetMember', { account: 'sam', role: 'member' });
    const answer = { question: story.questions[0].question, text: 'yes' };
    expect(story.when('Answer', answer, { kind: 'person', id: 'sam' }).code).toBe('forbidden');

    story.answer('yes');
    expect(story.job(TURN).input).toMatchObject({ agent: null, person: { approved: LATER } });
    story.run();
    expect(story.statuses()).toEqual({ 'merge-tax': 'done' });
  });

  it('are approved by merging again only once their diff has been read', () => {
    const story = givenQuestion();
    expect(merge(story, { standing: NOW })).toEqual([]);
    story.when('ReviewWorkspace', { workspace, diff: NOW });
    merge(story);
    expect(story.questions).toEqual([]);
    expect(personOf(story).approved).toBe(NOW);
  });

  it('end the merge at a no, and go to the agent with what to change', () => {
    const ended = givenQuestion();
    ended.answer('no');
    expect(ended.statuses()).toEqual({ 'merge-tax': 'cancelled' });
    expect(viewOf(ended).status).toBe('ready');

    const story = givenQuestion();
    story.answer('no: drop late.js');
    expect(story.job(TURN).input).toMatchObject({
      agent: { name: 'claude-code' },
      person: { approved: SEEN },
      brief: { feedback: [{ reason: 'owner' }] },
    });
  });

  it('need a yes when they were pushed to its pull request', () => {
    const story = givenWork({ settings: { checksGraceSeconds: 0 } });
    const hub = connect(story);
    merge(story, { reviewed: SEEN });
    hub.settle('ReviewChange merge-tax');
    const pull = hub.pullOf('merge-tax');
    pull.head = story.git.commit([pull.head], ['own:tweak']);
    story.deliver(hub.read());
    story.finish('ImportWork merge-tax');
    hub.settle();
    expect(story.questions).toMatchObject([{ purpose: { kind: 'sign_off' } }]);
    expect(pull.state).toBe('open');
  });
});

it("tries a merge again as it was asked for, after the person's rebase held it up", () => {
  const story = givenWork();
  merge(story, { reviewed: SEEN });
  endsWith(story, { obstacle: 'It is in the middle of a rebase.' });
  expect(story.questions[0].text).toContain('middle of a rebase');
  story.answer('retry');
  expect(story.job(TURN).input).toMatchObject({ agent: null, person: { approved: SEEN } });
});

it('ends a merge whose files went with their host, and opens the workspace again', () => {
  const story = new Story();
  story.world.workers.hosts = ['one', 'two'];
  givenWork({ story });
  merge(story, { reviewed: SEEN });
  story.tick({ proactive: false, lostHosts: ['one'] });
  story.run();
  expect(story.statuses()).toEqual({ 'merge-tax': 'cancelled' });
  expect(story.notices().join()).toContain('merge it again');
  expect(viewOf(story)).toMatchObject({ status: 'ready', host: 'two' });
});

describe('rework of a merge', () => {
  function givenFailure(session = {}) {
    const story = givenWork({ patches: ['bug:tax'], ...session });
    merge(story, { reviewed: SEEN });
    story.finish('Verify merge-tax');
    return story;
  }

  it("is announced, keeps to the session's mode, and lands only after a yes", () => {
    const story = givenFailure({ mode: 'ask', effort: 'high' });
    const said = 'claude-code is reworking tax: it fails verify.';
    expect(story.notices().at(-1)).toContain(said);
    const job = story.job(TURN);
    story.begin(job);
    expect(viewOf(story).waitingFor).toContain(said);
    expect(job.input).toMatchObject({
      mergeIn: [],
      brief: { settings: { mode: 'ask', effort: 'high' } },
    });
    expect(modeOfTurn(story.state, job.id)).toBe('ask');

    const permission = { call: 'c1', tool: 'Edit', description: 'Edit tax.js' };
    story.finish(TURN, { patches: [], result: { outcome: 'needs_permission', permission } });
    story.answer('allow');
    findsMore(story);
    expect(story.notices().filter((text) => text.includes(said))).toHaveLength(1);
    expect(story.questions[0].text).toContain('claude-code has changed tax since you reviewed it.');
    expect(story.all('ChangeLanded')).toEqual([]);
    story.answer('yes');
    story.run();
    expect(story.statuses()).toEqual({ 'merge-tax': 'done' });
  });

  it('is not asked of an agent in plan mode that was only to finish the work off', () => {
    const story = givenWork({ mode: 'plan' });
    merge(story, { byAgent: true, reviewed: SEEN });
    expect(story.job(TURN).input).toMatchObject({ agent: null, person: { approved: SEEN } });
  });

  it('does not begin in plan mode, until the mode is changed', () => {
    const story = givenFailure({ mode: 'plan' });
    expect(story.waiting()).toEqual([]);
    expect(story.questions[0].text).toMatch(/`plan` mode[^]*tax fails/);
    const session = viewOf(story).sessions[0].id;
    story.when('ConfigureSession', { workspace, session, mode: 'edits' });
    story.answer('retry');
    expect(story.runUntil(TURN).input).toMatchObject({
      person: { approved: SEEN },
      brief: { settings: { mode: 'edits' } },
    });
  });
});

describe("a task's workspace", () => {
  const steps = [1, 2].map((n) => ({ id: `s${n}`, instruction: 'Go on' }));

  function givenPaneOpenedBy(actorOf) {
    const story = givenTasks([{ id: 'a', steps }]);
    const actor = actorOf(story, story.runUntil('RunTurn a'));
    const change = { action: 'open', kind: 'terminal' };
    story.when('ChangeLayout', { workspace: viewOf(story).id, id: 't', change }, actor);
    story.finish('RunTurn a');
    return story;
  }

  it("is nobody's for a pane that its agent opened", () => {
    const story = givenPaneOpenedBy((story, job) => story.agentOf(job));
    expect(personOf(story, 'RunTurn a')).toBeUndefined();
  });

  it("is handed in only with the yes of a person who stepped in, and keeps its agent's words", () => {
    const story = givenPaneOpenedBy(() => undefined);
    expect(personOf(story, 'RunTurn a').approved).toBe('nothing');
    findsMore(story, 'RunTurn a');
    expect(story.questions[0].text).toContain('You have stepped into its workspace');
    story.answer('yes');
    story.finish('RunTurn a', { result: { summary: 'Gathered from the workspace.' } });
    expect(story.runUntil('ReviewChange a').input.claim).toBe('Did a.');
    story.run();
    expect(story.statuses()).toEqual({ a: 'done' });
  });
});

describe('archiving', () => {
  it("first takes the person's commits to the repo, once, if the branch is kept", () => {
    const story = givenWork();
    story.when('ArchiveWorkspace', { workspace });
    expect(story.job('ArchiveWorkspace').input.findCommits).toBe(true);
    const { branch } = viewOf(story);
    const head = story.git.commit([story.git.branches.get(branch)], ['own:mine']);
    const commits = { head, bundle: null, changed: false };
    const job = story.job('ArchiveWorkspace');
    story.world.retire(job);
    const result = { removed: false, atStake: [], branchHead: null, commits };
    story.deliver(story.world.report(job, 'ReportResult', { type: job.type, result }));
    expect(story.runUntil('ArchiveWorkspace').input.findCommits).toBe(false);
    expect(story.git.branches.get(branch)).toBe(head);
  });
});

it('says so when the gate keeps a turn from being saved, until one is', () => {
  const story = givenWork({ patches: ['secret:key'] });
  expect(viewOf(story).problem).toMatch(/not saved in the repo.*secret/);
  story.when('SendPrompt', { workspace, session: viewOf(story).sessions[0].id, text: 'Drop it' });
  const { base } = story.state.workspaces[workspace].place;
  story.finish('RunTurn', { result: { work: { head: base, bundle: null, changed: false } } });
  story.run();
  expect(viewOf(story).problem).toBeNull();
});

describe('a task that is asked about again', () => {
  function importsAs(story, difference) {
    const job = story.runUntil('ImportWork a');
    story.world.retire(job);
    const report = story.world.perform(job);
    report.command.data.result.imported.difference = difference;
    story.deliver(report);
    return job.input;
  }

  it('shows what differs from the work that was signed off', () => {
    const story = givenTasks([{ id: 'a' }], { settings: { merge: 'manual' } });
    story.run();
    const { base, head } = findTask(story.state, 'a').work;
    story.answer('yes');
    story.git.branches.set('main', story.git.commit([story.git.resolve('main')], ['own:more']));
    story.finish('BuildCandidate', { conflicts: ['a'] });
    expect(importsAs(story, DIFFERENCE).approved).toEqual({ base, head });
    story.run();
    expect(story.questions[0].text).toMatch(/changed since you approved it[^]*late\.js[^]*\+late/);
    expect(story.all('ChangeLanded')).toEqual([]);
  });

  it('is reviewed again once accepted work is reworked, and shows what differs', () => {
    const story = givenTasks([{ id: 'a' }], { settings: { maxReviewRounds: 1 } });
    const refuses = () => story.finish('ReviewChange a', { result: { review: review(false) } });
    refuses();
    story.answer('accept');
    story.git.branches.set('main', story.git.commit([story.git.resolve('main')], ['own:more']));
    story.finish('BuildCandidate', { conflicts: ['a'] });
    importsAs(story, DIFFERENCE);
    refuses();
    expect(story.questions[0].text).toMatch(/changed since you approved it[^]*\+late/);
    expect(story.all('ChangeLanded')).toEqual([]);
  });
});

it('keeps a task that is reset out of its workspace, while a merge that was made of that is under way', () => {
  const story = givenTasks([{ id: 'a' }], { settings: { autoCleanupMerged: false } });
  story.run();
  const [workspace] = Object.keys(story.state.workspaces);
  story.when('MergeWorkspace', { workspace });
  story.when('ResetTask', { task: 'a' });
  story.runAllBut('RunTurn merge-a');

  expect(story.waiting()).toEqual(['RunTurn merge-a']);
  expect(story.task('a').waitingFor).toBe('Waiting for merge-a, which has its workspace.');
  story.run();
  expect(story.statuses()).toEqual({ a: 'done', 'merge-a': 'done' });
});
