import { expect, it } from 'vitest';
import { flowOf, lineageOf } from './lineage.ts';

it('leads from a commit back to its reasons, and not across to other work', () => {
  const edges = [
    'task:a serves requirement:R1',
    'task:b serves requirement:R1',
    'task:b depends_on task:a',
    'decision:d affects requirement:R1',
    'task:a built_on decision:d',
    'change:1 delivers task:a',
    'change:1 lands commit:c',
    'commit:c touches file:x',
  ].map((line) => {
    const [from, type, to] = line.split(' ');
    return { from, type, to };
  });
  const ids = new Set(edges.flatMap(({ from, to }) => [from, to]));
  const { links } = flowOf({
    edges,
    nodes: [...ids].map((id) => ({ id, type: id.split(':')[0] })),
  });
  expect([...lineageOf(links, 'commit:c')].sort()).toEqual([
    'commit:c',
    'decision:d',
    'requirement:R1',
    'task:a',
  ]);
});

it('puts a decision a column before the one that supersedes it, and draws no ring', () => {
  const linksOf = (...lines) => {
    const edges = lines.map((line) => {
      const [from, type, to] = line.split(' ');
      return { from, type, to };
    });
    const ids = new Set(edges.flatMap(({ from, to }) => [from, to]));
    const nodes = [...ids].map((id) => ({ id, type: id.split(':')[0] }));
    return flowOf({ edges, nodes }).links;
  };
  expect(
    linksOf(
      'decision:new supersedes decision:old',
      'decision:new affects requirement:R1',
      'task:a built_on decision:old',
    ),
  ).toEqual([
    { from: 'decision:old', to: 'decision:new', span: 1, supersedes: true },
    { from: 'requirement:R1', to: 'decision:new', span: 2 },
    { from: 'decision:old', to: 'task:a', span: 2 },
  ]);
  expect(linksOf('decision:a supersedes decision:b', 'decision:b supersedes decision:a')).toEqual(
    [],
  );
});
