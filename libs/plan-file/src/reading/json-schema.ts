import { z } from 'zod';
import { TasksFile } from './schema.ts';

type Json = z.core.JSONSchema.BaseSchema;

/** Bloom reads every scalar as text, where an editor sees `id: 7` as a number and `key:` as null. */
function asEditorsRead(schema: Json): Json {
  const { description, ...rest } = schema;
  const described = description === undefined ? {} : { description };
  switch (schema.type) {
    case 'string':
      return schema.enum ? schema : { ...schema, type: ['string', 'number'] as never };
    case 'array': {
      const item = asEditorsRead(schema.items as Json);
      const list = { ...rest, items: item };
      const isText = (schema.items as Json).type === 'string';
      return { ...described, ...(isText ? { anyOf: [list, asEditorsRead(TEXT)] } : list) };
    }
    case 'object': {
      const properties = Object.entries(schema.properties as Record<string, Json>).map(
        ([key, value]) => {
          const typed = asEditorsRead(value);
          return [key, schema.required?.includes(key) ? typed : orEmpty(typed)] as const;
        },
      );
      return { ...schema, properties: Object.fromEntries(properties) };
    }
    default:
      return schema;
  }
}

const TEXT: Json = { type: 'string' };

function orEmpty({ description, ...schema }: Json): Json {
  const anyOf = [...(schema.anyOf ?? [schema]), { type: 'null' } as const];
  return description === undefined ? { anyOf } : { description, anyOf };
}

/** What schemas/tasks.schema.json holds. */
export function tasksJsonSchema(): Json {
  const { definitions, ...file } = z.toJSONSchema(TasksFile, { io: 'input', target: 'draft-7' });
  // Zod numbers the one recursive definition; its name shows in editors.
  const [[name, task]] = Object.entries(definitions as Record<string, Json>) as [[string, Json]];
  const schema = {
    $schema: file.$schema,
    title: 'Bloom plan file',
    ...asEditorsRead(file),
    definitions: { task: asEditorsRead(task) },
  };
  return JSON.parse(JSON.stringify(schema).replaceAll(`/${name}"`, '/task"')) as Json;
}
