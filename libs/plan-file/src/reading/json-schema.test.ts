import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { tasksJsonSchema } from './json-schema.ts';

const read = (path) => readFileSync(new URL(`../../../../${path}`, import.meta.url), 'utf8');

it('is published as it stands: `bloom validate --schema` prints what the file should hold', () => {
  expect(JSON.parse(read('schemas/tasks.schema.json'))).toEqual(tasksJsonSchema());
});

it('has no key that the manual lacks', () => {
  const keys = Object.keys(tasksJsonSchema().definitions.task.properties);
  expect(keys).toContain('subtasks');
  expect(keys.filter((key) => !read('docs/tasks-yaml.md').includes(`\`${key}\``))).toEqual([]);
});
