import { loadYaml } from '@bloom/settings';
import { z } from 'zod';

export type Fields = Record<string, unknown>;

const FRONT_MATTER = /^\s*---[ \t]*\n((?:[^\n]*\n)*?)---[ \t]*(?:\n|$)/;
const Fields = z.record(z.string(), z.unknown());

/** Aliases are refused, as a few lines of them can stand for gigabytes. */
function parse(yaml: string): Fields | undefined {
  try {
    return Fields.parse(loadYaml(yaml, { maxDepth: 32, maxAliasCount: 0 }));
  } catch {
    return undefined;
  }
}

/** Claude Code takes `description: Use when: …` and `paths: *.ts`, which are not YAML, as text. */
function parseEach(head: string): Fields {
  const fields = head.split(/^(?=[\w-]+:)/m).flatMap((entry) => {
    const [, name, rest = ''] = /^([\w-]+):(.*)$/s.exec(entry) ?? [];
    const quoted = entry.replace(/^( *- +)(\*.*)$/gm, (_, dash: string, glob: string) =>
      dash.concat(JSON.stringify(glob.trim())),
    );
    return name ? Object.entries(parse(quoted) ?? { [name]: rest.trim() }) : [];
  });
  return Object.fromEntries(fields);
}

export function splitFrontMatter(text: string): { fields: Fields; body: string } {
  const [whole = '', head = ''] = FRONT_MATTER.exec(text) ?? [];
  return { fields: parse(head) ?? parseEach(head), body: text.slice(whole.length) };
}

/**
 * There is always front matter, so that no body can pass for it. Each value is one line of JSON in
 * plain ASCII, with no `---`, so that no value can end it or add a field, whatever parses it.
 */
export function withFrontMatter(fields: Fields, body: string): string {
  const escaped = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const lines = Object.entries({ ...fields, 'written-by': 'bloom' })
    .filter(([, value]) => value !== undefined && value !== null)
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
    .map((line) => line.replace(/[^ -~]|-(?=-)/g, escaped));
  return `---\n${lines.join('\n')}\n---\n${body}`;
}

export const picked = (fields: Fields, names: readonly string[]): Fields =>
  Object.fromEntries(names.flatMap((name) => (name in fields ? [[name, fields[name]]] : [])));

/** A `paths` field: a list of globs, or one line of them with commas between. */
export function globsIn(paths: unknown): string[] {
  const listed = z.union([z.string(), z.array(z.string())]).safeParse(paths).data ?? [];
  return [listed]
    .flat()
    .flatMap((line) => line.match(/(?:\{[^{}]*\}|[^,])+/g) ?? [])
    .flatMap((glob) => glob.trim() || []);
}

/** The same globs as seen from the repo's top, if they were written in `folder`. None means all of it. */
export function globsFromTop(folder: string, globs: string[]): string[] | undefined {
  if (folder === '.') return globs.length > 0 ? globs : undefined;
  // As in a `.gitignore`, but Claude Code also splits at commas and expands braces.
  const top = folder.replace(/[[\]{},*\\!#]/g, '?');
  const below = (glob: string) => (/\/./.test(glob) ? glob.replace(/^\.?\//, '') : `**/${glob}`);
  return (globs.length > 0 ? globs.map(below) : ['*']).map((glob) => `${top}/${glob}`);
}
