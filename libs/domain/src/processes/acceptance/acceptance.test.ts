import { describe, expect, it } from 'vitest';
import { askingAfter, lifecycleWith } from '../../fixtures/graphs.ts';
import { propose, revised } from '../../fixtures/shipped.ts';
import { givenIdea, Story } from '../../fixtures/story.ts';
import { check, TESTER, tests } from '../../fixtures/tested.ts';
import { PLAN } from '../../fixtures/workers.ts';
import { landingViews } from '../../project/views/history.ts';
import { checksPassed, reportView, summarizeReports } from '../../index.ts';

const [R1, R2] = [check('R1', 'work:writer'), check('R2', 'work:button')];
/** It passes once the first fix has merged. */
const MISSED = check('R1', 'work:fix-r1');

const givenBuilt = ({ settings = {}, ...rest } = {}) =>
  givenIdea({ settings: { autoApprove: true, ...settings }, ...rest });

const report = (story) => reportView(story.state);
const statuses = (story) => report(story).requirements.map(({ status }) => status);
const requested = (story, wanted) =>
  story.all('JobRequested').filter(({ purpose }) => purpose.kind === wanted).length;
const fixes = (story) => story.state.tasks.ids.filter((id) => id.startsWith('fix-'));

/** A project that is done, with both of its requirements proven. */
function givenProven() {
  const story = givenBuilt();
  tests(story, R1, R2);
  story.run();
  return story;
}

describe('a requirement', () => {
  it('is proven by a check that failed where the project began, and the last message leads with that', () => {
    const story = givenBuilt();
    const began = story.git.resolve('main');
    const brief = tests(story, R1, R2);
    expect(JSON.stringify(brief)).not.toContain('Did writer');
    expect([story.project.status, ...statuses(story)]).toEqual([
      'building',
      'unproven',
      'unproven',
    ]);

    story.run();
    expect(story.project).toMatchObject({
      status: 'done',
      proofCounts: { proven: 2, unproven: 0 },
    });
    const [before, now] = [began, story.git.resolve('main')].map((commit) => commit.slice(0, 8));
    expect(story.all('MessagePosted').at(-1).text.split('\n').slice(0, 4)).toEqual([
      '# CSV export: 2 of 2 requirements proven',
      '',
      '- **R1: proven.** Orders are written as CSV.',
      `  - \`check.sh\` failed before the project (${before}), and passed when last run (${now}).`,
    ]);
  });

  const stays = (wanted) => check('R1', wanted, { name: 'stays.sh', stays: true });
  it.each([
    ['unchanged', 1, [stays('start')]],
    ['proven', 1, [stays('start'), R1]],
    ['unproven', 1, [stays('start'), { requirement: 'R1', why: 'It needs a printer.' }]],
    ['unproven', 1, []],
    ['unproven', 2, [check('R1', 'start')]],
    ['unproven', 2, [stays('work:writer')]],
    ['unproven', 2, [stays('start'), check('R1', 'start')]],
  ])(
    'is %s after %i turns of the tester, with the checks of row %#, and holds nothing up',
    (status, turns, checks) => {
      const story = givenBuilt();
      tests(story, ...checks, R2);
      story.run();
      expect([story.project.status, ...statuses(story)]).toEqual(['done', status, 'proven']);
      expect(requested(story, 'tester')).toBe(turns);
    },
  );

  it('has a check that proves nothing sent back once, with the reason', () => {
    const story = givenBuilt();
    tests(story, check('R1', 'start'), R2);
    const [{ id, checks }, ...others] = tests(
      story,
      check('R1', 'start', { name: 'other.sh' }),
    ).requirements;
    expect([id, others]).toEqual(['R1', []]);
    expect(checks[0].problem).toMatch(/^It passed before the project too/);
    story.run();
    expect(requested(story, 'tester')).toBe(2);
    expect(report(story).requirements[0].checks).toMatchObject([
      { name: 'other.sh', verdict: 'passed_before' },
    ]);
  });

  it('is not proven by a check that flickers, but is by the one that replaces it', () => {
    const story = givenBuilt();
    tests(story, { ...R1, name: 'racy.sh' }, R2);
    story.finish('RunChecks', { flaky: ['racy.sh'] });
    expect(statuses(story)).toEqual(['unproven', 'proven']);
    tests(story, R1);
    story.run();
    expect(statuses(story)).toEqual(['proven', 'proven']);
  });

  it('is tested when its milestone ends, and again with all the others at the end', () => {
    const story = givenBuilt();
    const milestones = ['m1', 'm2'].map((id) => ({ id, title: id, goal: id }));
    const tasks = PLAN.tasks.map((task, at) => ({ ...task, milestone: milestones[at].id }));
    story.world.workers.WritePlan = () => ({ plan: { ...PLAN, milestones, tasks } });
    const job = story.runUntil(TESTER, 'RunTurn button');
    expect(job.input.brief.requirements).toEqual([{ id: 'R1', checks: [] }]);
    expect(story.when('AddCheck', R2, story.agentOf(job)).message).toBe(
      'This turn is for R1, and not for R2.',
    );
    const breaksLater = check('R1', '!work:button', { name: 'stays.sh', stays: true });
    for (const each of [R1, breaksLater]) story.when('AddCheck', each, story.agentOf(job));
    story.runAllBut('RunTurn button');
    expect(statuses(story)).toEqual(['proven', 'unproven']);

    story.runUntil('JudgeFailures', TESTER);
    expect(statuses(story)).toEqual(['failed', 'unproven']);
    expect(story.job(TESTER).input.brief.requirements).toEqual([{ id: 'R2', checks: [] }]);
  });

  it('whose tasks were all cancelled is not tested', () => {
    const story = givenBuilt();
    story.runUntil('RunTurn button');
    story.when('CancelTask', { task: 'button' });
    expect(tests(story, R1).requirements.map(({ id }) => id)).toEqual(['R1']);
    story.run();
    expect(report(story).requirements[1]).toMatchObject({
      status: 'unproven',
      note: 'No finished task serves it.',
    });
  });
});

describe('the tester', () => {
  const agents = { script: { kind: 'command', argv: ['make'] } };
  it.each([
    [{ tester: 'none' }, undefined],
    [{ agents, defaultAgent: 'script' }, undefined],
    [{ agents, tester: 'script' }, 'script'],
    [{ defaultAgent: 'codex' }, 'codex'],
  ])('under %j is %s', (settings, name) => {
    const story = givenBuilt({ settings });
    story.runAllBut(TESTER);
    expect(story.world.dueJobs().map(({ input }) => input.agent.name)).toEqual(name ? [name] : []);
    story.run();
    expect([story.project.status, ...statuses(story)]).toEqual(['done', 'unproven', 'unproven']);
    const plan = story.all('MessagePosted').find(({ text }) => text.startsWith('# Plan')).text;
    expect(plan).toContain(name ? `${name} then uses the result` : 'No agent tests the result');
  });

  it('is the only agent that can hand in a check, and can do nothing else', () => {
    const story = givenBuilt();
    const engineer = story.agentOf(story.runUntil('RunTurn writer'));
    expect(story.when('AddCheck', R1, engineer).code).toBe('forbidden');
    expect(story.when('SkipRequirement', { requirement: 'R1', why: 'No.' }, engineer).code).toBe(
      'forbidden',
    );
    const tester = story.agentOf(story.runUntil(TESTER));
    expect(story.when('AddNote', { task: 'writer', text: 'Hm.' }, tester).code).toBe('forbidden');
    story.finish(TESTER);
    expect(story.when('AddCheck', R1, tester).message).toBe('This attempt is over.');
  });

  it('cannot take back a check that fails, by replacing it or by skipping', () => {
    const story = givenBuilt({ settings: { maxAcceptanceRounds: 1 } });
    tests(story, check('R1', 'never'), check('R1', 'start', { name: 'void.sh' }), R2);
    const tester = story.agentOf(story.runUntil(TESTER));
    expect(story.when('AddCheck', R1, tester).code).toBe('conflict');
    story.when('SkipRequirement', { requirement: 'R1', why: 'Too hard.' }, tester);
    story.run();
    expect([story.project.status, ...statuses(story)]).toEqual(['building', 'failed', 'proven']);
  });

  it('gets a second turn if its first fails, and the report then says why nothing is proven', () => {
    const story = givenBuilt();
    for (let turns = 0; turns < 2; turns++)
      story.finish(TESTER, { result: { outcome: 'failed', summary: 'It stalled.' } });
    story.runAllBut(TESTER);
    expect(story.project.status).toBe('done');
    expect(report(story).text).toContain("The tester's turn failed. It stalled.");
  });

  it('is stopped by a pause, goes on with what it had handed in, and is paid for by name', () => {
    const story = givenBuilt();
    const job = story.runUntil(TESTER);
    story.when('AddCheck', R1, story.agentOf(job));
    story.spend(job, 1);
    story.when('Pause');
    expect(story.waiting()).toEqual([]);
    story.when('Resume');
    expect(tests(story, R2).requirements[0].checks).toMatchObject([{ name: 'check.sh' }]);
    story.run();
    expect(statuses(story)).toEqual(['proven', 'proven']);
    expect(story.state.budget.byTask['@tester'].usd).toBe(1);
  });
});

describe('a failure', () => {
  it("becomes a task with the check's output in it, unasked, and holds the project until that lands", () => {
    const story = givenBuilt();
    tests(story, MISSED, R2);
    const { task } = story.runUntil('RunTurn fix-r1').input.brief;
    expect(task).toMatchObject({ kind: 'fix', requirements: ['R1'] });
    expect(task.instructions).toContain('```\nNot so: work:fix-r1\n```');
    expect(story.project).toMatchObject({
      status: 'building',
      waitingFor: 'Waiting for fix-r1 to mend R1.',
    });
    story.run();
    expect([story.project.status, ...statuses(story)]).toEqual(['done', 'proven', 'proven']);
    expect(story.all('QuestionAsked')).toEqual([]);
  });

  it('goes back to the tester where the check is wrong, and is judged again if the tester insists', () => {
    const story = givenBuilt();
    tests(story, MISSED, R2);
    story.finish('JudgeFailures', { fault: 'check' });
    expect(tests(story, MISSED).requirements[0].checks[0].problem).toContain(
      'sent back as wrong. R1 is not met.',
    );
    expect(story.runUntil('JudgeFailures').input.failures[0].earlierFindings).toEqual([
      'Wrong check: R1 is not met.',
    ]);
    story.finish('JudgeFailures', { fault: 'check' });
    tests(story, R1);
    story.run();
    expect([...statuses(story), ...fixes(story)]).toEqual(['proven', 'proven']);
  });

  it("of the owner's own check is set aside by no model", () => {
    const story = givenBuilt({ settings: { tester: 'none' } });
    story.runUntil('RunTurn writer');
    story.when('AddCheck', MISSED);
    expect(story.waiting()).not.toContain('RunChecks');
    story.finish('JudgeFailures', { fault: 'check' });
    expect(statuses(story)[0]).toBe('failed');
    expect(story.questions[0].text).toContain(
      'The Product Owner leaves this to you: R1 is not met.',
    );
  });

  function givenOutOfRounds() {
    const story = givenBuilt({ settings: { maxAcceptanceRounds: 2 } });
    tests(story, check('R1', 'work:fix-r1-3'), R2);
    story.run();
    return story;
  }

  it('is put to the owner after its rounds, and goes on with their advice', () => {
    const story = givenOutOfRounds();
    expect(fixes(story)).toEqual(['fix-r1', 'fix-r1-2']);
    expect(story.project).toMatchObject({ status: 'building', needsPerson: true });
    expect(story.questions).toMatchObject([{ choices: ['go on', 'accept', 'change'] }]);
    expect(story.questions[0].text).toContain('It still fails after 2 rounds of fixes.');
    story.answer('go on: look at the header');
    expect(story.job('JudgeFailures').input.failures[0].advice).toBe('look at the header');
    story.run();
    expect(report(story).requirements[0].note).toBe(
      'It failed until fix-r1, fix-r1-2 and fix-r1-3 had merged.',
    );
    expect([story.project.status, ...statuses(story)]).toEqual(['done', 'proven', 'proven']);
  });

  it('that is accepted lets the project finish, and is still shown as failed', () => {
    const story = givenOutOfRounds();
    story.answer('accept');
    story.run();
    expect([story.project.status, story.questions]).toEqual(['done', []]);
    expect(story.all('MessagePosted').at(-1).text).toMatch(
      /^# CSV export: 1 of 2 requirements proven, 1 failed\n[^]*The owner accepted it as it is\./,
    );
  });

  it('can change the requirement, which retires its checks and has it tested afresh', () => {
    const story = givenOutOfRounds();
    story.world.workers.RevisePlan = () => revised({ requirements: { R1: 'As TSV.' } });
    story.answer('change');
    story.answer('TSV will do');
    expect(story.runUntil('RevisePlan').input.request).toEqual([
      'Change R1, which fails its check: TSV will do',
    ]);
    story.run();
    story.answer('yes');
    story.run();
    expect(story.all('ChecksRetired')).toEqual([{ requirement: 'R1' }]);
    expect([story.project.status, ...statuses(story)]).toEqual(['done', 'unproven', 'proven']);
    expect(story.all('TestingBegan').at(-1)).toEqual({ requirements: ['R1'] });
  });

  it.each(['RevertTask writer', 'CancelTask fix-r1'])(
    'after %s is not built again unasked',
    (step) => {
      const [type, task] = step.split(' ');
      const story = givenBuilt();
      tests(story, type === 'RevertTask' ? check('R1', '!revert', { stays: true }) : MISSED, R2);
      story.runAllBut('RunTurn fix-r1');
      const before = fixes(story);
      story.when(type, { task });
      story.run();
      expect(fixes(story)).toEqual(before);
      expect(story.questions[0].text).toContain(`Its task ${task} was cancelled or reverted`);
    },
  );

  it('is fixed under a graph that asks its owner before the report', () => {
    const story = givenIdea({ graph: askingAfter('deploying', 'end') });
    for (let approvals = 0; approvals < 2; approvals++) {
      story.run();
      story.answer('yes');
    }
    tests(story, MISSED, R2);
    story.run();
    expect(statuses(story)).toEqual(['proven', 'proven']);
    expect(story.questions).toMatchObject([{ purpose: { kind: 'lifecycle' } }]);
  });

  it('to run the checks is asked about, and going on without them proves nothing', () => {
    const story = givenBuilt();
    tests(story, MISSED, R2);
    story.runUntil('RunTurn fix-r1');
    story.finish('RunChecks', { failure: { kind: 'setup', message: 'No sandbox.' } });
    story.answer('skip');
    story.run();
    expect(statuses(story)).toEqual(['failed', 'unproven']);
  });
});

describe('checks that outlive their project', () => {
  /** Its R1 holds until something named `breaks` lands. */
  function givenGuarded(breaks) {
    const story = givenBuilt();
    tests(story, R1, check('R1', `!${breaks}`, { name: 'stays.sh', stays: true }), R2);
    story.run();
    return story;
  }

  function givenLater(first) {
    first.wait(60);
    const story = new Story(first.world, 'proj02');
    const tasks = [{ ...PLAN.tasks[0], id: 'tidy', requirements: ['R1', 'R2'] }];
    story.world.workers.WritePlan = () => ({ plan: { ...PLAN, tasks } });
    return givenBuilt({ story, name: 'Tidy' });
  }

  it('are run on request, even once it is archived, and spend nothing on a break until the owner says', () => {
    const story = givenGuarded('own:tidy');
    story.git.push('main', 'own:tidy');
    story.when('Archive');
    story.when('RequestChecks');
    expect(report(story).checking.running).toBe(true);
    story.run();
    expect(report(story).checking).toEqual({
      running: false,
      branch: 'main',
      commit: story.git.resolve('main'),
      problem: null,
    });
    story.when('Resume');
    expect([story.project.status, ...statuses(story), ...story.waiting()]).toEqual([
      'done',
      'failed',
      'proven',
    ]);
    expect(story.questions).toMatchObject([{ choices: ['go on', 'retire'] }]);

    story.answer('go on');
    story.runUntil('RunTurn fix-r1');
    story.git.rewrite(1, []);
    story.run();
    expect([story.project.status, ...statuses(story)]).toEqual(['done', 'proven', 'proven']);
  });

  it('tell whoever asked why they could not be run', () => {
    const story = givenProven();
    story.when('RequestChecks');
    story.finish('RunChecks', { failure: { kind: 'setup', message: 'No sandbox.' } });
    expect(report(story).checking).toMatchObject({
      running: false,
      problem: 'Bloom could not run the checks. No sandbox.',
    });
    expect([story.questions, story.waiting()]).toEqual([[], []]);
  });

  it('are run by a later project, where a break names the old requirement and gets a fix', () => {
    const later = givenLater(givenGuarded('work:tidy'));
    const [failure] = later.runUntil('JudgeFailures').input.failures;
    expect(failure).toMatchObject({ earlierProject: 'Shop', requirement: { id: 'R1' } });
    const { task } = later.runUntil('RunTurn fix-r1').input.brief;
    expect(task.requirements).toEqual([]);
    expect(task.instructions).toContain(
      'R1 of the earlier project Shop says: Orders are written as CSV.',
    );
    expect(report(later).text).toContain('- **R1 of Shop: failed.**');
  });

  it('are retired by the owner, in the project that they belong to', () => {
    const first = givenGuarded('work:tidy');
    const later = givenLater(first);
    later.finish('JudgeFailures', { fault: 'owner' });
    expect(later.questions).toMatchObject([{ choices: ['go on', 'accept', 'retire'] }]);
    later.answer('retire');
    later.run();
    expect(later.project.status).toBe('done');
    expect(later.project.proofHeadline).not.toContain('earlier');
    expect(report(first).requirements[0]).toMatchObject({
      status: 'proven',
      checks: [{ name: 'check.sh' }],
      note: null,
    });
  });

  function rerun(story, options) {
    story.when('RequestChecks');
    story.finish('RunChecks', options);
  }

  it('are retired only where they fail, and the question says how to replace one', () => {
    const story = givenGuarded('own:tidy');
    story.git.push('main', 'own:tidy');
    rerun(story);
    expect(story.questions[0].text).toContain('"retire" to stop running `stays.sh`, and no other');
    expect(story.questions[0].text).toContain('under its name: `bloom check add R1 <file> --stays');
    story.answer('retire');
    expect(report(story).requirements[0]).toMatchObject({
      status: 'proven',
      checks: [{ name: 'check.sh' }],
    });
  });

  it('are no longer said to be retired once the owner adds another', () => {
    const story = givenProven();
    story.when('AddCheck', check('R1', 'never'));
    expect(story.all('CheckAdded').at(-1).replaces).toBe(true);
    story.run();
    story.answer('retire');
    expect(report(story).requirements[0].note).toBe('Not checked: The owner retired its checks.');
    story.when('AddCheck', check('R1', 'start'));
    story.run();
    expect(report(story).requirements[0]).toMatchObject({ status: 'unproven', note: null });
  });

  it('fail when they begin to flicker, until they pass on another commit', () => {
    const story = givenProven();
    story.git.push('main', 'own:race');
    rerun(story, { flaky: ['check.sh'] });
    rerun(story);
    expect(statuses(story)).toEqual(['failed', 'failed']);
    expect(story.questions[0].text).toContain('`check.sh` both passed and failed on one commit');
    story.git.push('main', 'own:mend');
    rerun(story);
    expect([...statuses(story), ...story.questions]).toEqual(['proven', 'proven']);
  });

  it('that failed on a commit still fail after a pass on it, though they never passed before', () => {
    const story = givenProven();
    story.when('AddCheck', check('R1', 'never', { name: 'own.sh' }));
    story.run();
    story.git.shows = () => true;
    rerun(story);
    expect(report(story).requirements[0].checks[1]).toMatchObject({
      verdict: 'fails',
      now: { outcome: 'flaky', output: expect.stringContaining('Not so: never') },
    });
  });

  it('that flicker in a later project hold it, whatever a second run on that commit shows', () => {
    const later = givenLater(givenGuarded('work:tidy'));
    later.runUntil('JudgeFailures');
    later.git.shows = () => true;
    later.when('RequestChecks');
    later.runAllBut('JudgeFailures');
    expect(report(later).earlier.failed).toMatchObject([
      { status: 'failed', checks: [{ name: 'stays.sh', now: { outcome: 'flaky' } }] },
    ]);
    later.finish('JudgeFailures', { fault: 'owner' });
    expect([later.project.status, later.questions.length]).toEqual(['building', 1]);
  });

  it("are run if they are the owner's, though they prove nothing, and the tester's are not", () => {
    const story = givenBuilt();
    tests(story, R1, R2, check('R2', '!own:tidy', { name: 'void.sh' }));
    story.run();
    story.when('AddCheck', check('R1', '!own:tidy', { name: 'own.sh' }));
    story.run();
    expect(report(story).text).toContain('add it again with `--stays`');
    story.git.push('main', 'own:tidy');
    rerun(story);
    expect([checksPassed(report(story)), ...statuses(story)]).toEqual([false, 'failed', 'proven']);
    expect(report(story).requirements.map(({ checks }) => checks[1].runsAgain)).toEqual([
      true,
      false,
    ]);
  });

  it("are quoted without Bloom's own line, and leave no block of code in a summary", () => {
    const story = givenGuarded('own:tidy');
    story.git.push('main', 'own:tidy');
    rerun(story);
    const view = report(story);
    expect(view.text).toContain('It printed `Not so: !own:tidy`. The check exited with status 1.');
    expect(story.questions[0].text).toContain('```');
    expect(JSON.stringify([view.text, summarizeReports([view])])).not.toContain('```');
  });

  it("are in a later project's headline while they fail, and in its last message once mended", () => {
    const later = givenLater(givenGuarded('work:tidy'));
    later.runUntil('RunTurn fix-r1');
    expect(later.project.proofHeadline).toMatch(/; 1 earlier requirement failed$/);
    expect(report(later).text).toMatch(/`bloom check show \w+\/R1 --project proj02`/);
    later.git.shows = () => true;
    later.run();
    expect(later.project.proofHeadline).not.toContain('earlier');
    expect(later.all('MessagePosted').at(-1).text).toContain(
      '**R1 of Shop: mended.** Orders are written as CSV. It broke during this project, and failed until fix-r1 had merged.',
    );
    expect(landingViews(later.state).at(-1).mends).toMatchObject([
      { id: 'R1', projectName: 'Shop' },
    ]);
  });

  it('do not hold a later project that did not break them', () => {
    const first = givenGuarded('own:tidy');
    first.git.push('main', 'own:tidy');
    const later = givenLater(first);
    later.run();
    expect([later.project.status, ...fixes(later)]).toEqual(['done']);
    expect(report(later).earlier).toMatchObject({
      count: 2,
      failed: [{ note: expect.stringMatching(/^It failed before this project began/) }],
    });
  });

  it('go with a requirement that is dropped, and stay with one that is not', () => {
    const story = givenProven();
    propose(story, revised({ requirements: { R2: null }, tasks: { button: null } }));
    story.answer('yes');
    expect(story.all('ChecksRetired')).toEqual([{ requirement: 'R2' }]);
    expect(report(story).requirements).toMatchObject([{ id: 'R1', status: 'proven' }]);
  });
});

it('leaves a lifecycle with no testing node as it was', () => {
  const graph = lifecycleWith(({ nodes }) => (nodes.testing.mvp = false));
  const story = givenBuilt({ graph });
  story.run();
  expect([story.project.status, requested(story, 'tester'), requested(story, 'checks')]).toEqual([
    'done',
    0,
    0,
  ]);
  expect(report(story).text).toContain("The project's lifecycle has no `testing` node.");
});
