import { expect, it } from 'vitest';
import { z } from 'zod';
import { tasksJsonSchema } from './json-schema.ts';

it('lets an editor accept a numeric id and an empty value, and mark a wrong type', () => {
  const { definitions, ...schema } = tasksJsonSchema();
  // Zod builds patterns without the `u` flag that editors use.
  delete definitions.task.properties.id.pattern;
  const { safeParse } = z.fromJSONSchema({ ...schema, definitions });
  const accepts = (task) => safeParse({ tasks: [{ id: 7, title: 'T', ...task }] }).success;

  expect(accepts({ instructions: null, acceptance_criteria: 'One', subtasks: [] })).toBe(true);
  expect(accepts({ checkpoint: 'perhaps' })).toBe(false);
  expect(accepts({ subtasks: [{ id: 8 }] })).toBe(false);
});
