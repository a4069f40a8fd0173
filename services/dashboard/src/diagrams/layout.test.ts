import fc from 'fast-check';
import { expect, it } from 'vitest';
import { flowOf } from '../decisions/lineage.ts';
import { layOut } from './layout.ts';

const box = { width: 100, height: 40 };

it('gives each stage of the decision graph a column, with or without a decision on the way', () => {
  const edges = [
    ['decision:d', 'requirement:R1'],
    ['task:a', 'decision:d'],
    ['task:a', 'requirement:R2'],
    ['task:b', 'requirement:R3'],
  ].map(([from, to]) => ({ from, to }));
  const ids = [...new Set(edges.flatMap(({ from, to }) => [from, to]))];
  const { links } = flowOf({ edges, nodes: ids.map((id) => ({ id, type: id.split(':')[0] })) });
  const { nodes } = layOut({ direction: 'LR', box, nodes: ids, edges: links });
  const columns = new Set([...nodes].map(([id, { x }]) => `${id.split(':')[0]} ${x}`));
  expect([...columns].sort()).toEqual(['decision 140', 'requirement 0', 'task 280']);
});

it('bends an edge only between columns, so that none runs through a node', () => {
  const pair = fc.uniqueArray(fc.nat(11), { minLength: 2, maxLength: 2 });
  const property = fc.property(fc.array(pair, { minLength: 1, maxLength: 25 }), (pairs) => {
    const edges = pairs.map((ends) => ({
      from: `${Math.min(...ends)}`,
      to: `${Math.max(...ends)}`,
    }));
    const ids = [...new Set(pairs.flat().map(String))];
    const layout = layOut({ direction: 'LR', box, nodes: ids, edges });
    const hits = (left, right, y) =>
      [...layout.nodes.values()].filter(
        (node) =>
          node.x < right &&
          left < node.x + box.width &&
          (y === undefined || (node.y < y && y < node.y + box.height)),
      );
    for (const { path } of layout.edges.values()) {
      let x = parseFloat(path.slice(1));
      for (const leg of path.matchAll(/C\S+ \S+ (\S+),(\S+) H(\S+)/g)) {
        const [bent, y, end] = leg.slice(1).map(Number);
        expect([...hits(x, bent), ...hits(bent, end, y)]).toEqual([]);
        x = end;
      }
      expect([...layout.nodes.values()].map((node) => node.x)).toContain(x);
    }
  });
  fc.assert(property, { seed: 8, numRuns: 30 });
});
