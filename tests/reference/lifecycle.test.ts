import { readFileSync } from 'node:fs';
import { bundledLifecycle, checkLifecycle } from '@bloom/domain';
import { expect, it } from 'vitest';
import { z } from 'zod';

const read = (name) => readFileSync(new URL(`../../${name}`, import.meta.url), 'utf8');

function changed(change) {
  const graph = structuredClone(bundledLifecycle);
  change(graph);
  return graph;
}

it('finds no problem in the bundled lifecycle, and would find one', () => {
  expect(checkLifecycle(bundledLifecycle)).toEqual([]);
  expect(checkLifecycle(changed(({ nodes }) => nodes.planning.writes.pop()))).toEqual([
    'planning: undeclared write to "feedback"',
  ]);
});

it('publishes a schema that takes the bundled lifecycle, and refuses a misspelt one', () => {
  const schema = z.fromJSONSchema(JSON.parse(read('schemas/lifecycle.schema.json')));
  expect(schema.safeParse(bundledLifecycle).error).toBeUndefined();
  const misspelt = changed(({ nodes }) => (nodes.planning.type = 'agnet'));
  expect(schema.safeParse(misspelt).success).toBe(false);
});

it("makes a lifecycle that can run from the manual's example", () => {
  const [, example] = /```json\n(.*?)```/s.exec(read('docs/lifecycle.md'));
  const nodes = JSON.parse(example);
  expect(Object.keys(nodes)).toContain('spend_approval');
  expect(checkLifecycle(changed((graph) => Object.assign(graph.nodes, nodes)))).toEqual([]);
});
