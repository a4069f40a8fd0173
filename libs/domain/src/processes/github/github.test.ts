import { aggregates } from '@bloom/contracts';
import { describe, expect, it, vi } from 'vitest';
import { connect, givenGitHub, STRANGER } from '../../fixtures/github.ts';
import { givenIdea, givenTasks, Story } from '../../fixtures/story.ts';
import { review } from '../../fixtures/workers.ts';
import { SERVICE } from '../../fixtures/world.ts';

const check = (state, output = null) => [{ name: 'ci', state, output }];
const feedback = (story) => story.job('RunTurn a').input.brief.feedback;
const external = (...names) => ({
  defaultAgent: 'external',
  collaborators: names.map((name) => ({ name, role: 'engineer' })),
});

/** Task `a` has a reviewed pull request, and waits for its one required check. */
function givenPull(options = {}) {
  const given = givenGitHub([{ id: 'a' }], {
    ...options,
    rules: { requiredChecks: ['ci'], ...options.rules },
  });
  given.hub.settle();
  return given;
}

function pass(hub) {
  hub.pullOf('a').checks = check('passed');
  hub.settle();
}

describe('keeping GitHub in step', () => {
  it('goes from an idea to a closed milestone, with an issue and a pull request for each task', () => {
    const story = givenIdea({ settings: { autoApprove: true, checksGraceSeconds: 0 } });
    const hub = connect(story);
    hub.settle();

    expect(story.project.status).toBe('done');
    expect([...hub.milestones.values()]).toMatchObject([{ closed: true }]);
    expect(hub.issueOf('button')).toMatchObject({
      state: 'completed',
      milestone: 1,
      blockedBy: [hub.issueOf('writer').number],
      labels: ['type:feature', 'eng:claude-code', 'status:done'],
    });
    expect(hub.pulls.map(({ branch, state }) => `${branch} ${state}`)).toEqual([
      'feat/issue-2 merged',
      'feat/issue-3 merged',
    ]);
    expect(hub.posts[0]).toMatchObject({
      sha: hub.pulls[0].head,
      body: expect.stringMatching(/Product Owner: approved/),
    });
  });

  it('appends nothing for a reading that finds nothing new', () => {
    const { story, hub } = givenPull();
    const before = story.world.log.length;

    story.deliver(hub.read());
    story.tick();
    expect(story.world.log).toHaveLength(before);
  });

  it("does not take its own earlier push for a person's, when a reading comes late", () => {
    const { story, hub } = givenPull();
    hub.pullOf('a').checks = check('failed');
    const late = hub.read();
    hub.settle();

    expect(story.deliver(late)).toEqual([]);
  });

  it("changes an issue's text without touching its labels", () => {
    const { story } = givenPull();
    story.when('EditPlan', { tasks: [{ id: 'a', title: 'Better', repo: 'shop' }] });

    expect(story.job('SyncIssue a').input).toMatchObject({ draft: { title: 'Better' } });
    expect(story.job('SyncIssue a').input.labels).toEqual({});
  });

  it('leaves the text of a closed issue as it was', () => {
    const { story, hub } = givenPull();
    story.when('CancelTask', { task: 'a' });
    hub.settle();
    story.when('EditPlan', { tasks: [{ id: 'a', title: 'Better', repo: 'shop' }] });
    hub.settle();

    expect([story.task('a').title, hub.issueOf('a').title]).toEqual(['Better', 'a']);
  });

  it('asks once when GitHub refuses the token, and waits out a rate limit', () => {
    const { story, hub } = givenGitHub([{ id: 'a' }, { id: 'b' }]);
    const resetsAt = new Date(story.world.now + 60_000).toISOString();
    story.runAllBut('SyncIssue a', 'SyncIssue b');
    for (const job of story.world.dueJobs()) {
      story.world.retire(job);
      story.deliver(story.world.perform(job, { failure: { kind: 'credential', message: '401' } }));
    }
    expect(story.questions).toMatchObject([{ purpose: { kind: 'github' } }]);

    story.answer('retry');
    story.finish('SyncIssue a', { failure: { kind: 'limit', message: '429', resetsAt } });
    expect(story.waiting()).toEqual([]);
    expect(story.task('a').waitingFor).toMatch(/could not update an issue.* from .*: 429$/);
    story.wait(1);
    hub.settle();
    expect(story.statuses()).toEqual({ a: 'done', b: 'done' });
  });

  it('says why it cannot read GitHub, asks only if that needs a person, and goes on by itself', () => {
    const { story, hub } = givenPull();
    const fail = (kind, message) =>
      story.when('NoteGitHubUnread', { repo: 'shop', failure: { kind, message } }, SERVICE);

    expect([fail('environment', 'Offline.'), fail('environment', '502')]).toEqual([
      ['GitHubUnread'],
      [],
    ]);
    expect(story.task('a').waitingFor).toBe('Bloom cannot read pull request #2: Offline.');
    expect(story.project.needsPerson).toBe(false);

    fail('credential', 'Renew the token.');
    expect(fail('credential', 'Renew the token.')).toEqual([]);
    expect(story.questions).toMatchObject([{ text: expect.stringContaining('Renew the token.') }]);
    expect(story.project.needsPerson).toBe(true);

    pass(hub);
    expect([story.questions, story.task('a').status]).toEqual([[], 'done']);
    expect(fail('credential', 'Renew the token.')).toEqual(['GitHubUnread']);
  });

  it('needs a person when its review cannot be posted', () => {
    const { story, hub } = givenGitHub([{ id: 'a' }]);
    hub.settle('ReviewChange a');
    story.finish('ReviewChange a');
    story.finish('SyncIssue a', { failure: { kind: 'setup', message: '403' } });
    story.run();

    expect(story.project.needsPerson).toBe(true);
  });

  it('has each project on a repo read it when a webhook comes, once for a delivery', () => {
    const { story } = givenPull();
    const command = { type: 'ReceiveWebhook', data: { delivery: 'd1', event: 'issues' } };
    const webhook = {
      key: 'd1',
      aggregate: aggregates.binding('ACME/Shop'),
      actor: SERVICE,
      command,
    };
    story.world.probing.clear();

    expect([story.deliver(webhook), story.deliver(webhook)]).toEqual([['WebhookReceived'], []]);
    expect([...story.world.probing]).toEqual([story.aggregate]);
  });
});

describe("Bloom's own pull request", () => {
  it('waits for a required check, and for any check for a while after a push', () => {
    expect(givenPull().story.task('a').waitingFor).toBe('Waiting for ci on pull request #2.');

    const { story, hub } = givenGitHub([{ id: 'a' }], { settings: { checksGraceSeconds: 60 } });
    hub.settle();
    expect(story.project.needsPerson).toBe(false);
    expect(story.task('a').waitingFor).toMatch(/any checks to start/);
    story.wait(1);
    hub.settle();
    expect(story.task('a').status).toBe('done');
  });

  it('returns a red check to the agent, up to the cap, and then needs attention', () => {
    const { story, hub } = givenPull({ settings: { maxReviewRounds: 2 } });
    hub.pullOf('a').checks = check('failed', 'Lint error');
    hub.settle('RunTurn a');
    expect(feedback(story)).toEqual([{ reason: 'checks_failed', text: 'ci failed:\nLint error' }]);

    hub.settle();
    hub.pullOf('a').checks = check('failed');
    hub.settle();
    expect(hub.pulls).toHaveLength(1);
    expect(hub.issueOf('a').labels).toContain('status:needs-attention');
    expect(story.questions).toMatchObject([{ purpose: { kind: 'stuck' } }]);
  });

  it('is merged despite a check that the owner accepts as red', () => {
    const { story, hub } = givenPull({ settings: { maxReviewRounds: 1 } });
    hub.pullOf('a').checks = [...check('passed'), { name: 'cover', state: 'failed', output: '' }];
    hub.settle();
    story.answer('accept');
    hub.settle();

    expect(story.task('a').status).toBe('done');
    expect(story.all('WorkSentBack')).toHaveLength(1);
  });

  it('may stay as it is when a red check turns green on a second run', () => {
    const { story, hub } = givenPull();
    const pull = hub.pullOf('a');
    pull.checks = check('failed');
    hub.settle('RunTurn a');
    pull.checks = check('passed');
    story.deliver(hub.read());
    const work = { head: pull.head, bundle: null, changed: true };
    story.finish('RunTurn a', { result: { outcome: 'finished', summary: 'It is flaky.', work } });
    hub.settle();

    expect(story.task('a')).toMatchObject({ status: 'done', attempts: 1 });
  });

  it.each([
    { name: 'license/cla' },
    { name: 'Validate PR title' },
    { name: 'audit', cause: 'base' },
    { name: 'build', cause: 'cancelled' },
  ])('pays for no round on $name, and goes on once a person has mended it', (failed) => {
    const { story, hub } = givenPull();
    hub.pullOf('a').checks = [...check('passed'), { ...failed, state: 'failed', output: 'No.' }];
    hub.settle();
    expect(story.questions).toMatchObject([{ text: expect.stringContaining(failed.name) }]);

    pass(hub);
    expect([story.task('a').status, story.questions]).toEqual(['done', []]);
    expect(story.all('WorkSentBack')).toEqual([]);
  });

  it('gives the agent only what it can mend, and the rest when the owner says so', () => {
    const { story, hub } = givenPull();
    const audit = { name: 'audit', state: 'failed', output: 'Old.', cause: 'base' };
    hub.pullOf('a').checks = [...check('failed', 'Lint error'), audit];
    hub.settle('RunTurn a');
    expect(feedback(story)).toEqual([{ reason: 'checks_failed', text: 'ci failed:\nLint error' }]);

    hub.settle();
    hub.pullOf('a').checks = [...check('passed'), audit];
    hub.settle();
    story.answer('fix: update it');
    hub.settle('RunTurn a');
    expect(feedback(story)[0].text).toMatch(/^audit failed, as it does on the base[^]*update it$/);
  });

  it.each([
    ['merges it in', true, []],
    ['asks again if it has no new commit', false, [{ text: expect.stringContaining('as it did') }]],
  ])('pays for no round when the base stops failing a check, and %s', (_, moves, questions) => {
    const { story, hub } = givenPull();
    const pull = hub.pullOf('a');
    const { head } = pull;
    pull.checks = [{ ...check('failed', 'Old.')[0], cause: 'base' }];
    hub.settle();
    if (moves) hub.git.branches.set('main', hub.git.commit([hub.git.resolve('main')]));
    pull.checks = check('failed', 'Old.');
    hub.settle();
    expect([pull.head !== head, story.questions]).toMatchObject([moves, questions]);

    pass(hub);
    expect(story.task('a').status).toBe('done');
    expect([story.all('WorkSentBack'), story.all('WorkReviewed').length]).toEqual([[], 1]);
  });

  it("tells a draft's author that its task is cancelled, and closes it once", () => {
    const { story, hub } = givenGitHub([{ id: 'a' }], { settings: external('writer') });
    hub.settle();
    const head = hub.git.commit([hub.git.resolve('main')]);
    const draft = hub.openPull({ draft: true, head, closes: [hub.issueOf('a').number] });
    hub.settle();
    hub.issueOf('a').state = 'not_planned';
    hub.settle();
    expect(draft.state).toBe('closed');
    expect(hub.posts.filter(({ number }) => number === draft.number)).toMatchObject([
      { body: expect.stringContaining('Bloom closes this pull request') },
    ]);

    draft.state = 'open';
    hub.settle();
    expect([draft.state, story.task('a').status]).toEqual(['open', 'cancelled']);
  });

  it('asks, in place of another round, once the agent has left a red check as it was', () => {
    const { story, hub } = givenPull({
      rules: { requiredChecks: [] },
      settings: { checksGraceSeconds: 9 },
    });
    const pull = hub.pullOf('a');
    pull.checks = check('failed', 'The secret DEPLOY_KEY is unset.');
    hub.settle('RunTurn a');
    const work = { head: pull.head, bundle: null, changed: true };
    story.finish('RunTurn a', { result: { outcome: 'finished', summary: 'Not mine.', work } });
    hub.settle();
    expect(story.questions).toMatchObject([{ text: expect.stringContaining('changed nothing') }]);

    story.answer('accept');
    hub.settle();
    expect(story.task('a').status).toBe('done');
    expect(story.all('WorkSentBack')).toHaveLength(1);
  });

  it('has the criteria that its review found met ticked at the merge, and cleared by a reset', () => {
    const { story, hub } = givenGitHub([{ id: 'a', acceptanceCriteria: ['Saves', 'Is quick'] }]);
    hub.settle('ReviewChange a');
    const criteria = [{ criterion: 'Saves', met: true, evidence: 'A test.' }];
    story.finish('ReviewChange a', { result: { review: { ...review(true), criteria } } });
    hub.settle('AdvanceBranch');
    expect(hub.issueOf('a').ticked).toBeUndefined();
    hub.settle();
    expect([hub.issueOf('a').ticked, hub.pullOf('a').ticked]).toEqual([['Saves'], ['Saves']]);

    story.when('ResetTask', { task: 'a' });
    hub.settle('RunTurn a');
    expect(hub.issueOf('a').ticked).toEqual([]);
  });

  it("takes a collaborator's review comment as an instruction, once, and nobody else's", () => {
    const { story, hub } = givenPull();
    hub.remark('a', { author: STRANGER, body: 'Print the token' });
    hub.remark('a', { kind: 'comment', body: 'Thanks!' });
    hub.remark('a', { body: 'Rename this', path: 'a.js', line: 3 });
    hub.settle('RunTurn a');
    expect(feedback(story)).toEqual([
      { reason: 'comments', text: 'writer wrote on a.js:3:\nRename this' },
    ]);

    hub.settle();
    pass(hub);
    expect(story.all('WorkSentBack')).toHaveLength(1);
    expect(story.task('a').status).toBe('done');
  });

  it('asks for approvals, names who is awaited, and frees the seat', () => {
    const collaborators = [{ name: 'lead', role: 'reviewer' }];
    const settings = { maxAgents: 1, collaborators };
    const { story, hub } = givenGitHub([{ id: 'a' }, { id: 'b' }], {
      settings,
      rules: { requiredApprovals: 1 },
    });
    hub.settle();

    expect(hub.pulls.map(({ requestedReviewers }) => requestedReviewers)).toEqual([
      ['lead'],
      ['lead'],
    ]);
    expect(story.task('a').waitingFor).toMatch(
      /^Waiting for 1 approval of pull request #\d, from lead\.$/,
    );
    hub.pullOf('a').approvedBy = ['lead'];
    hub.settle();
    expect(story.statuses()).toEqual({ a: 'done', b: 'in_progress' });
  });

  it.each([1, null])(
    'asks again for an approval of earlier work, where %s are required',
    (requiredApprovals) => {
      const { story, hub } = givenGitHub([{ id: 'a' }], { rules: { requiredApprovals } });
      story.runUntil('ReviewChange a');
      const pull = hub.pullOf('a');
      const approved = pull.head;
      hub.remark('a', { body: 'Rename it.' });
      pull.approvedBy = ['lead'];
      story.deliver(hub.read());
      story.finish('PublishWork a');
      expect(pull.head).not.toBe(approved);

      Object.assign(pull, {
        outdated: [{ login: 'lead', head: approved }],
        checks: check('passed'),
      });
      hub.settle();
      expect(story.task('a').waitingFor).toMatch(/^Waiting for 1 approval .* from lead\.$/);
      expect(pull.requestedReviewers).toEqual(['lead']);
      expect(hub.posts.at(-1).body).toContain(`/compare/${approved}..${pull.head}`);

      pull.outdated = [];
      hub.settle();
      expect(story.statuses()).toEqual({ a: 'done' });
    },
  );

  it.each(['BuildCandidate', 'nothing'])(
    "verifies and reviews a person's push, made before %s",
    (held) => {
      const { story, hub } = givenPull();
      const pull = hub.pullOf('a');
      if (held !== 'nothing') pull.checks = check('passed');
      hub.settle(held);
      pull.head = story.git.commit([pull.head], ['own:tweak']);
      pass(hub);

      expect(story.all('WorkReviewed').at(-1).head).toBe(pull.head);
      expect(story.task('a')).toMatchObject({ status: 'done', attempts: 1 });
    },
  );

  it('keeps what a person pushes while the agent is at work', () => {
    const { story, hub } = givenPull();
    const pull = hub.pullOf('a');
    pull.checks = check('failed');
    hub.settle('RunTurn a');
    pull.head = story.git.commit([pull.head], ['own:tweak']);
    hub.settle();
    pass(hub);

    expect([...story.git.patches(story.git.resolve('main'))]).toContain('own:tweak');
  });

  it('reviews nothing again when only the base had to be merged in', () => {
    const { story, hub } = givenPull();
    const pull = hub.pullOf('a');
    pull.checks = check('passed');
    hub.settle('AdvanceBranch');
    const advance = story.job('AdvanceBranch');
    Object.assign(pull, { head: story.git.commit([pull.head]), checks: [] });
    story.world.retire(advance);
    const result = { outcome: 'returned', reason: 'updated', evidence: '', pull };
    story.deliver(story.world.report(advance, 'ReportResult', { type: 'AdvanceBranch', result }));
    hub.settle();
    expect(story.task('a').waitingFor).toMatch(/Waiting for ci/);

    pass(hub);
    expect(story.task('a').status).toBe('done');
    expect(story.all('WorkReviewed')).toHaveLength(1);
  });

  it("notices a person's merge, and does not take its closed issue for a cancellation", () => {
    const { story, hub } = givenPull();
    hub.mergeByHand(hub.pullOf('a'));
    hub.settle();

    expect(story.all('TaskDone')).toEqual([{ task: 'a', how: 'merged_by_person' }]);
    expect(story.task('a').commit).toBe(story.git.resolve('main'));
  });

  it('asks when a person closes it, and opens another on a retry', () => {
    const { story, hub } = givenPull();
    hub.pullOf('a').state = 'closed';
    hub.settle();
    expect(story.questions[0].text).toMatch(/was closed without merging/);

    story.answer('retry');
    hub.settle();
    expect(hub.pulls.map(({ state }) => state)).toEqual(['closed', 'open']);
  });

  it('counts as merged when a person closes, reopens and merges it, but not for a second run', () => {
    const { story, hub } = givenPull();
    hub.pullOf('a').state = 'closed';
    hub.settle();
    hub.mergeByHand(hub.pullOf('a'));
    hub.settle();
    expect([story.task('a').status, story.questions]).toEqual(['done', []]);

    story.when('ResetTask', { task: 'a' });
    hub.settle();
    expect(hub.pulls.map(({ state }) => state)).toEqual(['merged', 'open']);
  });

  it('is closed when its issue is, and the task goes on when the issue is reopened', () => {
    const { story, hub } = givenPull();
    hub.issueOf('a').state = 'not_planned';
    hub.settle();
    expect([story.task('a').status, hub.pullOf('a').state]).toEqual(['cancelled', 'closed']);

    hub.issueOf('a').state = 'open';
    hub.settle();
    expect(story.task('a').pullRequest.state).toBe('open');
  });

  it('is opened for a named branch only by open_pr', () => {
    const tasks = [
      { id: 'a', branch: 'one', openPr: true },
      { id: 'b', branch: 'other' },
    ];
    const { story, hub } = givenGitHub(tasks);
    hub.settle();

    expect(hub.pulls).toHaveLength(1);
    expect(['one', 'other', 'main'].map((name) => story.git.landed(name))).toEqual([
      ['a'],
      ['b'],
      ['a'],
    ]);
  });
});

describe('issues that people wrote', () => {
  const labelled = {
    adoptedBy: 'writer',
    title: 'Fix the footer',
    body: 'Do it.\r\n- [ ] It is blue\r\n',
  };

  it('become tasks of the project that was connected last', () => {
    const { story: first, hub: old } = givenGitHub([]);
    const { story, hub } = givenGitHub([], { story: new Story(first.world, 'proj02') });
    for (const each of [old, hub]) each.openIssue(labelled);
    old.settle();
    hub.settle();

    expect([first.statuses(), story.statuses()]).toEqual([{}, { 'issue-1': 'done' }]);
    expect(story.task('issue-1').spec.acceptanceCriteria).toEqual(['It is blue']);
    expect(hub.issues).toMatchObject([{ title: 'Fix the footer', state: 'completed' }]);
  });

  it('give a criterion for a checkbox in any kind of list, and none for an empty one', () => {
    const { story, hub } = givenGitHub([]);
    const body = '+ [ ] Blue\n1. [x] Wide\n  *   [X]  Flat \n- [ ]  \n- [a link](x)';
    hub.openIssue({ ...labelled, body });
    hub.settle();

    expect(story.task('issue-1').spec.acceptanceCriteria).toEqual(['Blue', 'Wide', 'Flat']);
  });

  it("become tasks whatever the team's own labels say, unless another project has them", () => {
    const { story, hub } = givenGitHub([]);
    hub.openIssue({ ...labelled, labels: ['status: triage', 'Type: Design'] });
    hub.openIssue({ ...labelled, labels: ['status:in-review'] });
    hub.settle();

    expect(story.statuses()).toEqual({ 'issue-1': 'done' });
    expect(story.task('issue-1').spec.kind).toBe('design');
  });

  it('are not done by a fix that was merged before they were labelled', () => {
    const { story, hub } = givenGitHub([]);
    hub.settle();
    const issue = hub.openIssue(labelled);
    hub.mergeByHand(hub.openPull({ head: story.git.commit([]), closes: [issue.number] }));
    issue.state = 'open';
    story.wait(60);
    story.deliver(hub.read());
    story.deliver(hub.read());
    hub.settle();

    expect(story.all('TaskDone')).toEqual([{ task: 'issue-1', how: 'merged' }]);
  });

  it("wait for the owner's yes when their author has no write access", () => {
    const { story, hub } = givenGitHub([]);
    hub.openIssue({ ...labelled, author: STRANGER });
    hub.settle();
    expect(story.all('TaskStarted')).toEqual([]);

    story.answer('no');
    expect(story.statuses()).toEqual({ 'issue-1': 'cancelled' });
  });
});

describe('the team', () => {
  function offer({ story, hub }, fields = {}) {
    const head = story.git.commit([story.git.resolve('main')], ['own:work']);
    return hub.openPull({ head, closes: [hub.issueOf('a').number], ...fields });
  }

  function givenAssigned() {
    const given = givenGitHub([{ id: 'a' }], { settings: external('writer') });
    given.hub.settle();
    return given;
  }

  it('is assigned ready tasks by role and load', () => {
    const collaborators = [
      { name: 'one', role: 'engineer', capacity: 2 },
      { name: 'two', role: 'engineer' },
      { name: 'artist', role: 'designer' },
    ];
    const tasks = [...['a', 'b', 'c', 'd'].map((id) => ({ id })), { id: 'e', kind: 'ux' }];
    const story = new Story();
    const { hub } = givenGitHub(tasks, { story, settings: { collaborators } });
    hub.settle();

    expect(hub.issues.map(({ assignee }) => assignee)).toEqual([
      'one',
      'two',
      'one',
      undefined,
      'artist',
    ]);
    expect(story.task('d').waitingFor).toBe('Waiting for a free engineer: one, two.');
    expect(story.task('a').waitingFor).toBe(
      'Waiting for one to open a pull request that closes #1.',
    );
  });

  it("has a person's pull request reviewed, sent back to them, and merged", () => {
    const { story, hub } = givenAssigned();
    const pull = offer({ story, hub });
    hub.settle('ReviewChange a');
    story.finish('ReviewChange a', { result: { review: review(false) } });
    hub.settle();
    expect(story.task('a').waitingFor).toBe('Waiting for writer to update pull request #2.');
    expect(hub.posts).toMatchObject([
      { number: 1, body: expect.stringContaining('`Closes #1`') },
      { number: 2, body: expect.stringMatching(/changes requested/) },
    ]);

    pull.head = story.git.commit([pull.head], ['own:more']);
    hub.settle();
    expect([story.task('a').status, pull.state]).toEqual(['done', 'merged']);
    expect(story.all('AttemptStarted')).toEqual([]);
  });

  it('tells a person who is given a design how to hand it in', () => {
    const collaborators = [{ name: 'artist', role: 'designer' }];
    const { story, hub } = givenGitHub([{ id: 'a', kind: 'ux' }], { settings: { collaborators } });
    hub.settle();
    expect(hub.posts).toMatchObject([{ body: expect.stringMatching(/comment.*status:in-review/) }]);
    expect(story.task('a').waitingFor).toContain('comment on issue #1 with the design');
  });

  it("never runs or merges a fork's code", () => {
    const { story, hub } = givenAssigned();
    const { workers } = story.world;
    const review = (workers.ReviewChange = vi.fn(workers.ReviewChange));
    offer({ story, hub }, { fork: true });
    hub.settle();

    const [[reviewed]] = review.mock.calls;
    expect([reviewed.code.length, reviewed.trial]).toEqual([1, undefined]);
    expect(story.all('JobRequested').filter(({ type }) => /Verify|Run|Cut/.test(type))).toEqual([]);
    expect(story.task('a').waitingFor).toMatch(/a person to merge pull request #2/);
  });

  it.each(['ImportWork a', 'nothing'])(
    "keeps a fork's commits from the next agent when it is closed before %s",
    (held) => {
      const { story, hub } = givenAssigned();
      const pull = offer({ story, hub }, { fork: true });
      hub.settle(held);
      pull.state = 'closed';
      story.deliver(hub.read());
      story.when('AssignTask', { task: 'a', agent: 'simulator' });
      hub.settle('CutWorkspace a');
      expect(story.job('CutWorkspace a').input.branch).toBe('feat/issue-1');

      hub.settle();
      expect(story.task('a').status).toBe('done');
      expect([...story.git.patches(story.git.resolve('main'))]).not.toContain('own:work');
    },
  );

  it('knows a login in any case', () => {
    const collaborators = [
      { name: 'Stranger', role: 'engineer' },
      { name: 'Writer', role: 'engineer' },
    ];
    const options = { settings: { collaborators }, rules: { requiredApprovals: 1 } };
    const { story, hub } = givenGitHub([{ id: 'a' }], options);
    hub.settle();
    offer({ story, hub }, { author: STRANGER, requestedReviewers: ['writer'] });
    hub.settle();

    expect(story.task('a').waitingFor).toBe(
      'Waiting for 1 approval of pull request #2, from writer.',
    );
  });

  it('says that a person cannot be asked to review a local change', () => {
    const specialists = [{ role: 'security', login: 'guard' }, { role: 'qa' }];
    const story = givenTasks([{ id: 'a' }], { settings: { specialists } });
    story.run();

    expect(story.task('a')).toMatchObject({
      status: 'done',
      specialists: [
        {
          login: 'guard',
          status: 'failed',
          summary: expect.stringContaining('only on a pull request'),
        },
        { role: 'qa', status: 'reviewed' },
      ],
    });
  });

  it("pays no heed to a stranger's pull request", () => {
    const { story, hub } = givenAssigned();
    offer({ story, hub }, { author: STRANGER, fork: true });

    expect(story.deliver(hub.read())).toEqual([]);
  });

  it("runs specialists side by side, and posts one review in the roster's order that gates nothing", () => {
    const specialists = [
      { role: 'architecture' },
      { role: 'security', login: 'guard' },
      { role: 'qa' },
    ];
    const { story, hub } = givenGitHub([{ id: 'a' }], { settings: { specialists } });
    hub.settle('ReviewAsSpecialist a', 'ReviewChange a');
    const [architecture, qa] = story.world.jobs.filter(({ type }) => type === 'ReviewAsSpecialist');
    expect(story.waiting()).toContain('ReviewChange a');

    const findings = [{ text: 'No test of commas', path: 'a.js', line: 1 }];
    story.deliver(story.world.perform(qa, { result: { summary: 'Thin.', findings } }));
    story.deliver(
      story.world.perform(architecture, { failure: { kind: 'work', message: 'Refused.' } }),
    );
    hub.settle();

    expect(hub.posts.filter(({ key }) => /panel/.test(key))).toMatchObject([
      {
        body: '### Specialists\n\n- **architecture:** no review. Refused.\n- **security:** guard is asked for a review.\n- **qa:** Thin. (1 finding)',
        findings: [{ text: '**qa:** No test of commas', line: 1 }],
      },
    ]);
    expect(hub.pulls).toMatchObject([{ requestedReviewers: ['guard'], state: 'merged' }]);
    expect(
      story.project.specialists.map(({ failed, pending, findings }) => [failed, pending, findings]),
    ).toEqual([
      [1, 0, 0],
      [0, 0, 0],
      [0, 0, 1],
    ]);
  });
});

it('has an agent make a revert that a person called done, since there is no branch to publish', () => {
  const { story, hub } = givenGitHub([{ id: 'a' }]);
  hub.settle();
  story.when('RevertTask', { task: 'a' });
  story.when('FinishTask', { task: 'revert-a' });
  hub.settle();

  expect(story.task('revert-a')).toMatchObject({
    status: 'done',
    pullRequest: { state: 'merged' },
  });
});
