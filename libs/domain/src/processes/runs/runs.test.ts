import { describe, expect, it } from 'vitest';
import { approval, askingAfter, lifecycleWith, SPEND } from '../../fixtures/graphs.ts';
import { propose, RATIONALE, revised } from '../../fixtures/shipped.ts';
import { givenIdea } from '../../fixtures/story.ts';
import { checkLifecycle, decisionViews, project } from '../../index.ts';
import changeRequest from '../change-requests/change-request.json' with { type: 'json' };
import decision from '../decisions/decision.json' with { type: 'json' };
import draft from '../drafts/draft.json' with { type: 'json' };

const TSV = revised({ requirements: { R1: 'Orders are written as TSV.' } });
const FILES = { prd: '', plan: '', tasks: '', guidance: '', references: [] };
const DRAFT = { draft: 'd1', purpose: 'plan', files: FILES, conversation: [] };
const asked = (story) => story.questions.map(({ text }) => text);

/** The owner has said yes this often. */
function givenYeses(graph, times) {
  const story = givenIdea({ graph });
  story.run();
  for (let yeses = 0; yeses < times; yeses++) {
    story.answer('yes');
    story.run();
  }
  return story;
}

describe('a question after publish_plan', () => {
  it('holds the tasks until it is answered, and they say so', () => {
    const story = givenYeses(askingAfter('publish_plan'), 2);
    expect([asked(story), story.all('TaskStarted')]).toEqual([[SPEND], []]);
    expect(story.task('writer').waitingFor).toContain(SPEND);

    story.answer('yes');
    story.run();
    expect(story.project.status).toBe('done');
  });

  it('pauses the project when its "no" ends the run', () => {
    const story = givenYeses(askingAfter('publish_plan', 'end'), 2);
    story.answer('no');
    story.run();
    expect([story.project.status, story.all('TaskStarted')]).toEqual(['paused', []]);

    story.when('Resume');
    story.run();
    expect(story.project.status).toBe('done');
  });

  it('drops the tasks of a plan that it sent back, where the next plan lacks them', () => {
    const story = givenYeses(askingAfter('publish_plan'), 2);
    story.world.workers.WritePlan = () => ({ plan: revised({ tasks: { button: null } }).plan });
    for (const answer of ['no: leave out the button', 'yes', 'yes']) {
      story.answer(answer);
      story.run();
    }
    expect(story.statuses()).toEqual({ writer: 'done', button: 'cancelled' });
    expect(story.project.milestones).toMatchObject([{ finished: true }]);
  });

  it("holds a change request's tasks too", () => {
    const story = givenYeses(askingAfter('publish_plan'), 3);
    propose(story, TSV);
    story.answer('yes');
    story.run();
    expect([asked(story), story.task('rework-writer').status]).toEqual([
      [SPEND],
      'ready_for_agent',
    ]);

    story.answer('yes');
    story.run();
    expect(story.project.status).toBe('done');
  });
});

describe('an approval that was added to the lifecycle', () => {
  it.each(['prd_approval', 'publish_prd', 'plan_approval'])(
    'after %s holds for a change request, which changes nothing before it',
    (node) => {
      const story = givenYeses(askingAfter(node, 'end'), 3);
      propose(story, TSV);
      story.answer('yes');
      expect([asked(story), story.project.prd.revision]).toEqual([[SPEND], 1]);

      story.answer('yes');
      story.run();
      expect([story.project.prd.revision, story.task('rework-writer').status]).toEqual([2, 'done']);
    },
  );

  it('leaves the project idle on a "no" that ends the run, and a wish then revises the plan', () => {
    const story = givenYeses(askingAfter('plan_approval', 'end'), 2);
    story.answer('no');
    expect(story.project).toMatchObject({
      status: 'idle',
      waitingFor: expect.stringContaining('declined'),
    });

    story.when('Say', { text: 'Make it cheaper' });
    story.finish('Converse', { result: { intent: 'change' } });
    expect(story.job('WritePlan').input.feedback).toBe('Make it cheaper');
  });

  it('drops the change on a "no" that ends the run, and revises it on one that leads back', () => {
    const [ends, revises] = ['end', 'planning'].map((onNo) => {
      const story = givenYeses(askingAfter('plan_approval', onNo), 3);
      propose(story, TSV);
      story.answer('yes');
      story.answer('no: make it cheaper');
      return story;
    });

    expect([ends.project.status, ends.project.prd.revision]).toEqual(['done', 1]);
    expect(revises.job('RevisePlan').input.request).toEqual(['Change it', 'make it cheaper']);
    revises.run();
    expect(revises.questions[0].document).not.toContain('Work has moved on');
  });

  it('keeps its guard, which reads the changed plan', () => {
    const graph = lifecycleWith(({ nodes }) => {
      nodes.big = approval('So many?', 'publish_plan');
      nodes.plan_approval.next.unshift({ when: 'approved && size(plan.tasks) > 2', to: 'big' });
    });
    const story = givenYeses(graph, 2);
    propose(story, revised({ tasks: { extra: {} } }));
    story.answer('yes');

    expect(asked(story)).toEqual(['So many?']);
  });
});

describe("a project's own graphs for its other runs", () => {
  const withGraph = (name, bundled, change) =>
    lifecycleWith((graph) => {
      graph.graphs = { [name]: structuredClone(bundled) };
      change(graph.graphs[name]);
    });

  it('are checked as the bundled ones are', () => {
    const graphs = { change_request: changeRequest, decision, draft };
    expect(checkLifecycle(lifecycleWith((graph) => (graph.graphs = graphs)))).toEqual([]);
    const hasty = withGraph('decision', decision, (graph) => (graph.start = 'approval'));
    expect(checkLifecycle(hasty)).toEqual([
      'graphs.decision: approval: it shows "decision", and can be reached before any node has written that',
      'graphs.decision: record: it needs "decision", and can be reached before any node has written that',
    ]);
  });

  it('govern a decision', () => {
    const graph = withGraph('decision', decision, ({ nodes }) => {
      nodes.architect = approval('Does the architect agree?', 'record');
      nodes.approval.next[0].to = 'architect';
    });
    const story = givenYeses(graph, 0);
    story.world.workers.ProposeDecision = () => ({ rationale: RATIONALE });
    story.answer('yes');
    story.run();
    story.answer('yes');
    expect([asked(story), decisionViews(story.state)]).toEqual([['Does the architect agree?'], []]);

    story.answer('yes');
    expect(decisionViews(story.state)).toHaveLength(1);
  });

  it('govern a draft', () => {
    const graph = withGraph('draft', draft, ({ channels, nodes }) => {
      channels.approved = { reducer: 'replace', initial: false };
      nodes.check = { ...approval('Good?', 'deliver', 'write'), show: 'draft' };
      nodes.write.next[0].to = 'check';
    });
    const story = givenYeses(graph, 2);
    story.when('RequestDraft', DRAFT);
    story.run();
    expect([story.questions[0].document, story.all('DraftWritten')]).toEqual(['# Plan', []]);

    story.answer('yes');
    expect(story.all('DraftWritten')).toMatchObject([{ draft: 'd1' }]);
    expect(Object.keys(story.state.runs)).toEqual(['lifecycle']);
  });
});

describe('a graph that could fault for want of a channel', () => {
  it.each([
    [
      ({ nodes }) => nodes.inception.next.unshift({ when: 'rounds > 1', to: 'planning' }),
      'planning: it needs "prd", and can be reached before any node has written that',
    ],
    [
      ({ nodes }) => (nodes.prd_approval.next[0].when = 'approved && size(plan.tasks) < 9'),
      'prd_approval: the guard "approved && size(plan.tasks) < 9" can be reached before any node has written "plan"',
    ],
    [
      ({ channels }) => (channels.plan.reducer = 'append'),
      'publish_plan: "plan" needs the reducer "replace"',
    ],
    [({ nodes }) => (nodes.review.over = 'questions'), 'review: its action runs over "finished"'],
  ])('is refused: %#', (change, problem) => {
    expect(checkLifecycle(lifecycleWith(change))).toEqual([problem]);
  });

  it.each(['plan != null', 'plan != null && size(plan.tasks) > 0', 'settled'])(
    'is not one whose guard "%s" keeps it from the channel',
    (when) => {
      const graph = lifecycleWith(({ nodes }) =>
        nodes.inception.next.unshift({ when, to: 'publish_plan' }),
      );
      expect(checkLifecycle(graph)).toEqual([]);
    },
  );
});

describe('work that a Bloom without these runs had begun', () => {
  /** The project as it is folded from its log without the events that such a Bloom did not write. */
  function asEarlier(story) {
    let state = project.initialState(story.id);
    for (const { aggregate, events, time } of story.world.log) {
      const older = aggregate === story.aggregate ? events.filter(({ data }) => !data.run) : [];
      for (const event of older) state = project.evolve(state, event, time);
    }
    story.world.states.set(story.aggregate, state);
    expect(Object.keys(state.runs)).toEqual(['lifecycle']);
  }
  const calls = (story, type) => story.all('JobRequested').filter((job) => job.type === type);

  it.each(['SurveyRepo', 'RevisePlan', 'nothing'])('goes on from %s, for a change', (job) => {
    const story = givenYeses(undefined, 2);
    propose(story, TSV, job);
    asEarlier(story);
    story.run();
    story.answer('yes');
    story.run();
    expect([story.task('rework-writer').status, calls(story, 'RevisePlan').length]).toEqual([
      'done',
      1,
    ]);
  });

  it.each(['ProposeDecision', 'nothing'])('goes on from %s, for a decision', (job) => {
    const story = givenYeses(undefined, 0);
    story.world.workers.ProposeDecision = () => ({ rationale: RATIONALE });
    story.answer('yes');
    story.runAllBut(job, 'WritePlan');
    asEarlier(story);
    story.run();
    story.answer('yes');
    expect([decisionViews(story.state).length, calls(story, 'ProposeDecision').length]).toEqual([
      1, 1,
    ]);
  });

  it.each(['SurveyRepo', 'DraftFile'])('goes on from %s, for a draft', (job) => {
    const story = givenYeses(undefined, 2);
    story.when('RequestDraft', DRAFT);
    story.runAllBut(job);
    asEarlier(story);
    story.run();
    expect([story.all('DraftWritten').length, calls(story, 'DraftFile').length]).toEqual([1, 1]);
  });
});
