import { z } from 'zod';

/** What this Bloom would misread. Nothing may skip it, or take it for a damaged message. */
export class NewerLogError extends Error {
  constructor(readonly what: string) {
    super(`The log holds ${what}, which a newer Bloom wrote. Upgrade Bloom to read it.`);
    this.name = 'NewerLogError';
  }
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

/** The path of the first field that parsing dropped. */
function droppedField(stored: unknown, read: unknown): string | undefined {
  if (stored === read || !isObject(stored) || !isObject(read)) return undefined;
  for (const key in stored) {
    if (stored[key] !== undefined && !(key in read)) return key;
    const below = droppedField(stored[key], read[key]);
    if (below !== undefined) return `${key}.${below}`;
  }
  return undefined;
}

/**
 * Parses what a Bloom validated as it wrote. Schemas only ever gain fields and choices, so one that
 * is unknown here came from a newer Bloom, though the version is the same.
 */
export function parseKnown<T>(schema: z.ZodType<T>, stored: unknown, name: string): T {
  const { data, error } = schema.safeParse(stored);
  if (error) {
    const choice = error.issues.find(({ code }) =>
      ['invalid_value', 'invalid_union'].includes(code),
    );
    if (!choice) throw error;
    throw new NewerLogError(`an unknown ${z.core.toDotPath(choice.path)} in ${name}`);
  }
  const field = droppedField(stored, data);
  if (field !== undefined) throw new NewerLogError(`the field ${field} of ${name}`);
  return data;
}
