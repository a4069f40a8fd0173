import { describe, expect, it } from 'vitest';
import { essay, vocabulary } from './fixtures/essay.ts';
import { loadGraph } from './load.ts';

const load = (change) => loadGraph(essay(change), vocabulary);
const later = (next) => ({ mvp: false, type: 'tool', action: 'not_written_yet', next });

describe('the validator', () => {
  it('passes a graph with all five types of node', () => {
    expect(Object.values(load().graph.nodes).map(({ type }) => type)).toEqual([
      'agent',
      'mapped',
      'human',
      'event_wait',
      'tool',
    ]);
  });

  it.each([
    [(g) => (g.nodes.wait.next = [{ to: 'end' }]), 'publish: unreachable from "write"'],
    [(g) => (g.start = 'begin'), 'start: there is no node "begin"'],
    [(g) => (g.nodes.publish.next = [{ to: 'ned' }]), 'publish: there is no node "ned"'],
    [
      (g) => (g.nodes.publish.next = [{ to: 'constructor' }]),
      'publish: there is no node "constructor"',
    ],
    [(g) => (g.nodes.publish.next = [{ to: 'publish' }]), 'publish: no path leads on to "end"'],
    [(g) => (g.nodes.end = g.nodes.publish), 'end: this name is kept for the end of a run'],
    [(g) => g.nodes.write.writes.push('notes'), 'write: unknown channel "notes"'],
    [(g) => delete g.channels.topic, 'write: unknown channel "topic"'],
    [(g) => (g.nodes.proofread.over = 'pages'), 'proofread: unknown channel "pages"'],
    [(g) => (g.nodes.approve.show = 'pages'), 'approve: unknown channel "pages"'],
    [(g) => g.nodes.write.writes.pop(), 'write: undeclared write to "drafts"'],
    [(g) => delete g.nodes.approve.writes, 'approve: undeclared write to "approved"'],
    [
      (g) => (g.nodes.write.action = 'print'),
      'write: unknown agent action "print"; there are draft',
    ],
    [(g) => (g.nodes.wait.event = 'rain'), 'wait: unknown event "rain"; there are paper'],
    [
      (g) => (g.nodes.wait.next[0].when = 'approved'),
      'wait: its last edge is the way out, and must have no guard',
    ],
    [
      (g) => delete g.nodes.approve.next[1].when,
      'approve: the edges after "write" are never taken',
    ],
    [(g) => (g.channels.drafts.initial = '0'), 'drafts: "add" must start from a number'],
    [(g) => (g.channels.remarks.initial = {}), 'remarks: "append" must start from a list'],
    [(g) => (g.channels.facts.initial = []), 'facts: "merge" must start from an object'],
    [(g) => (g.channels.in = { reducer: 'add' }), 'in: guards keep this name; choose another'],
    [(g) => (g.channels.list = { reducer: 'add' }), 'list: guards keep this name; choose another'],
    [(g) => (g.channels.myNotes = { reducer: 'add' }), 'channels.myNotes: Use lower_snake_case'],
    [(g) => (g.nodes.wait.nxet = []), 'nodes.wait: Unrecognized key: "nxet"'],
  ])('names the fault in %s', (change, problem) => {
    expect(load(change).problems).toContain(problem);
  });

  it.each([
    ['aproved', 'Unknown variable: aproved'],
    ['drafts <', 'Unexpected token: EOF'],
    ['size(chapters)', 'it gives int, not true or false'],
    ['drafts = 3', 'Unexpected character: ='],
  ])('says what is wrong with the guard %s', (when, why) => {
    expect(load((g) => (g.nodes.approve.next[0].when = when))).toEqual({
      problems: [`approve: bad guard "${when}": ${why}`],
    });
  });

  it('names every problem at once, and none that only follows from another', () => {
    const { problems } = load((g) => {
      g.nodes.write.writes = ['chapters', 'notes'];
      g.nodes.wait.next = [{ to: 'pubish' }];
    });
    expect(problems).toEqual([
      'write: unknown channel "notes"',
      'write: undeclared write to "drafts"',
      'wait: there is no node "pubish"',
    ]);
  });

  it.each([null, [], 'graph'])('refuses %j', (json) => {
    expect(loadGraph(json, vocabulary).problems).toEqual([
      expect.stringMatching(/^graph: .*expected object/),
    ]);
  });

  it('refuses a value that is nested past all reason', () => {
    const deep = JSON.parse('['.repeat(20_000) + ']'.repeat(20_000));
    expect(load((g) => (g.channels.topic.initial = deep))).toEqual({
      problems: ['graph: it is nested more than 50 deep'],
    });
  });
});

describe('"mvp": false', () => {
  it('leaves nodes out, and joins their neighbours along the unguarded edges', () => {
    const { graph } = load((g) => {
      g.start = 'research';
      g.nodes.research = later([{ to: 'write' }]);
      g.nodes.wait.next = [{ to: 'translate' }];
      g.nodes.translate = later([{ when: 'approved', to: 'write' }, { to: 'bind' }]);
      g.nodes.bind = later([{ to: 'publish' }]);
    });
    expect(graph).toEqual(load().graph);
  });

  it('names a node that only a node left out could reach', () => {
    const { problems } = load((g) => {
      g.nodes.wait = later([{ when: 'approved', to: 'publish' }, { to: 'end' }]);
    });
    expect(problems).toEqual(['publish: unreachable from "write" once "mvp": false nodes are out']);
  });

  it('still checks the guards of a node left out', () => {
    const { problems } = load((g) => {
      g.nodes.wait = later([{ when: 'sunny', to: 'end' }, { to: 'publish' }]);
    });
    expect(problems).toEqual(['wait: bad guard "sunny": Unknown variable: sunny']);
  });
});
