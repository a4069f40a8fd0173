import { parse } from 'smol-toml';
import type { z } from 'zod';
import { readText } from '../files.ts';
import type { Site } from './part.ts';

/** It leaves out the parser's own words, which quote the file and so could quote a token. */
export const unreadable = (file: string) =>
  `${file} is not valid, so workspaces go without its settings. Run the tool that it is for to see why.`;

/** One of the owner's TOML files, or null where there is none to use. */
export function readToml<T>(file: string, schema: z.ZodType<T>, site: Site): T | null {
  const text = readText(file);
  try {
    return text === null ? null : schema.parse(parse(text));
  } catch {
    site.warn(unreadable(file));
    return null;
  }
}
