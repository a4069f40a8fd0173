import { ProjectSettings } from '@bloom/contracts';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { givenIdea, SHOP } from '../../fixtures/story.ts';
import { lifecycleActions as actions } from './actions.ts';
import { whyBuiltInOnly } from './delegation.ts';
import { describeNode } from './delegation.ts';
import { bundledLifecycle, loadLifecycle } from '../setup/setup.ts';

const { graph } = loadLifecycle();
const PILOT = { runtime: 'openclaw_pilot', autoApprove: true };
const types = (story) => story.all('JobRequested').map(({ type }) => type);

function switchBack(story) {
  const settings = ProjectSettings.parse({ ...story.state.settings, runtime: 'builtin' });
  story.when('Configure', { settings, repos: [SHOP], guidance: '' });
}

describe('the capability policy', () => {
  it('lets two nodes of the bundled graph leave Bloom', () => {
    const runs = Object.keys(graph.nodes).flatMap((name) => describeNode(graph, name, 1) ?? []);
    const allowed = runs.filter((run) => !whyBuiltInOnly(run));
    expect(allowed.map(({ node }) => node)).toEqual(['prd_authoring', 'track_progress']);
  });

  it.each([
    [{ type: 'mapped' }, /type mapped/],
    [{ action: 'write_plan' }, /does write_plan/],
    [{ sideEffects: 'external' }, /side effects "external"/],
    [{ writes: ['prd', 'approved'] }, /may not write to approved/],
    [{ node: 'constructor' }, /outside the pilot/],
  ])('keeps prd_authoring with %o', (change, why) => {
    expect(whyBuiltInOnly({ ...describeNode(graph, 'prd_authoring', 1), ...change })).toMatch(why);
  });

  it('lets no graph hand out an approval, a plan or an outside effect', () => {
    const node = fc.record({
      type: fc.constantFrom('agent', 'tool', 'mapped'),
      action: fc.constantFrom(...Object.keys(actions)),
      writes: fc.subarray(['prd', 'feedback', 'finished', 'approved', 'plan'], { maxLength: 2 }),
    });
    const property = fc.property(
      fc.constantFrom('prd_authoring', 'track_progress'),
      node,
      (name, each) => {
        if (whyBuiltInOnly(describeNode({ nodes: { [name]: each } }, name, 1))) return;
        expect(['write_prd', 'track_progress']).toContain(each.action);
        expect(each.writes.filter((channel) => ['approved', 'plan'].includes(channel))).toEqual([]);
      },
    );
    fc.assert(property, { seed: 10, numRuns: 2000 });
  });
});

describe('a project under openclaw_pilot', () => {
  it('offers those two nodes, and ends as it would without', () => {
    const [pilot, builtin] = [PILOT, { autoApprove: true }].map((settings) =>
      givenIdea({ settings }),
    );
    expect(pilot.runUntil('WritePrd').input.run).toMatchObject({ node: 'prd_authoring', visit: 1 });
    expect(builtin.runUntil('WritePrd').input.run).toBeUndefined();
    pilot.run();
    builtin.run();

    expect(types(pilot)).toContain('TrackProgress');
    expect(types(builtin)).not.toContain('TrackProgress');
    expect(pilot.project.status).toBe('done');
    expect(pilot.state.runs.lifecycle.channels).toEqual(builtin.state.runs.lifecycle.channels);
  });

  it("keeps a node to which the project's graph gives more to write", () => {
    const own = structuredClone(bundledLifecycle);
    own.nodes.prd_authoring.writes.push('approved');
    expect(
      givenIdea({ settings: PILOT, graph: own }).runUntil('WritePrd').input.run,
    ).toBeUndefined();
  });

  it('takes no word for what has finished, and looks again at what was left out', () => {
    const story = givenIdea({ settings: PILOT });
    story.finish('TrackProgress', { result: { finished: ['invented'], settled: true } });
    expect(story.all('MilestoneFinished')).toEqual([]);

    story.run();
    expect(story.project).toMatchObject({ status: 'done', milestones: [{ finished: true }] });
  });

  it.each([
    ['waits for the gateway', (story) => story.runUntil('TrackProgress')],
    [
      'has given up on it',
      (story) => story.finish('TrackProgress', { failure: { kind: 'setup', message: 'No tool.' } }),
    ],
  ])('loses nothing when it is switched back as it %s', (_, stall) => {
    const story = givenIdea({ settings: PILOT });
    stall(story);
    switchBack(story);
    story.run();

    expect(story.questions).toEqual([]);
    expect(story.project.status).toBe('done');
    expect(story.all('MilestoneFinished')).toHaveLength(1);
  });
});
