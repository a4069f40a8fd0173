import { z } from 'zod';

export interface EventDefinition<Schema extends z.ZodObject = z.ZodObject> {
  about: string;
  schema: Schema;
  /** `upcasts[0]` turns version 1 into version 2, and so on, so their number gives the version. */
  upcasts: readonly ((older: unknown) => unknown)[];
}

/** Stored events never change: add an optional field, or a new version with an upcast. */
export function event<Shape extends z.ZodRawShape>(
  about: string,
  shape: Shape,
  upcasts: EventDefinition['upcasts'] = [],
): EventDefinition<z.ZodObject<Shape>> {
  return { about, schema: z.object(shape), upcasts };
}

export const versionOf = (definition: EventDefinition) => definition.upcasts.length + 1;

export function upcast(definition: EventDefinition, version: number, data: unknown): unknown {
  const current = definition.upcasts.slice(version - 1).reduce((older, up) => up(older), data);
  return definition.schema.parse(current);
}
