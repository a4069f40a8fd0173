import { describe, expect, it } from 'vitest';
import { givenIdea, givenTasks, SHOP, Story } from '../../fixtures/story.ts';
import { PLAN } from '../../fixtures/workers.ts';

const A_AND_B = [{ id: 'a' }, { id: 'b' }];
const BOB = { kind: 'person', id: 'bob' };

function storyWith(branch, ...patches) {
  const story = new Story();
  story.git.push(branch, ...patches);
  return story;
}

function givenRedBase(tasks = A_AND_B, cause = undefined) {
  const story = givenTasks(tasks, { story: storyWith('main', 'bug:old') });
  story.finish('Verify', { result: cause && { cause } });
  return story;
}

const turns = (story) => story.all('JobRequested').filter(({ type }) => type === 'RunTurn').length;
const kinds = (story) => story.questions.map(({ purpose }) => purpose.kind);

describe('a plan', () => {
  const bare = [{ ...SHOP, verify: undefined }];
  const approval = (story) => story.all('QuestionAsked').at(-1).document;

  function givenPlan(story = new Story()) {
    givenIdea({ repos: bare, story }).run();
    story.answer('yes');
    return story;
  }

  it('is put to its owner with the result of the commands that it proposes', () => {
    const story = givenPlan();
    expect(story.runUntil('Verify').input.checks.verify).toBe('npm test');
    expect(story.questions).toEqual([]);
    expect(story.project.waitingFor).toContain('run setup and verify on `main`');

    story.run();
    expect(approval(story)).toMatch(/## Preflight\s+The commands below pass on `main`/);
    story.answer('yes');
    expect(story.waiting()).toEqual(['CutWorkspace writer']);
  });

  it('shows a failure, and starts no agent on the strength of the approval', () => {
    const story = givenPlan(storyWith('main', 'bug:old'));
    story.run();
    expect(approval(story)).toMatch(/fails verify as it stands[^]*old fails/);
    story.answer('yes');
    story.run();
    expect([kinds(story), turns(story)]).toEqual([['red_base'], 0]);
  });

  it('is verified and shown again when its commands change, by a revision or a setting', () => {
    const story = givenPlan();
    story.run();
    story.answer('Use make.');
    story.finish('WritePlan', { result: { plan: { ...PLAN, verify: 'make' } } });
    expect(story.runUntil('Verify').input.checks.verify).toBe('make');
    story.run();

    const changes = [{ path: ['repos', 'shop', 'verify'], value: 'make all' }];
    story.when('ChangeSettings', { changes });
    expect([story.questions, story.job('Verify').input.checks.verify]).toEqual([[], 'make all']);
    story.run();
    expect(approval(story)).toContain('`make all` (your setting)');
  });
});

describe('a red base', () => {
  it('is asked about once, before any agent starts', () => {
    const story = givenRedBase();
    expect(story.all('TaskStarted')).toEqual([]);
    expect(story.questions).toMatchObject([
      { choices: ['retry', 'change setup', 'change verify', 'fix', 'go on'] },
    ]);
    expect(story.task('b').waitingFor).toContain(story.questions[0].question);
    expect(story.project.needsPerson).toBe(true);
  });

  it('is also one whose only command, setup, fails', () => {
    const repos = [{ ...SHOP, setup: 'npm ci', verify: undefined }];
    const story = givenTasks(A_AND_B, { repos, story: storyWith('main', 'bug:old') });
    story.run();
    expect([kinds(story), turns(story)]).toEqual([['red_base'], 0]);
  });

  it.each([
    ['an answer', (story) => story.answer('retry')],
    ['`bloom run`', (story) => story.when('Resume')],
  ])('is tried again by %s', (_, retry) => {
    const story = givenRedBase();
    story.git.push('main', 'fix:old');
    retry(story);
    story.run();
    expect([story.git.landed(), story.questions]).toEqual([['a', 'b'], []]);
  });

  it.each([
    [['change verify: make check; echo done']],
    [['Verify: `make check; echo done`']],
    [['change verify', 'make check; echo done']],
  ])('takes another command from %j', (answers) => {
    const story = givenRedBase();
    for (const text of answers) story.answer(text);
    expect(story.job('Verify').input.checks.verify).toBe('make check; echo done');
    expect(story.questions).toEqual([]);
  });

  it("offers the cause's remedy, which only the owner can apply", () => {
    const remedy = { setup: 'npm ci', grants: { read: ['/opt/sdk'] } };
    const story = givenRedBase(A_AND_B, {
      step: 'verify',
      kind: 'hidden_path',
      text: 'Hidden.',
      remedy,
    });
    const [{ question, text }] = story.questions;
    expect(text).toContain('"apply" to make `npm ci` the setup and grant reading `/opt/sdk`');

    story.when('SetMember', { account: 'bob', role: 'member' });
    for (const text of ['apply', 'verify: true']) {
      expect(story.when('Answer', { question, text }, BOB)).toMatchObject({ code: 'forbidden' });
    }
    story.answer('apply');
    expect(story.job('Verify').input).toMatchObject({
      checks: { setup: 'npm ci' },
      repo: { grants: { env: [], read: ['/opt/sdk'], write: [] } },
    });
  });

  it('is mended by a task of its own, for which the others wait', () => {
    const story = givenRedBase();
    story.answer('fix: it is the date format');
    expect(story.task('a').waitingFor).toBe('Waiting for fix-main to make `main` pass.');
    const { instructions } = story.runUntil('RunTurn fix-main').input.brief.task;
    expect(instructions).toMatch(/it is the date format[^]*old fails/);

    // Its first try mends nothing, and that is its own failure.
    story.run();
    expect(story.git.landed()).toEqual(['fix-main', 'a', 'b']);
    expect(story.task('fix-main').attempts).toBe(2);
  });

  it('is asked about again if that task is given up', () => {
    const story = givenRedBase();
    story.answer('fix');
    story.when('CancelTask', { task: 'fix-main' });
    expect(kinds(story)).toEqual(['red_base']);
  });

  it('costs no attempt after "go on", and lets the change that mends it land', () => {
    const story = givenRedBase([{ id: 'a' }, { id: 'mend' }]);
    story.answer('go on');
    story.runUntil('RunTurn mend');
    expect(story.task('a').waitingFor).toMatch(/Waiting for `main` to pass verify/);
    expect(story.questions).toEqual([]);

    story.finish('RunTurn mend', { patches: ['fix:old'] });
    story.run();
    expect(story.git.landed()).toEqual(['mend', 'a']);
    expect(story.task('a').attempts).toBe(1);
  });

  it('is asked about again when no work is left that could mend it', () => {
    const story = givenRedBase();
    story.answer('go on');
    story.run();
    expect(story.questions[0].text).toContain('Waiting to land: a, b.');
    expect(story.questions[0].choices).not.toContain('go on');
  });

  it('is not a repo with no code', () => {
    const story = givenTasks(A_AND_B);
    story.finish('Verify', { result: { outcome: 'empty' } });
    expect([story.questions, story.waiting()]).toEqual([[], ['CutWorkspace a', 'CutWorkspace b']]);
  });
});

describe('work that fails', () => {
  it('is not blamed for a machine that has broken since its base passed', () => {
    const story = givenTasks([{ id: 'a' }, { id: 'b' }], { settings: { maxAgents: 1 } });
    story.finish('RunTurn a');
    story.finish('ImportWork a');
    story.finish('Verify a', { outage: true });
    story.finish('Verify', { outage: true });
    expect([kinds(story), story.all('WorkSentBack')]).toEqual([['red_base'], []]);

    story.answer('retry');
    story.run();
    expect([story.git.landed().sort(), turns(story)]).toEqual([['a', 'b'], 2]);
  });

  it('costs no attempt where its agent had stopped to ask', () => {
    const story = givenTasks([{ id: 'a' }]);
    const agent = story.agentOf(story.runUntil('RunTurn a'));
    story.when('Ask', { question: 'q', agent: 'a', text: 'Which format?' }, agent);
    story.finish('RunTurn a', { result: { outcome: 'failed', summary: 'The hook refused.' } });
    story.answer('CSV');
    story.run();
    expect(story.task('a')).toMatchObject({ status: 'done', attempts: 1 });
  });

  it('is asked about at its second timeout, and a retry needs no agent', () => {
    const story = givenTasks([{ id: 'a' }]);
    for (const bug of ['bug:loop', 'bug:again']) {
      story.finish('RunTurn a', { patches: [bug] });
      story.finish('Verify a', { hangs: true });
    }
    expect(story.questions[0].text).toContain('past its time limit twice');
    story.answer('retry');
    expect([story.waiting(), turns(story)]).toEqual([['Verify a'], 2]);
  });

  it('is reworked and verified on the target as it is now, and the reviewer sees what failed', () => {
    const story = givenTasks([{ id: 'a' }]);
    story.finish('RunTurn a', { patches: ['bug:dates'] });
    story.finish('Verify a');
    story.git.push('main', 'own:helper');
    const { commit } = story.runUntil('Verify a').input.subject;
    expect(story.git.holds(commit, story.git.resolve('main'))).toBe(true);
    expect(story.runUntil('ReviewChange a').input.failure).toBe('dates fails');
  });
});

describe('a base that is behind its upstream', () => {
  const behind = () => storyWith('origin/main', 'own:theirs');
  const hasTheirs = (story) => story.git.patches(story.git.resolve('main')).has('own:theirs');

  it('is asked about before the repo is read, even with --yes', () => {
    const story = givenIdea({ story: behind(), settings: { autoApprove: true } });
    story.run();
    expect(story.questions[0].text).toContain('`main` is 1 commit behind `origin/main`.');
    expect(hasTheirs(story)).toBe(false);

    story.answer('update');
    story.runUntil('SurveyRepo');
    expect(hasTheirs(story)).toBe(true);
  });

  it('says what is in the way of an update', () => {
    const story = givenTasks(A_AND_B, { story: behind() });
    story.run();
    story.answer('update');
    story.finish('CompareUpstream', { obstacle: 'app.js is edited.' });
    expect([story.questions[0].text.includes('app.js is edited.'), turns(story)]).toEqual([
      true,
      0,
    ]);
  });

  it('is built on after "go on", until more is fetched', () => {
    const story = givenTasks([{ id: 'a' }], { story: behind() });
    story.run();
    story.answer('go on');
    const runAgain = (id) => {
      story.run();
      story.when('Pause');
      story.when('EditPlan', { tasks: [{ id, title: id, repo: 'shop' }] });
      story.when('Resume');
      story.run();
    };
    runAgain('b');
    story.git.push('origin/main', 'own:more');
    runAgain('c');
    expect(story.git.landed()).toEqual(['a', 'b']);
    expect(story.questions).toMatchObject([{ choices: ['retry', 'go on'] }]);
  });
});
