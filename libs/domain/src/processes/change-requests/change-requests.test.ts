import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { connect } from '../../fixtures/github.ts';
import { givenApproved, propose, revised } from '../../fixtures/shipped.ts';
import { givenIdea, givenTasks } from '../../fixtures/story.ts';
import { review } from '../../fixtures/workers.ts';
import { graphView, landingViews } from '../../index.ts';
import { changesTasks, deltaOf } from './delta.ts';

const ids = (specs) => specs.map(({ id }) => id);
const TSV = revised({ requirements: { R1: 'Orders are written as TSV.' } });

describe('the delta', () => {
  it('is empty for the plan as it is, whatever its tasks are called', () => {
    const story = givenApproved('RunTurn writer');
    const renamed = revised({
      tasks: {
        writer: null,
        csv: { title: 'Writer!', requirements: ['R1'] },
        button: { dependsOn: ['csv'] },
      },
    });

    expect(changesTasks(deltaOf(story.state, revised({})))).toBe(false);
    expect(deltaOf(story.state, renamed)).toMatchObject({ add: [], retire: [], restarts: [] });
  });

  it('adds, updates and retires, and names the work in progress', () => {
    const story = givenApproved('RunTurn writer');
    const tasks = { writer: null, button: { dependsOn: ['pdf'] }, pdf: { requirements: ['R1'] } };
    const delta = deltaOf(story.state, revised({ tasks }));

    expect([ids(delta.add), ids(delta.update), delta.retire, delta.closes]).toEqual([
      ['pdf'],
      ['button'],
      ['writer'],
      ['writer'],
    ]);
  });

  it('has what depends on reworked work wait for the rework', () => {
    const story = givenApproved('RunTurn button');
    const delta = deltaOf(story.state, TSV);

    expect(delta.followUps).toMatchObject([{ id: 'rework-writer', dependsOn: ['writer'] }]);
    expect(delta.update).toMatchObject([{ id: 'button', dependsOn: ['rework-writer'] }]);
    expect(delta.restarts).toEqual(['button']);
  });

  it('is empty once applied, and stays so as the work is done', () => {
    const edit = (choices) => fc.option(fc.constantFrom(...choices), { nil: undefined });
    const edits = fc.record({
      held: fc.constantFrom('RunTurn writer', 'RunTurn button', 'nothing'),
      R1: edit(['Other words.']),
      R2: edit(['Other words.', null]),
      writer: edit([{ instructions: 'Again.' }, { title: 'Renamed' }]),
      button: edit([{ acceptanceCriteria: ['Blue'] }, { dependsOn: [] }]),
      extra: edit([{ dependsOn: ['writer'] }]),
    });
    const defined = (fields) =>
      Object.fromEntries(Object.entries(fields).filter(([, v]) => v !== undefined));
    const property = fc.property(edits, ({ held, R1, R2, writer, button, extra }) => {
      const tasks = defined({ writer, button: R2 === null ? null : button, extra });
      const revision = revised({ requirements: defined({ R1, R2 }), tasks });
      const story = givenApproved(held);
      propose(story, revision, held);
      if (story.questions.length > 0) story.answer('yes');

      expect(changesTasks(deltaOf(story.state, revision))).toBe(false);
      story.run();
      expect(changesTasks(deltaOf(story.state, revision))).toBe(false);
      expect(story.project.status).toBe('done');
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe('a change request', () => {
  it('is not what a question is', () => {
    const story = givenApproved();
    story.when('Say', { text: 'How is it going?' });
    expect(story.job('Converse').input.status).toMatch(/writer \(writer\): done/);

    expect(story.finish('Converse')).toEqual(['JobSucceeded', 'MessagesHeard', 'MessagePosted']);
  });

  it('changes a shipped requirement, and keeps the reasons of old and new work apart', () => {
    const story = givenApproved();
    const { document } = propose(story, TSV);
    expect(document).toContain('**writer** writer: **rework-writer** reworks it.');

    story.when('Say', { text: 'yes' });
    const coverage = () => graphView(story.state).coverage[0];
    expect(coverage()).toMatchObject({ planned: ['rework-writer'], merged: [] });
    story.run();

    const [old, , fresh] = landingViews(story.state);
    const now = 'Orders are written as TSV.';
    expect(old.requirements).toEqual([
      { id: 'R1', text: 'Orders are written as CSV.', revision: 1, now, proof: null },
    ]);
    expect(old.followedBy).toEqual(['rework-writer']);
    const proof = expect.objectContaining({ status: 'unproven' });
    expect(fresh.requirements).toEqual([{ id: 'R1', text: now, revision: 2, now, proof }]);
    expect([old, fresh].map(({ approvals }) => ids(approvals))).toEqual([
      ['prd-1', 'plan-1'],
      ['prd-2', 'plan-2'],
    ]);
    expect(coverage()).toMatchObject({ planned: ['rework-writer'], merged: ['rework-writer'] });
    expect(
      story.all('ChangeOffered').findLast(({ change }) => !change.task).change.content,
    ).toEqual({
      kind: 'document',
      path: 'PRD.md',
      text: expect.stringContaining(now),
    });
    const ends = story.all('RunEnded').filter(({ run }) => !run);
    expect([story.project.status, ends.length]).toEqual(['done', 2]);
  });

  it('proposes a removal for a shipped requirement that is dropped, and does nothing twice', () => {
    const story = givenApproved();
    const revision = revised({ requirements: { R2: null }, tasks: { button: null } });
    propose(story, revision);
    story.answer('yes');
    story.run();
    expect(story.statuses()).toEqual({ writer: 'done', button: 'done', 'remove-button': 'done' });

    propose(story, revision);
    expect(story.questions).toEqual([]);
    expect(story.all('MessagePosted').at(-1).text).toMatch(/^That changes nothing/);
  });

  it('shows what a rework will be held to', () => {
    const revision = revised({ tasks: { button: { acceptanceCriteria: ['It is blue'] } } });

    expect(propose(givenApproved(), revision).document).toContain(
      '**rework-button** reworks it.\n  - It is blue',
    );
  });

  it('proposes no removal of work that has been reverted', () => {
    const story = givenApproved();
    story.when('RevertTask', { task: 'button' });
    story.run();
    const revision = revised({ requirements: { R2: null }, tasks: { button: null } });

    expect(story.task('revert-button').status).toBe('done');
    expect(changesTasks(deltaOf(story.state, revision))).toBe(false);
  });

  it('is worked out again when work overtakes it', () => {
    const story = givenApproved('RunTurn writer');
    expect(propose(story, TSV, 'RunTurn writer').document).toContain('**writer** starts again');
    story.run();

    expect(story.answer('yes')).not.toContain('PlanApproved');
    expect(story.questions[0].document).toContain('Work has moved on since you read this');
    expect(story.all('QuestionAsked').at(-1).document).toContain('**rework-writer** reworks it');
  });

  it.each([
    ['Yes please!', 2],
    ['looks good, thanks', 2],
    ['No, thank you.', 1],
    ['no thanks', 1],
  ])('is settled by "%s"', (text, revision) => {
    const story = givenApproved();
    propose(story, TSV);
    story.when('Say', { text });

    expect([story.state.proposal, story.project.prd.revision]).toEqual([null, revision]);
  });

  it('is drafted again on more words, and dropped on a no', () => {
    const story = givenApproved();
    propose(story, TSV);
    story.answer('no: keep the header');
    expect(story.job('RevisePlan').input).toMatchObject({
      request: ['Change it', 'keep the header'],
      previous: { summary: 'As you asked.' },
      nextRequirement: 3,
    });

    story.run();
    story.when('Say', { text: 'no' });
    expect([story.state.proposal, story.project.prd.revision]).toEqual([null, 1]);
  });
});

describe('an approved change on GitHub', () => {
  it("closes a person's pull request for a task that is retired, and tells them why", () => {
    const collaborators = [{ name: 'writer', role: 'engineer' }];
    const story = givenIdea({ settings: { autoApprove: true, collaborators } });
    const hub = connect(story);
    hub.settle();
    const head = story.git.commit([story.git.resolve('main')], ['own:work']);
    const pull = hub.openPull({ head, closes: [hub.issueOf('writer').number] });
    hub.settle('ReviewChange writer');
    story.finish('ReviewChange writer', { result: { review: review(false) } });
    hub.settle();

    const tasks = { writer: null, button: { dependsOn: [], requirements: ['R1', 'R2'] } };
    const { document } = propose(story, revised({ tasks }));
    expect(document).toContain(`pull request #${pull.number}, and close it. Their branch stays.`);
    expect(document).not.toContain('bloom/');
    story.when('Say', { text: 'yes' });
    hub.settle();
    expect(pull.state).toBe('closed');
    expect(hub.posts.findLast(({ number }) => number === pull.number).body).toMatch(
      /^The plan has changed/,
    );
  });

  function givenConnected(...held) {
    const story = givenIdea({ settings: { checksGraceSeconds: 0 } });
    story.run();
    const hub = connect(story);
    for (let approvals = 0; approvals < 2; approvals++) {
      story.run();
      story.answer('yes');
    }
    hub.settle(...held);
    return { story, hub };
  }

  it('closes what is retired, opens what is new, and patches the rest without its labels', () => {
    const { story, hub } = givenConnected('ReviewChange writer');
    const pull = hub.pullOf('writer');
    const labels = (hub.issueOf('button').labels = ['status:theirs', 'eng:ada']);
    const button = { title: 'A PDF button', dependsOn: ['pdf'] };
    const tasks = { writer: null, button, pdf: { requirements: ['R1'] } };
    const { document } = propose(story, revised({ tasks }), 'ReviewChange writer');
    expect(document).toContain(`**writer** is stopped, and pull request #${pull.number} is closed`);

    story.answer('yes');
    hub.settle('RunTurn pdf');
    expect([pull.state, hub.issueOf('writer').state]).toEqual(['closed', 'not_planned']);
    expect(hub.issueOf('pdf').labels).toContain('status:in-progress');
    expect(hub.issueOf('button')).toMatchObject({
      title: 'A PDF button',
      blockedBy: [hub.issueOf('pdf').number],
      labels,
    });
  });

  it.each([
    ['R3', []],
    ['R2', ['button']],
    // `writer` has merged, and `button` now waits for its rework.
    ['R1', ['button']],
  ])('to %s rewrites only the open issues that it alters: %j', (id, rewritten) => {
    const { story, hub } = givenConnected('RunTurn button');
    const { workers } = story.world;
    const [sync, drafts] = [workers.SyncIssue, []];
    workers.SyncIssue = (input) => {
      if (input.number && input.draft) drafts.push(input.draft);
      return sync(input);
    };
    const change = revised({ requirements: { [id]: 'Reworded.' } });
    propose(story, change, 'RunTurn button');
    story.answer('yes');
    hub.settle('RunTurn button', 'RunTurn rework-writer');

    expect(story.project.prd.revision).toBe(2);
    expect(drafts.map(({ title }) => title)).toEqual(rewritten);
    expect(hub.issueOf('writer').body).toContain('Orders are written as CSV.');
  });
});

describe('closing a project from chat', () => {
  function ask(story, intent) {
    story.when('Say', { text: `Please ${intent} this` });
    story.world.workers.Converse = () => ({ reply: 'Understood.', intent });
    story.runAllBut('RunTurn a', 'BuildCandidate');
  }

  it('archives only after a clear yes, and `resume` brings it back', () => {
    const story = givenTasks([{ id: 'a' }]);
    ask(story, 'archive');
    story.when('Say', { text: 'What does that do?' });
    expect([story.project.status, story.questions]).toEqual(['building', []]);

    ask(story, 'archive');
    story.when('Say', { text: 'yes' });
    expect([story.project.status, story.waiting()]).toEqual(['archived', []]);
    story.when('Resume');
    story.run();
    expect(story.project.status).toBe('done');
  });

  it("deletes on the owner's yes alone, and takes its change out of the queue", () => {
    const story = givenTasks([{ id: 'a' }]);
    story.when('SetMember', { account: 'mate', role: 'member' });
    story.runUntil('BuildCandidate');
    ask(story, 'delete');
    expect(story.questions[0].text).toContain('Nothing will merge the work begun on a.');
    expect(story.when('Say', { text: 'yes' }, { kind: 'person', id: 'mate' }).code).toBe(
      'forbidden',
    );

    story.answer('yes');
    story.run();
    expect(story.git.landed()).toEqual([]);
    expect(story.when('Resume').code).toBe('not_found');
  });

  it('lets a plan file run again after its project was deleted', () => {
    const story = givenTasks([{ id: 'a' }]);
    story.run();
    story.when('Delete');
    givenTasks([{ id: 'b' }], { story }).run();

    expect(story.git.landed()).toEqual(['a', 'b']);
  });
});
