import { describe, expect, it } from 'vitest';
import { givenGitHub } from '../../fixtures/github.ts';
import {
  givenApproved,
  propose,
  RATIONALE,
  record,
  revised,
  shelve,
} from '../../fixtures/shipped.ts';
import { givenIdea, givenTasks } from '../../fixtures/story.ts';
import { decisionViews, graphView, landingViews } from '../../index.ts';

/** The owner has approved the PRD, and the model has weighed it. */
function givenDraft(rationale = RATIONALE, records = []) {
  const story = givenIdea();
  story.run();
  shelve(story, records);
  story.world.workers.ProposeDecision = () => ({ rationale });
  story.answer('yes');
  story.run();
  return story;
}

const kinds = (story) => story.questions.map(({ purpose }) => purpose.kind);
const dropped = (story) => story.all('DecisionDropped').map(({ why }) => why);

describe('an approval', () => {
  it('proposes a decision, which a clear yes saves, before the plan is put to the owner', () => {
    const story = givenDraft();
    expect(kinds(story)).toEqual(['decision']);

    story.when('Say', { text: 'Yes.' });
    expect(kinds(story)).toEqual(['lifecycle']);
    expect(story.all('ChangeOffered').at(-1).change.content.record).toEqual({
      ...RATIONALE,
      affects: { paths: ['src/export'], requirements: ['R1'] },
      status: 'accepted',
      date: '2030-01-07',
      motivates: ['writer'],
      derivesFrom: { project: 'proj01', approval: 'prd-1', by: 'owner' },
    });
  });

  it('saves nothing on "no"', () => {
    const story = givenDraft();
    story.when('Say', { text: 'no' });

    expect([dropped(story), decisionViews(story.state)]).toEqual([['refused'], []]);
  });

  it('is saved by "approve the decision", which becomes no change of plan', () => {
    const story = givenDraft();
    story.when('Say', { text: 'approve the decision' });

    expect(decisionViews(story.state)).toMatchObject([{ title: RATIONALE.title }]);
    expect([kinds(story), story.waiting()]).toEqual([['lifecycle'], ['BuildCandidate']]);
  });

  it.each(['Also export refunds', 'approve the plan', 'Why?'])('stays open after "%s"', (text) => {
    const story = givenDraft();
    story.when('Say', { text });
    story.run();

    expect([kinds(story), dropped(story), decisionViews(story.state)]).toEqual([
      ['decision'],
      [],
      [],
    ]);
  });

  it('is drafted again when the owner says what to change', () => {
    const story = givenDraft();
    story.answer('no: name JSON Lines too');

    expect(story.job('ProposeDecision').input.revise).toMatchObject({
      previous: { title: RATIONALE.title },
      feedback: 'name JSON Lines too',
    });
    story.run();
    expect([kinds(story), dropped(story)]).toEqual([['decision'], []]);
  });

  it('asks nothing when the model finds no decision, or fails', () => {
    expect([dropped(givenDraft(null)), kinds(givenDraft(null))]).toEqual([['none'], ['lifecycle']]);

    const story = givenIdea();
    story.run();
    story.answer('yes');
    story.finish('ProposeDecision', { failure: { kind: 'work', message: 'Invalid' } });
    expect([dropped(story), kinds(story)]).toEqual([['failed'], ['lifecycle']]);
  });

  it('drops a draft whose slug is on record, unless it supersedes that', () => {
    const twin = [record('0001', { title: 'export as csv!' })];

    expect(dropped(givenDraft(RATIONALE, twin))).toEqual(['duplicate']);
    expect(kinds(givenDraft({ ...RATIONALE, supersedes: ['0001'] }, twin))).toEqual(['decision']);
  });

  it("supersedes a person's record without touching its file", () => {
    const records = [record('0001', { format: 'madr' }), record('0002', { title: 'Other' })];
    const story = givenDraft({ ...RATIONALE, supersedes: ['0001', '0002', '0404'] }, records);
    story.answer('yes');

    expect(story.all('ChangeOffered').at(-1).change.content.moves).toEqual([
      { path: 'docs/decisions/0002.md', to: 'superseded' },
    ]);
    expect(decisionViews(story.state).map(({ status }) => status)).toEqual([
      'superseded',
      'superseded',
      'accepted',
    ]);
  });

  it('of a change lists the work that was built on what it supersedes', () => {
    const story = givenApproved('RunTurn writer');
    shelve(story, [record('0001')]);
    story.run();
    story.world.workers.ProposeDecision = () => ({
      rationale: { ...RATIONALE, title: 'Export as TSV', supersedes: ['0001'] },
    });
    propose(story, revised({ requirements: { R1: 'As TSV.' } }));
    story.answer('yes');
    story.run();
    expect(story.task('rework-writer').waitingFor).toBe(
      `Waiting to learn whether decision 0001, which binds it, is superseded. Answer ${story.questions[0].question}.`,
    );
    expect(story.all('QuestionAsked').at(-1).document).toContain('Built on that: writer.');

    story.answer('yes');
    story.run();
    const chains = landingViews(story.state).map(({ decisions }) =>
      decisions.map(({ title, status }) => `${title} ${status}`),
    );
    expect(chains).toEqual([['Export as CSV superseded'], [], ['Export as TSV accepted']]);
    expect(graphView(story.state).edges).toContainEqual({
      from: 'decision:proj01/plan-2',
      type: 'supersedes',
      to: 'decision:shop:docs/decisions/0001.md',
    });
  });
});

describe('a sign-off', () => {
  function givenSignOff(kind) {
    const story = givenTasks([
      {
        id: 'look',
        kind,
        agent: 'claude-code',
        checkpoint: true,
        instructions: 'Draw the export.',
      },
      { id: 'page', dependsOn: ['look'], paths: ['src/export'] },
    ]);
    story.world.workers.ProposeDecision = () => ({ rationale: RATIONALE });
    story.run();
    return story;
  }

  it('of a design proposes a decision, and the design merges meanwhile', () => {
    const story = givenSignOff('design');
    story.answer('yes');
    expect(story.job('ProposeDecision').input.approved).toContain('Draw the export.');
    story.runAllBut('RunTurn page');
    expect([story.task('look').status, kinds(story)]).toEqual(['done', ['decision']]);

    story.answer('yes');
    expect(decisionViews(story.state)).toMatchObject([
      { motivates: ['page'], derivesFrom: { approval: 'merge-look', by: 'owner' } },
    ]);
    expect(graphView(story.state).edges).toContainEqual({
      from: 'decision:proj01/merge-look',
      type: 'derives_from',
      to: 'approval:merge-look',
    });
  });

  it('of the same design again proposes no second', () => {
    const story = givenSignOff('ux');
    for (let answers = 0; answers < 2; answers++) {
      story.answer('yes');
      story.runAllBut('RunTurn page');
    }
    story.when('ResetTask', { task: 'look' });
    story.runAllBut('RunTurn page');
    story.answer('yes');

    expect([story.all('WorkSignedOff').length, story.all('DecisionSought').length]).toEqual([2, 1]);
  });

  it.each([
    ['feature', 'yes'],
    ['design', 'no: make it blue'],
  ])('of a %s task with "%s" proposes none', (kind, answer) => {
    const story = givenSignOff(kind);
    story.answer(answer);
    expect(story.all('DecisionSought')).toEqual([]);
  });
});

describe('people on GitHub', () => {
  const briefs = (hub) => hub.posts.filter(({ body }) => body.startsWith('### Decisions'));

  function givenBound(options) {
    const tasks = [{ id: 'a', paths: ['src/export'] }, { id: 'b' }];
    const given = givenGitHub(tasks, options);
    given.story.runAllBut('SyncIssue a', 'SyncIssue b');
    shelve(given.story, [record('0001')]);
    given.hub.settle();
    return given;
  }

  it('are told once what binds the task that they are given, and again when that changes', () => {
    const collaborators = [{ name: 'writer', role: 'engineer', capacity: 2 }];
    const { story, hub } = givenBound({ settings: { collaborators } });
    shelve(story, [record('0001'), record('0002', { title: 'Use tabs', supersedes: ['0001'] })]);
    hub.settle();

    const { number } = hub.issueOf('a');
    expect(briefs(hub).map((post) => [post.number, post.body.split('\n').slice(2)])).toEqual([
      [number, ['- **Export as CSV** (`docs/decisions/0001.md`): Orders leave as CSV.']],
      [number, ['- **Use tabs** (`docs/decisions/0002.md`): Orders leave as CSV.']],
    ]);
  });

  it('are told on the pull request that they are asked to review, and not otherwise', () => {
    const collaborators = [{ name: 'writer', role: 'reviewer' }];
    const { hub } = givenBound({ settings: { collaborators }, rules: { requiredApprovals: 1 } });

    expect(briefs(hub).map(({ number }) => number)).toEqual([hub.pullOf('a').number]);
    expect(briefs(givenBound({ settings: { collaborators } }).hub)).toEqual([]);
  });
});

describe('a decision in doubt', () => {
  const started = (story) => story.all('TaskStarted').map(({ task }) => task);
  const TSV = { requirements: { R1: 'As TSV.' } };

  it('holds work that starts again, until the model finds nothing to replace it', () => {
    const story = givenApproved('RunTurn writer');
    shelve(story, [record('0001')]);
    propose(story, revised(TSV), 'RunTurn writer');
    story.answer('yes');
    story.runAllBut('ProposeDecision');
    expect(story.task('writer').waitingFor).toMatch(/whether decision 0001/);

    story.run();
    expect(story.project.status).toBe('done');
  });

  it('holds the work of an approval that waits its turn to be weighed', () => {
    const story = givenApproved();
    shelve(story, [record('0001')]);
    const extra = { tasks: { extra: {} } };
    for (const edits of [extra, { ...extra, ...TSV }]) {
      propose(story, revised(edits), 'ProposeDecision');
      story.answer('yes');
    }
    story.runAllBut('ProposeDecision');
    expect(started(story)).toEqual(['writer', 'button', 'extra']);

    story.run();
    expect(started(story).at(-1)).toBe('rework-writer');
  });
});

describe('records', () => {
  it('list what was built on one, when a proposed successor is accepted', () => {
    const story = givenApproved('RunTurn writer');
    const successor = record('0002', { title: 'Export as TSV', supersedes: ['0001'] });
    shelve(story, [record('0001'), { ...successor, status: 'proposed' }]);
    story.run();

    story.when('MoveDecision', { decision: '2', to: 'accepted' });
    expect(story.all('ChangeOffered').at(-1).change.content.moves).toEqual([
      { path: 'docs/decisions/0002.md', to: 'accepted' },
      { path: 'docs/decisions/0001.md', to: 'superseded' },
    ]);
    shelve(story, [record('0001', { status: 'superseded' }), successor]);
    expect(story.notices().at(-1)).toBe(
      'Decision 0001 (Export as CSV) is superseded. Built on that: writer.',
    );
  });

  it("bind the engineer and the reviewers of a task by its paths, and by its own project's requirements", () => {
    const tasks = [{ id: 'a', paths: ['src/export/csv.js'], requirements: ['R1'] }];
    const story = givenTasks(tasks, { settings: { specialists: [{ role: 'qa' }] } });
    story.finish('OpenRepo', {
      result: {
        decisions: {
          digest: 'd',
          records: [
            record('0001', { affects: { paths: ['src/**/*.js'], requirements: [] } }),
            record('0002', { status: 'proposed' }),
            record('0003', { affects: { paths: ['src/exports'], requirements: [] } }),
            record('0004', {
              affects: { paths: [], requirements: ['R1'] },
              derivesFrom: { project: 'other1', approval: 'prd-1', by: 'owner' },
            }),
          ],
        },
      },
    });
    const told = [story.runUntil('RunTurn a').input.brief];
    story.runUntil('ReviewChange a', 'ReviewAsSpecialist a');
    told.push(story.job('ReviewChange a').input, story.job('ReviewAsSpecialist a').input);

    expect(told.map(({ decisions }) => decisions.map(({ id }) => id))).toEqual([
      ['0001'],
      ['0001'],
      ['0001'],
    ]);
  });

  it.each([
    ['proposed', 'accepted', ['ChangeOffered']],
    ['accepted', 'deprecated', ['ChangeOffered']],
    ['proposed', 'deprecated', expect.objectContaining({ code: 'conflict' })],
    ['deprecated', 'accepted', expect.objectContaining({ code: 'conflict' })],
    ['accepted', 'superseded', expect.objectContaining({ code: 'invalid' })],
  ])('may go from %s to %s: %j', (status, to, outcome) => {
    const story = givenTasks([]);
    story.run();
    shelve(story, [record('0007', { status })]);

    expect(story.when('MoveDecision', { decision: '7', to })).toEqual(outcome);
  });
});
