import { expect, it } from 'vitest';
import { z } from 'zod';
import * as replies from './replies.ts';

// A scripted server takes any schema. These are the limits that the real API sets.
it.each(Object.entries(replies))('%s is a schema that providers can enforce', (_, schema) => {
  const nodes = [];
  const text = JSON.stringify(z.toJSONSchema(schema), (_, node) => (nodes.push(node), node));
  expect(text).not.toMatch(/"(\$ref|oneOf|not|propertyNames)":/);
  for (const object of nodes.filter((node) => node?.type === 'object')) {
    expect(object.required).toEqual(Object.keys(object.properties));
    expect(object.additionalProperties).toBe(false);
  }
  const unions = nodes.filter((node) => node?.anyOf || Array.isArray(node?.type));
  expect(unions.length).toBeLessThanOrEqual(16);
});
