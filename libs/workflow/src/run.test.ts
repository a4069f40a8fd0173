import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { essay, vocabulary } from './fixtures/essay.ts';
import { loadGraph } from './load.ts';
import { currentNode, evolveRun, finishNode, openItems, startRun } from './run.ts';

const after = (run, events) => events.reduce(evolveRun, run);
const finish = (run, writes = {}) => after(run, finishNode(run, writes));
const finishItem = (run, item, writes) =>
  evolveRun(run, { type: 'ItemFinished', data: { item, writes } });
const started = (change, writes = { topic: 'moons' }) =>
  after(null, startRun(loadGraph(essay(change), vocabulary).graph, writes));

/** At `approve`, whose first edge has this guard. */
const guardedBy = (when, writes) =>
  finish(finish(started((g) => (g.nodes.approve.next[0].when = when), writes)));

describe('a run', () => {
  it('is suspended at each node until its caller finishes it', () => {
    let run = started();
    const types = [];
    for (const writes of [{ chapters: [], drafts: 1 }, {}, { approved: true }, {}, {}]) {
      types.push(currentNode(run).type);
      run = finish(run, writes);
    }
    expect(types).toEqual(['agent', 'mapped', 'human', 'event_wait', 'tool']);
    expect(run).toMatchObject({ node: null, channels: { topic: 'moons', approved: true } });
    expect(run.fault).toBeUndefined();
    expect(finishNode(run, {})).toEqual([]);
  });

  it('records what a node wrote and where that led', () => {
    expect(finishNode(started(), { drafts: 1 })).toEqual([
      { type: 'NodeFinished', data: { node: 'write', writes: { drafts: 1 } } },
      { type: 'NodeEntered', data: { node: 'proofread' } },
    ]);
  });

  it('resumes from stored events or a stored state as if it had never stopped', () => {
    const stored = (value) => JSON.parse(JSON.stringify(value));
    fc.assert(
      fc.property(fc.array(fc.boolean(), { maxLength: 12 }), (answers) => {
        const history = startRun(loadGraph(essay(), vocabulary).graph, { topic: 'moons' });
        let run = after(null, history);
        for (const approved of answers) {
          const writes = run.node === 'write' ? { drafts: 1 } : { approved };
          const events = finishNode(run, writes);
          expect(finishNode(stored(run), writes)).toEqual(events);
          history.push(...events);
          run = after(run, events);
        }
        expect(after(null, stored(history))).toEqual(run);
      }),
      { seed: 2 },
    );
  });

  it('ends with a fault when it has gone round too often', () => {
    let run = started((g) => (g.nodes.approve.next[1].when = 'true'));
    while (run.node) run = finish(run);
    expect(run.fault).toBe('It has come round to write 100 times.');
  });
});

describe('reducers', () => {
  it('start from nothing, or from the initial value', () => {
    expect(started(undefined, {}).channels).toEqual({
      topic: null,
      chapters: [],
      drafts: 0,
      remarks: [],
      facts: { pages: 1 },
      approved: false,
    });
  });

  it('replace, add, append and merge', () => {
    const first = { topic: 'a', drafts: 2, remarks: ['x', 'y'], facts: { by: 'me' } };
    const second = { topic: 'b', drafts: 3, remarks: 'z', facts: { pages: 9 }, unknown: 1 };
    expect(finish(started(undefined, first), second).channels).toEqual({
      topic: 'b',
      chapters: [],
      drafts: 5,
      remarks: ['x', 'y', 'z'],
      facts: { pages: 9, by: 'me' },
      approved: false,
    });
  });
});

describe('guards', () => {
  it.each([
    [{ approved: true, drafts: 1 }, 'wait'],
    [{ approved: false, drafts: 2 }, 'write'],
    [{ approved: false, drafts: 3 }, null],
  ])('take the first edge that holds after %j', (writes, node) => {
    expect(finish(guardedBy('approved'), writes).node).toBe(node);
  });

  it.each([
    'drafts == 2',
    'int(drafts) + 1 > 2',
    'topic.startsWith("moon") && size(remarks) == 1',
    'has(facts.pages) && !has(facts.cover)',
    'remarks.exists(remark, remark.level == "high")',
  ])('can say %s', (when) => {
    const writes = { topic: 'moons', drafts: 2, remarks: [{ level: 'high' }] };
    expect(finish(guardedBy(when, writes)).node).toBe('wait');
  });

  it.each([
    ['facts.cover == "red"', 'No such key: cover'],
    ['topic', 'it gives neither true nor false'],
  ])('end the run with a fault where %s cannot be judged', (when, why) => {
    expect(finish(guardedBy(when))).toMatchObject({
      node: null,
      fault: `The guard "${when}" of approve failed: ${why}`,
    });
  });
});

describe('a mapped node', () => {
  const proofreading = () => finish(started(), { chapters: ['a', 'b', 'c'], drafts: 1 });

  it('lists the items that are left', () => {
    expect(openItems(started())).toEqual([]);
    expect(openItems(finishItem(proofreading(), 1, {}))).toEqual([
      { index: 0, item: 'a' },
      { index: 2, item: 'c' },
    ]);
  });

  it("reduces in the list's order, however its items finish or repeat", () => {
    let run = proofreading();
    for (const item of [2, 0, 2, 1]) run = finishItem(run, item, { remarks: [item] });
    expect(run.channels.remarks).toEqual([]);
    expect(finish(run).channels.remarks).toEqual([0, 1, 2]);
  });

  it('starts afresh when the run comes back to it', () => {
    const rejected = finish(finish(finishItem(proofreading(), 0, {})), { approved: false });
    expect(openItems(finish(rejected, { chapters: ['d'] }))).toEqual([{ index: 0, item: 'd' }]);
  });
});
