import { DecisionDraft, DecisionStatus } from '@bloom/contracts';
import { stringify } from 'yaml';
import { z } from 'zod';
import { escape, reference, unescape } from './escaping.ts';
import type { Parts } from './front-matter.ts';

const SECTIONS = ['Context', 'Decision', 'Alternatives', 'Consequences'] as const;

const keyOf = (name: string) => name.toLowerCase() as Lowercase<(typeof SECTIONS)[number]>;

const HEADING = new RegExp(`^##[ \\t\\u00a0]+(${SECTIONS.join('|')})[ \\t\\u00a0]*$`, 'gim');

/** `parseRecord` gives `record` back exactly, whatever its text. Its number is in its file's name. */
export function renderRecord(record: DecisionDraft): string {
  const { date, affects, supersedes, motivates, derivesFrom } = record;
  const edges = stringify(
    { date, affects, supersedes, motivates, derives_from: derivesFrom },
    {
      defaultKeyType: 'PLAIN',
      defaultStringType: 'QUOTE_DOUBLE',
      doubleQuotedAsJSON: true,
      aliasDuplicateObjects: false,
    },
  );
  const sections = SECTIONS.flatMap((name) => [
    `## ${name}`,
    escape(record[keyOf(name)]).replace(HEADING, (line) => reference('#') + line.slice(1)),
  ]);
  const title = `# ${escape(record.title).replaceAll('\n', reference)}`;
  const parts = [`---\nstatus: ${record.status}\n${edges}---`, title, ...sections];
  return `${parts.filter((part) => part !== '').join('\n\n')}\n`;
}

/** People edit these files too, and leave a key out, or empty, or give one value for a list. */
const Nothing = z.enum(['', 'null', '~']).nullish();
const List = z.union([
  z.array(z.string()),
  Nothing.transform(() => []),
  z.string().transform((one) => [one]),
]);

const FrontMatter = z.object({
  status: z.string().toLowerCase().pipe(DecisionStatus),
  date: z.string().default(''),
  affects: z
    .object({ paths: List.default([]), requirements: List.default([]) })
    .or(Nothing.transform(() => ({ paths: [], requirements: [] })))
    .default({ paths: [], requirements: [] }),
  supersedes: List.default([]),
  motivates: List.default([]),
  derives_from: DecisionDraft.shape.derivesFrom.or(Nothing.transform(() => null)),
});

/** A record is Bloom's if its front matter has `derives_from`. */
export function parseOwn({ fields, body }: Parts): DecisionDraft | null {
  const front = fields && 'derives_from' in fields && FrontMatter.safeParse(fields).data;
  const [preamble = '', ...rest] = body.split(HEADING);
  const title = unescape(/^#[ \t\u00a0](.*)$/m.exec(preamble)?.[1] ?? '');
  if (!front || title === '') return null;

  const sections = { context: '', decision: '', alternatives: '', consequences: '' };
  for (let at = 0; at < rest.length; at += 2) {
    const key = keyOf(rest[at] ?? '');
    sections[key] = [sections[key], unescape(rest[at + 1] ?? '')].filter(Boolean).join('\n\n');
  }
  const { derives_from: derivesFrom, ...edges } = front;
  return { title, ...sections, ...edges, derivesFrom };
}

/** For one of Bloom's records. Only the word changes: comments and line endings stay. */
export const withStatus = (text: string, status: DecisionStatus) =>
  text.replace(/^(["']?status["']?[ \t]*:\s*["']?)\w+/m, `$1${status}`);
