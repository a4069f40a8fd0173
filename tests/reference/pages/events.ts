import { eventGroups, versionOf } from '@bloom/contracts';
import * as contracts from '@bloom/contracts';
import { z } from 'zod';

const INTRODUCTION = `<!-- Written by \`npm run generate\`, from libs/contracts/src/events. Do not edit it. -->

# Events

Every event that the [log](../architecture.md#the-log) can hold. \`bloom events --json\` and the API's event streams give each as:

| Field | Meaning |
| --- | --- |
| \`position\` | The place in the log of its commit: the events of one decision share it |
| \`id\` | \`<position>.<index in the commit>\` |
| \`aggregate\` | \`project.<id>\`, \`queue.<id>\` or \`account.<id>\` |
| \`type\`, \`version\` | As below. An event stored under an older version is given in the current one |
| \`time\`, \`actor\` | When it was decided, and the person, agent or service that asked |
| \`causedBy\` | The id of the event that led to it or, with none, the key of its command |
| \`data\` | The fields below. \`?\` marks one that may be absent |
`;

/** Records that the contracts export are described once, under their names. */
const names = new Map(
  Object.entries(contracts)
    .filter(([, value]) => value instanceof z.ZodObject || value instanceof z.ZodDiscriminatedUnion)
    .map(([name, schema]) => [schema, name]),
);

/** A schema as a short type. `used` gathers the named records that it mentions. */
function typeOf(schema, used: Map<string, unknown>, spelledOut = false): string {
  const name = names.get(schema);
  if (name && !spelledOut) {
    used.set(name, schema);
    return name;
  }
  const { def } = schema;
  const inner = (other) => typeOf(other, used);
  switch (def.type) {
    case 'optional':
    case 'default':
    case 'prefault':
      return inner(def.innerType);
    case 'nullable':
      return `${inner(def.innerType)} | null`;
    case 'array':
      return /^[^{]* \| /.test(inner(def.element))
        ? `(${inner(def.element)})[]`
        : `${inner(def.element)}[]`;
    case 'record':
      return `{ [name]: ${inner(def.valueType)} }`;
    case 'object':
      return `{ ${fieldsOf(schema, used)
        .map(({ name, type }) => `${name}: ${type}`)
        .join(', ')} }`;
    case 'union':
      return def.options.map(inner).join(' | ');
    case 'enum':
      return schema.options.map((value) => JSON.stringify(value)).join(' | ');
    case 'literal':
      return def.values.map((value) => JSON.stringify(value)).join(' | ');
    case 'string':
      return schema.format === 'datetime' ? 'time' : 'string';
    case 'number':
      return schema.format === 'safeint' ? 'integer' : 'number';
    case 'boolean':
      return 'boolean';
    case 'pipe':
      return inner(def.out);
    default:
      return 'any';
  }
}

const fieldsOf = (schema, used) =>
  Object.entries<z.ZodType>(schema.shape).map(([name, field]) => ({
    name: field.def.type === 'optional' ? `${name}?` : name,
    type: typeOf(field, used),
  }));

const listOf = (schema, used) =>
  fieldsOf(schema, used)
    .map(({ name, type }) => `- \`${name}\`: \`${type}\``)
    .join('\n');

export function eventsPage(groups = eventGroups): string {
  const used = new Map();
  const parts = [INTRODUCTION];
  for (const [heading, events] of Object.entries(groups)) {
    parts.push(`## ${heading}`);
    for (const [type, event] of Object.entries(events)) {
      const about = `Version ${versionOf(event)}. ${event.about}`;
      parts.push(`### ${type}`, about, listOf(event.schema, used));
    }
  }

  // Describing one record can name another, which this loop then reaches too.
  const records = [];
  for (const [name, schema] of used) {
    const body = schema.shape
      ? listOf(schema, used)
      : `One of:\n\n${schema.options.map((one) => `- \`${typeOf(one, used, true)}\``).join('\n')}`;
    records.push(`### ${name}\n\n${body}`);
  }
  return [...parts, '## Records', ...records.sort()].join('\n\n');
}
