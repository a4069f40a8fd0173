import { z } from 'zod';
import { toDotPath } from 'zod/v4/core';
import { type FileProblem, isError, nearest } from './problems.ts';
import type { YamlFile } from './read.ts';
import { withStrayText } from './stray-text.ts';
import { isMapping, type YamlPath } from './value.ts';

const FLAGS = new Map([
  ...['true', 'yes', 'on'].map((word) => [word, true] as const),
  ...['false', 'no', 'off'].map((word) => [word, false] as const),
]);

const fromText = <S extends z.ZodType>(convert: (text: string) => unknown, schema: S) =>
  z.preprocess((value) => (typeof value === 'string' ? convert(value.trim()) : value), schema);

const fold = (word: string) => word.toLowerCase().replace(/[\s_-]+/g, '-');

/** Zod schemas for `YamlFile.value`, in which every scalar is text. */
export const field = {
  text: z.string().trim(),
  /** Plain decimals only: `1,000` and `1,5` mean different numbers to different people. */
  number: <S extends z.ZodType<number>>(schema: S) =>
    fromText(
      (text) =>
        /^[+-]?(\d[\d_]*\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text)
          ? Number(text.replaceAll('_', ''))
          : text,
      schema,
    ),
  flag: fromText((text) => FLAGS.get(text.toLowerCase()) ?? text, z.boolean()),
  /** One of `words`, in any case and with spaces, hyphens or underscores. */
  word: <const W extends string>(words: readonly W[]) =>
    fromText((text) => words.find((word) => fold(word) === fold(text)) ?? text, z.enum(words)),
  /** A single item needs no brackets. */
  list: <S extends z.ZodType>(item: S) => fromText((text) => [text], z.array(item)),
  /**
   * Keys outside `shape` become warnings in `checkYaml`, which names the nearest known key.
   * `elsewhere` has the hint for each key that belongs in another part of the file.
   */
  mapping: <Shape extends z.ZodRawShape>(shape: Shape, elsewhere?: ReadonlyMap<string, string>) =>
    z.preprocess((value) => {
      for (const key of isMapping(value) ? Object.keys(value) : []) {
        if (!Object.hasOwn(shape, key))
          unknownKeys?.push({ owner: value, key, shape, hint: elsewhere?.get(key) });
      }
      return value;
    }, z.object(shape)),
};

interface UnknownKey {
  owner: unknown;
  key: string;
  shape: z.ZodRawShape;
  hint?: string;
}

/** Zod has no warnings, so the one synchronous parse in `checkYaml` collects them here. */
let unknownKeys: UnknownKey[] | undefined;

/**
 * Parses a file's value, an empty file counting as `{}`, and gives every problem at once, in the
 * order of the file. `data` is undefined if any is an error.
 */
export function checkYaml<S extends z.ZodType>(
  yaml: YamlFile,
  schema: S,
): { data: z.output<S> | undefined; problems: FileProblem[] } {
  if (yaml.value === undefined && yaml.problems.length > 0) {
    return { data: undefined, problems: withStrayText(yaml.problems, yaml) };
  }
  const unknown: UnknownKey[] = (unknownKeys = []);
  const parsed = schema.safeParse(yaml.value ?? {}, { error: wording });
  unknownKeys = undefined;
  const problems: FileProblem[] = [
    ...yaml.problems,
    ...(parsed.error?.issues ?? []).map(({ path, message }) => ({
      severity: 'error' as const,
      ...yaml.locate(path),
      message: `${nameOf(path)}: ${message.replace(/(?<![.?])$/, '.')}`,
    })),
    ...unknown.filter(({ key }) => !key.startsWith('x-')).map((found) => warnOf(yaml, found)),
  ];
  return {
    data: problems.some(isError) ? undefined : parsed.data,
    problems: withStrayText(problems, yaml),
  };
}

function warnOf(yaml: YamlFile, { owner, key, shape, hint }: UnknownKey): FileProblem {
  const meant = nearest(key, Object.keys(shape));
  return {
    severity: 'warning',
    ...yaml.locate([key], owner),
    message: `The key ${quote(key)} is unknown, and is ignored.`,
    hint:
      hint ??
      (meant ? `Did you mean "${meant}"?` : `The keys are ${Object.keys(shape).join(', ')}.`),
  };
}

const nameOf = (path: YamlPath) => (path.length === 0 ? 'The file' : toDotPath(path));

const quote = (text: string) => JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);

const KINDS: Record<string, string> = {
  string: 'text (put it in quotes if it holds ": " or starts with a bracket)',
  number: 'a number in digits, such as 50 or 2.5',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list, with "- " before each item',
  object: 'keys and values, as "key: value"',
  record: 'keys and values, as "key: value"',
};

function shown(input: unknown): string {
  if (typeof input === 'string') return quote(input);
  if (Array.isArray(input)) return 'a list';
  return isMapping(input) ? 'keys and values' : String(input);
}

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'This is missing. Give it a value';
  const found = shown(issue.input);
  if (issue.code === 'invalid_type') {
    return `Found ${found}. Write ${KINDS[issue.expected] ?? issue.expected}`;
  }
  if (issue.code === 'invalid_value') return `Found ${found}. Use ${issue.values.join(' | ')}`;
  if (issue.code === 'too_small' && typeof issue.input === 'number') {
    return `Found ${found}. Use ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
  }
  return undefined;
}
