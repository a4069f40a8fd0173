import { describe, expect, it } from 'vitest';
import { givenGitHub } from '../../fixtures/github.ts';
import { givenTasks } from '../../fixtures/story.ts';
import { review } from '../../fixtures/workers.ts';

const PLAN = [{ id: 'look', kind: 'design' }, { id: 'page', dependsOn: ['look'] }, { id: 'api' }];
const GATED = { clientApprovalKinds: ['design'] };
const rejected = { result: { review: review(false) } };
const statuses = (story) => PLAN.map(({ id }) => story.task(id).status);

function givenGate(settings = {}) {
  const story = givenTasks(PLAN, { settings: { ...GATED, ...settings } });
  story.run();
  return story;
}

describe('routing by kind', () => {
  it.each([
    ['design', 'DrawStudies a'],
    ['ux', 'DrawStudies a'],
    ['docs', 'RunTurn a'],
  ])('gives a %s task to %s', (kind, job) => {
    expect(givenTasks([{ id: 'a', kind }]).runUntil(job)).toBeDefined();
  });

  it("prefers the team's own designer, and with no model takes the engineer", () => {
    const collaborators = [{ name: 'octocat', role: 'designer' }];
    const team = givenTasks(PLAN, { settings: { collaborators } });
    team.run();
    expect(team.task('look')).toMatchObject({ status: 'assigned', agent: 'octocat' });
    expect(givenTasks(PLAN, { settings: { model: null } }).runUntil('RunTurn look')).toBeDefined();
  });
});

describe('the Designer', () => {
  it('holds up only its dependents, which get the study that it recommends', () => {
    const story = givenTasks(PLAN);
    story.runAllBut('DrawStudies look');
    expect(statuses(story)).toEqual(['in_progress', 'todo', 'done']);

    const { deliverable, diff } = story.runUntil('ReviewChange look').input;
    expect(deliverable).toMatch(/Study A: List.*Study B: Grid/s);
    expect(diff).toBeNull();
    const [design] = story.runUntil('RunTurn page').input.brief.designs;
    expect(design).toMatch(/Study A: List.*<svg><text>List/s);
    expect(story.runUntil('ReviewChange page').input.designs).toEqual([design]);
    expect(story.task('look')).toMatchObject({
      branch: null,
      commit: null,
      design: { chosen: 'A' },
    });
  });

  it('draws again for review up to the cap, and then the owner is asked', () => {
    const story = givenTasks(PLAN, { settings: { maxReviewRounds: 2 } });
    story.finish('ReviewChange look', rejected);
    expect(story.job('DrawStudies look').input).toMatchObject({
      previous: { recommended: 'A' },
      feedback: [{ reason: 'review' }],
    });
    story.finish('ReviewChange look', rejected);
    expect(story.questions).toMatchObject([{ choices: ['retry', 'accept', 'cancel'] }]);
    story.answer('accept');
    story.run();
    expect(statuses(story)).toEqual(['done', 'done', 'done']);
  });

  it('is ended by a pause', () => {
    const story = givenTasks([PLAN[0]]);
    story.runUntil('DrawStudies look');
    story.when('Pause');
    expect(story.waiting()).toEqual([]);
    expect(story.task('look').waitingFor).toMatch(/paused/);
  });

  it('publishes each set of studies once, and labels the issue as it goes', () => {
    const { story, hub } = givenGitHub([PLAN[0]], { settings: GATED });
    hub.settle('ReviewChange look');
    expect(hub.issueOf('look').labels).toContain('status:in-review');
    hub.settle();
    expect(hub.issueOf('look').labels).toContain('status:awaiting-client');
    story.answer('B');
    hub.settle();
    expect(hub.posts.map(({ body }) => body.split('\n')[0])).toEqual([
      '### Studies',
      '### Product Owner: approved',
      'Signed off, with study B: Grid',
    ]);
    expect(hub.pulls).toEqual([]);
    expect(hub.issueOf('look').state).toBe('completed');
  });
});

describe("the client's gate", () => {
  it('takes a change and then a choice, both in plain chat', () => {
    const story = givenGate();
    expect(story.task('look').stage).toBe('awaiting_client');
    story.when('Say', { text: 'No' });
    story.when('Say', { text: 'use larger type' });
    story.run();
    expect(story.task('look').design.studies[0].summary).toBe('use larger type');
    story.when('Say', { text: 'Study b.' });
    expect(story.runUntil('RunTurn page').input.brief.designs[0]).toMatch(/Study B: Grid/);
  });

  it('takes no sign-off from an MCP client', () => {
    const story = givenGate();
    story.when('Say', { text: 'yes', byTool: true });
    expect(story.task('look').stage).toBe('awaiting_client');
  });

  it('takes no "ok" for a sign-off once the talk has moved on', () => {
    const story = givenGate();
    story.when('Say', { text: 'How is it going?' });
    story.run();
    story.when('Say', { text: 'ok' });
    expect(story.all('QuestionAnswered')).toEqual([]);
  });

  it('holds no seat, and never stalls', () => {
    const story = givenGate({ maxAgents: 1 });
    expect(statuses(story)).toEqual(['in_progress', 'todo', 'done']);
    story.wait(7 * 24 * 60);
    story.tick();
    expect([...story.all('TaskNudged'), ...story.all('TaskFlagged')]).toEqual([]);
  });

  it('holds code of its kinds before the merge, and frees its lane', () => {
    const tasks = [
      { id: 'a', kind: 'docs', agentName: 'solo' },
      { id: 'b', agentName: 'solo' },
    ];
    const story = givenTasks(tasks, { settings: { clientApprovalKinds: ['docs'] } });
    story.run();
    expect(story.task('a')).toMatchObject({ stage: 'awaiting_client', commit: null });
    expect(story.task('b').status).toBe('done');
  });

  it('weighs a decision at sign-off, and the work built on it names that approval', () => {
    const story = givenGate();
    story.answer('yes');
    expect(story.job('ProposeDecision').input.approved).toMatch(/Study A: List/);
    story.run();
    const { approvals } = story.state.history.landings.find(({ task }) => task === 'page');
    expect(approvals).toMatchObject([{ id: 'design-look', automatic: false }]);
  });
});

describe('a deliverable on an issue', () => {
  const collaborators = [{ name: 'octocat', role: 'designer' }];

  function submit(hub, comments) {
    const issue = hub.issueOf('look');
    Object.assign(issue, { comments, labels: [...issue.labels, 'status:in-review'] });
  }

  function givenSubmitted(settings = {}) {
    const { story, hub } = givenGitHub(PLAN, { settings: { collaborators, ...settings } });
    hub.settle();
    submit(hub, 'A first sketch.');
    story.deliver(hub.read());
    return { story, hub };
  }

  it('goes round the review loop, and reaches its dependents', () => {
    const { story, hub } = givenSubmitted();
    expect(story.job('ReviewChange look').input.deliverable).toBe('A first sketch.');
    story.finish('ReviewChange look', rejected);
    hub.settle();
    expect(story.task('look').reviews).toHaveLength(1);
    expect(story.task('look').waitingFor).toMatch(/octocat to set issue #\d+ to status:in-review/);
    expect(hub.issueOf('look').labels).not.toContain('status:in-review');

    submit(hub, 'A better sketch.');
    hub.settle('RunTurn page');
    expect(story.job('RunTurn page').input.brief.designs).toEqual(['From look: A better sketch.']);
  });

  it('is reviewed once, though the verdict comes before Bloom has touched the label', () => {
    const { story, hub } = givenSubmitted();
    const [early, job] = [hub.read(), story.job('ReviewChange look')];
    story.world.retire(job);
    story.deliver(story.world.perform(job, rejected));
    story.deliver(early);
    hub.settle();
    expect(story.all('DeliverableSubmitted')).toHaveLength(1);
  });

  it('is never done on a label alone', () => {
    const { story, hub } = givenSubmitted({ review: 'none' });
    hub.settle();
    expect(story.task('look').stage).toBe('awaiting_client');
  });

  it('is not taken from a task whose dependencies are open', () => {
    const { story, hub } = givenGitHub(PLAN, { settings: { collaborators } });
    hub.settle();
    hub.issueOf('page').labels.push('status:in-review');
    hub.settle();
    expect(story.all('DeliverableSubmitted')).toEqual([]);
  });
});

describe('design surfaces', () => {
  const settings = { designSurfaces: ['asset_render'] };
  const picture = { title: 'List', study: 'A', image: { name: 'a', size: 1 }, url: null };

  it('delay nothing, and post their pictures when they come', () => {
    const { story, hub } = givenGitHub(PLAN, { settings });
    hub.settle('ShowStudies look');
    expect(story.project.status).toBe('done');
    story.finish('ShowStudies look', { result: { pictures: [picture], note: '' } });
    hub.settle();
    expect(hub.posts.at(-1).body).toMatch(/Blender has given 1 picture/);
  });

  it('leave the studies standing when they fail, and ask nothing', () => {
    const story = givenTasks(PLAN, { settings });
    story.finish('ShowStudies look', { failure: { kind: 'setup', message: 'No Blender.' } });
    story.run();
    expect(story.questions).toEqual([]);
    expect(story.task('look').design.surfaces).toMatchObject([
      { status: 'failed', note: 'No Blender.' },
    ]);
  });

  it('drop their work on studies that have been replaced', () => {
    const story = givenTasks(PLAN, { settings: { ...settings, ...GATED } });
    const old = story.runUntil('ShowStudies look');
    story.answer('no: darker');
    const current = story.runUntil('ShowStudies look');
    expect(current.input.hash).not.toBe(old.input.hash);
    story.deliver(story.world.perform(old, { result: { pictures: [picture], note: '' } }));
    expect(story.task('look').design.surfaces).toMatchObject([{ status: 'pending' }]);
  });
});
