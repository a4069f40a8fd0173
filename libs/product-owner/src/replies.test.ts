import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { scriptedAdviser } from './fixtures/advisers.ts';
import { everyReply } from './fixtures/schemas.ts';

// A scripted server takes any schema. These are the limits that the real API sets.
it.each(everyReply)('%s is a schema that providers can enforce', (_, schema) => {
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

/** Each bound in a JSON Schema, with its place. Anthropic's SDK writes most into a description. */
function boundsIn(node, root = node, path = '') {
  if (node.$ref) return boundsIn(root.$defs[node.$ref.split('/').at(-1)], root, path);
  const own = ['minLength', 'maxLength', 'minItems', 'maxItems', 'pattern'].flatMap((name) => {
    const described = new RegExp(`${name}: (\\d+|".*?")[,}]`).exec(node.description ?? '')?.[1];
    const bound = described ?? JSON.stringify(node[name]);
    return bound ? [`${path} ${name} ${bound}`] : [];
  });
  const inner = [
    ...Object.entries(node.properties ?? {}),
    ...[node.items ?? [], node.anyOf ?? []].flat().map((each) => ['', each]),
  ];
  return [...own, ...inner.flatMap(([name, each]) => boundsIn(each, root, `${path}/${name}`))];
}

it.each(everyReply)('every bound of %s reaches Anthropic', async (_, schema) => {
  const adviser = await scriptedAdviser({});
  await adviser.model.ask(
    { instructions: 'Reply.', background: '', prompt: 'Now.', schema },
    adviser,
  );
  const sent = adviser.requests[0].output_config.format.schema;
  expect(boundsIn(sent)).toEqual(boundsIn(z.toJSONSchema(schema)));
});

it('has every schema that a job asks for, so that none goes untested', () => {
  const folder = new URL('jobs/', import.meta.url);
  const asked = readdirSync(folder)
    .filter((name) => !name.endsWith('.test.ts'))
    .flatMap((name) => readFileSync(new URL(name, folder), 'utf8').match(/\bschema: .*/g) ?? [])
    .flatMap((line) => line.replace(/^schema: (.*\? )?/, '').match(/\w+/g));
  expect(new Set(asked)).toEqual(new Set(everyReply.map(([name]) => name)));
});
