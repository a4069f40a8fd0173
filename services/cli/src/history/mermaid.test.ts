import fc from 'fast-check';
import { expect, it } from 'vitest';
import { oneLine } from '../terminal/index.ts';
import { fitted, mermaid } from './mermaid.ts';

const node = (type, name, label = name) => ({ id: `${type}:${name}`, type, label, status: null });

it('keeps any label as text', () => {
  const pieces = [
    '"]',
    '\n',
    '<img src=x>',
    '%%{init}%%',
    '`',
    '#35;',
    'direction TB',
    '**',
    'é',
    '日',
    '1. ',
  ];
  const labels = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string({ maxLength: 5 })), {
    maxLength: 5,
  });
  const isText = (parts) => {
    const label = `${parts.join('')}x`;
    const lines = mermaid({ nodes: [node('task', label)], edges: [] }).split('\n');
    const [, written] = /^ {2}n0\["((?:[\p{L}\p{N} ,./-]|#\d+;)+)"\]$/u.exec(lines[1]);
    expect(lines).toHaveLength(3);
    expect(written).not.toMatch(/direction |^\d+\.|^-/);
    expect(written.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(code))).toBe(
      oneLine(label),
    );
  };
  fc.assert(fc.property(labels, isText), { seed: 6 });
});

it('leaves out the files of a graph that is too large to draw', () => {
  const files = Array.from({ length: 500 }, (_, n) => node('file', `f${n}`));
  const lands = { from: 'change:c', type: 'lands', to: 'commit:c' };
  const edges = [lands, ...files.map(({ id }) => ({ from: 'commit:c', type: 'touches', to: id }))];
  const kept = [node('change', 'c'), node('commit', 'c')];

  expect(fitted({ nodes: [...kept, ...files], edges })).toEqual({
    nodes: kept,
    edges: [lands],
    leftOut: ['file'],
  });
});
