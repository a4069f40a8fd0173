import { describe, expect, it } from 'vitest';
import { connect } from '../../fixtures/github.ts';
import { askingAfter } from '../../fixtures/graphs.ts';
import { propose, revised } from '../../fixtures/shipped.ts';
import { givenIdea, givenTasks, Story } from '../../fixtures/story.ts';
import { check, TESTER, tests } from '../../fixtures/tested.ts';
import { reportView, standingRequirements } from '../../index.ts';

const BRANCH = 'bloom/shop-proj01-feature';
const CHECKS = [check('R1', 'work:writer'), check('R2', 'work:button')];

const givenFeature = ({ settings = {}, ...rest } = {}) =>
  givenIdea({
    settings: { deliver: 'feature', autoApprove: true, checksGraceSeconds: 0, ...settings },
    ...rest,
  });

/** What Bloom has put on main's first-parent line: a task's id, or a document's kind. */
const onMain = ({ git }) =>
  git.line('main').flatMap(({ change }) => change?.task ?? change?.content.kind ?? []);
const lastChecked = (story) => story.all('ChecksRan').at(-1).commit;
const hasLandedAsChecked = (story) =>
  story.git.tree(story.git.resolve('main')) === story.git.tree(lastChecked(story));

describe('a feature', () => {
  it('gathers on its branch, is tested there, and moves the target once', () => {
    const story = givenFeature();
    tests(story, ...CHECKS);
    story.runAllBut('ImportWork deliver');
    expect(onMain(story)).toEqual([]);
    expect(story.git.landed(BRANCH)).toEqual(['writer', 'button']);
    expect(story.project).toMatchObject({ status: 'building', proofCounts: { proven: 2 } });
    expect(reportView(story.state).text).toContain(
      `It is on \`${BRANCH}\`, and not yet on \`main\`.`,
    );
    expect(standingRequirements(story.state, 'main')).toEqual([]);

    story.run();
    expect(onMain(story)).toEqual(['deliver']);
    expect(hasLandedAsChecked(story)).toBe(true);
    expect(story.git.ofKind(story.git.resolve('main'), 'document')).toHaveLength(1);
    expect([...story.git.branches.keys()]).toEqual(['main']);
    expect(story.project).toMatchObject({ status: 'done', repos: [{ featureBranch: null }] });
    expect(story.all('MessagePosted').at(-1).text).toContain('It is on `main`');
    expect(standingRequirements(story.state, 'main')).toHaveLength(2);
    expect(story.all('WorkReviewed').map(({ task }) => task)).toEqual(['writer', 'button']);
  });

  it('stays off the target while a requirement fails', () => {
    const story = givenFeature({ settings: { maxAcceptanceRounds: 1 } });
    tests(story, check('R1', 'never'), CHECKS[1]);
    story.run();
    expect([onMain(story), story.questions[0].purpose.kind]).toEqual([[], 'failed']);
    story.answer('accept');
    story.run();
    expect(onMain(story)).toEqual(['deliver']);
  });

  it('takes in what others land, and is checked again if that comes after its checks', () => {
    const story = givenFeature();
    story.runUntil('RunTurn button');
    story.git.push('main', 'own:early');
    tests(story, ...CHECKS);
    expect(story.git.shows(story.git.resolve(BRANCH), 'own:early')).toBe(true);
    story.runUntil('ImportWork deliver');
    story.git.push('main', 'own:late');
    story.run();
    expect(story.git.shows(lastChecked(story), 'own:late')).toBe(true);
    expect([onMain(story), hasLandedAsChecked(story)]).toEqual([['deliver'], true]);
  });

  it('does not land once what others landed has broken a requirement', () => {
    const story = givenFeature();
    tests(story, CHECKS[0], check('R2', '!own:breaks', { stays: true }));
    story.runUntil('ImportWork deliver');
    story.git.push('main', 'own:breaks');
    story.runUntil('JudgeFailures');
    expect([onMain(story), story.task('deliver').status]).toEqual([[], 'ready_for_agent']);
  });

  it('has an agent resolve a conflict with its target, in a task', () => {
    const story = givenFeature();
    tests(story, ...CHECKS);
    story.runUntil('ImportWork deliver');
    story.git.push('main', 'own:theirs');
    story.finish('BuildCandidate');
    story.finish('BuildCandidate', { conflicts: ['catch-up'] });
    const { input } = story.runUntil('RunTurn merge-main');
    expect(input.mergeIn).toEqual([{ name: 'main', revision: 'main' }]);
    expect(input.brief.task.instructions).toContain('It conflicts with main in src/index.js.');
    story.run();
    expect([onMain(story), hasLandedAsChecked(story)]).toEqual([['deliver'], true]);
  });

  it('asks about a target that fails by itself, and pays no agent for it', () => {
    const story = givenFeature();
    story.runUntil('RunTurn button');
    story.git.push('main', 'bug:theirs');
    story.runAllBut(TESTER);
    expect(story.questions).toMatchObject([{ purpose: { kind: 'red_base', branch: 'main' } }]);
    expect(story.task('merge-main').attempts).toBe(0);
    story.answer('fix');
    story.run();
    expect(onMain(story)).toEqual(['fix-main', 'deliver']);
  });

  it('is checked again after a person commits to its branch', () => {
    const story = givenFeature();
    tests(story, ...CHECKS);
    story.runUntil('ImportWork deliver');
    story.git.push(BRANCH, 'own:tweak');
    story.run();
    expect(story.git.shows(lastChecked(story), 'own:tweak')).toBe(true);
    expect([onMain(story), hasLandedAsChecked(story)]).toEqual([['deliver'], true]);
  });

  it('is asked about once under `merge: manual`, and again only if it has changed', () => {
    const story = givenFeature({ settings: { merge: 'manual' } });
    tests(story, ...CHECKS);
    story.run();
    story.answer('no: Call it Download.');
    expect(story.task('feedback').spec.instructions).toContain('Call it Download.');
    story.run();
    story.answer('yes');
    story.git.push('main', 'own:late');
    story.run();
    const asked = story.all('QuestionAsked').map(({ task }) => task);
    expect([asked, onMain(story)]).toEqual([['deliver', 'deliver'], ['deliver']]);
  });

  it("waits for a question that the owner's graph puts before the report", () => {
    const story = givenIdea({
      settings: { deliver: 'feature' },
      graph: askingAfter('deploying', 'end'),
    });
    for (const answer of ['yes', 'yes']) {
      story.run();
      story.answer(answer);
    }
    story.run();
    expect([onMain(story), story.questions[0].purpose.kind]).toEqual([[], 'lifecycle']);
    story.answer('yes');
    story.run();
    expect(onMain(story)).toEqual(['deliver']);
  });

  it('stays on its branch if its delivery is cancelled, until that is reset', () => {
    const story = givenFeature({ settings: { merge: 'manual' } });
    story.run();
    story.when('CancelTask', { task: 'deliver' });
    story.run();
    expect([onMain(story), story.project.status]).toEqual([[], 'done']);
    expect(story.all('MessagePosted').at(-1).text).toContain('bloom reset deliver');
    story.when('ResetTask', { task: 'deliver' });
    story.run();
    story.answer('yes');
    story.run();
    expect(onMain(story)).toEqual(['deliver']);
  });

  it('is followed by a later change request as a unit of its own', () => {
    const story = givenFeature();
    story.run();
    propose(
      story,
      revised({ requirements: { R3: 'It is zipped.' }, tasks: { zip: { requirements: ['R3'] } } }),
    );
    story.answer('yes');
    story.runUntil('ImportWork deliver-2');
    expect([onMain(story), story.git.landed(`${BRANCH}-2`).at(-1)]).toEqual([['deliver'], 'zip']);
    story.run();
    expect([onMain(story), story.project.status]).toEqual([['deliver', 'deliver-2'], 'done']);
  });

  it('holds no other project to its checks until it has landed', () => {
    const story = givenFeature({ settings: { merge: 'manual' } });
    tests(story, ...CHECKS);
    story.run();
    const other = givenIdea({
      story: new Story(story.world, 'proj02'),
      settings: { autoApprove: true },
    });
    other.run();
    expect([other.project.status, reportView(other.state).earlier.count]).toEqual(['done', 0]);
  });

  it('can come from a plan file', () => {
    const story = givenTasks([{ id: 'a' }, { id: 'b', mergeInto: 'main' }], {
      settings: { deliver: 'feature' },
    });
    story.run();
    expect([onMain(story), story.project.status]).toEqual([['deliver'], 'done']);
  });
});

describe("the plan's approval", () => {
  function givenPlanShown(deliver) {
    const story = givenIdea({ settings: { deliver } });
    story.run();
    story.answer('yes');
    story.run();
    return story;
  }

  it('offers a feature, though the PRD has landed already', () => {
    const story = givenPlanShown('tasks');
    expect(story.questions[0].choices).toEqual(['yes', 'no', 'feature']);
    story.answer('feature');
    story.run();
    expect(onMain(story)).toEqual(['document', 'deliver']);
    expect(story.all('PlanApproved')).toMatchObject([{ automatic: false }]);
  });

  it('offers tasks, and the PRD then lands by itself', () => {
    const story = givenPlanShown('feature');
    story.answer('tasks');
    story.run();
    expect(onMain(story).sort()).toEqual(['button', 'deliver', 'writer']);
    expect(story.task('deliver').title).toBe('Record the documents of CSV export');
  });

  it('leaves the target as it was if it is declined', () => {
    const story = givenPlanShown('feature');
    story.answer('no');
    story.run();
    expect([onMain(story), story.project.status]).toEqual([[], 'idle']);
  });
});

describe('on GitHub', () => {
  function givenPullRequest() {
    const story = givenFeature();
    const hub = connect(story, { requiredApprovals: 1 });
    tests(story, ...CHECKS);
    hub.settle();
    return { story, hub, pull: hub.pullOf('deliver') };
  }
  const approve = (hub, pull) => {
    pull.approvedBy = ['writer'];
    hub.settle();
  };

  it('is one pull request, whose body is the report', () => {
    const story = givenFeature();
    const hub = connect(story);
    tests(story, ...CHECKS);
    const { input } = story.runUntil('PublishWork deliver');
    expect(input).toMatchObject({ title: 'CSV export', target: 'main' });
    expect(input.body).toMatch(/^# CSV export: 2 of 2 requirements proven/);
    hub.settle();
    expect([hub.pulls.map(({ state }) => state), story.project.status]).toEqual([
      ['merged'],
      'done',
    ]);
  });

  it('makes a task of a comment and of a red check, and answers on the pull request', () => {
    const { story, hub, pull } = givenPullRequest();
    hub.remark('deliver', { path: 'src/csv.js', line: 3, body: 'Quote this.' });
    hub.settle();
    expect(story.task('feedback').spec.instructions).toContain('src/csv.js:3:\nQuote this.');
    expect(hub.posts.filter(({ number }) => number === pull.number).at(-1).body).toContain(
      'Did feedback.',
    );
    pull.checks = [{ name: 'ci', state: 'failed', output: 'Lint is red.' }];
    hub.settle();
    expect(story.task('mend-checks').spec.instructions).toContain('Lint is red.');
    expect(pull.head).toBe(lastChecked(story));

    approve(hub, pull);
    expect([hub.pulls.length, onMain(story), story.project.status]).toEqual([
      1,
      ['deliver'],
      'done',
    ]);
  });

  it('keeps an approval when only the target has been merged in', () => {
    const { story, hub, pull } = givenPullRequest();
    const approved = pull.head;
    story.git.push('main', 'own:late');
    pull.approvedBy = ['writer'];
    hub.settle('PublishWork deliver');
    pull.outdated = [{ login: 'writer', head: approved }];
    hub.settle();
    expect([pull.state, pull.head === approved, hasLandedAsChecked(story)]).toEqual([
      'merged',
      false,
      true,
    ]);
  });

  it('delivers what was still being built when a person merged it', () => {
    const { story, hub, pull } = givenPullRequest();
    hub.remark('deliver', { body: 'Quote this.' });
    hub.settle('RunTurn feedback');
    hub.mergeByHand(pull);
    story.deliver(hub.read());
    hub.settle();
    approve(hub, hub.pullOf('deliver-2'));
    expect(story.git.shows(story.git.resolve('main'), 'work:feedback')).toBe(true);
    expect(story.project.status).toBe('done');
  });
});
