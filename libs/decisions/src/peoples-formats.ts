import type { DecisionRecord } from '@bloom/contracts';
import type { Parts } from './front-matter.ts';
import { outline, type Section } from './outline.ts';
import { scopeOf } from './scope.ts';
import { readStanding } from './standing.ts';

/** Every project on the repo keeps each record, and the file has the rest. */
const SECTION_CHARACTERS = 4000;

/** MADR's headings, from version 2 to 4, and those of Nygard's form, which adr-tools writes. */
const HEADINGS = {
  status: /^status$/,
  date: /^date$/,
  context: /^(context|problem statement|decision drivers)/,
  decision: /^(decisions?|decision outcome|outcome)$/,
  alternatives: /^(considered options|pros and cons|options|alternatives)/,
  consequences: /^(positive |negative )?consequences/,
  links: /^(links|more information)$/,
};
type Part = keyof typeof HEADINGS;

const plain = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}]+/gu, ' ')
    .trim();

/** A heading that names no part belongs to the part above it, if it is nested there. */
function gather(sections: Section[]): Partial<Record<Part, string>> {
  const parts: Partial<Record<Part, string>> = {};
  let open: { part: Part; level: number } | undefined;
  for (const { level, heading, lines } of sections) {
    const named = (Object.keys(HEADINGS) as Part[]).find((part) =>
      HEADINGS[part].test(plain(heading)),
    );
    const nested = open !== undefined && level > open.level;
    // An option's own "Consequences" are not the decision's.
    if (!nested || (named && open?.part !== 'alternatives')) open = named && { part: named, level };
    if (!open) continue;
    const before = parts[open.part];
    const labelled = before !== undefined || /^(positive|negative)/.test(plain(heading));
    const text = [before, labelled && `**${heading}**`, lines.join('\n').trim()];
    parts[open.part] = text.filter(Boolean).join('\n\n');
  }
  return parts;
}

const clipped = (text = '') =>
  text.length > SECTION_CHARACTERS ? `${text.slice(0, SECTION_CHARACTERS)}…` : text;

export type PeoplesRecord = Omit<DecisionRecord, 'id' | 'path'> & { supersededBy: string[] };

/** Gives the cause instead, where the file is no record. */
export function parsePeoples({ fields, head, body }: Parts): PeoplesRecord | string {
  const sections = outline(body);
  const top = sections.find(({ level }) => level === 1);
  const parts = gather(sections.filter((section) => section !== top));

  // Front matter is often not YAML, as in `status: [ADR-0005](…)`, so its lines are read too.
  const labelledLines = [...head.split('\n'), ...(top?.lines ?? [])];
  function field(name: string): string | undefined {
    const value = fields?.[name];
    if (typeof value === 'string') return value;
    const label = new RegExp(`^[-+*_\\s]{0,8}${name}[*_\\s]{0,4}:[*_]{0,2}(.*)`, 'i');
    return labelledLines.map((line) => label.exec(line)?.[1]).find((found) => found !== undefined);
  }

  const title = (top?.heading ?? field('title') ?? '')
    .replace(/^(?:adr[-_ ]?\d+\s*[.:–—-]?|\d+\s*[.:]|\d+\s+[–—-])\s+/i, '')
    .trim();
  const status = field('status') ?? parts.status;
  if (title === '') return 'It has no title. Begin it with a line such as "# Use a queue".';
  if (status === undefined && parts.decision === undefined)
    return 'It has no "Status" or "Decision" heading. Add one.';

  const edges = ['supersedes', 'superseded by', 'superseded-by'].flatMap((name) => {
    const value = field(name);
    return value === undefined ? [] : `${name} ${value}`;
  });
  const links = (parts.links ?? '').split('\n').filter((line) => /^\W*super[sc]ede/i.test(line));
  const isMadr = head !== '' || sections.some(({ heading }) => /^decision outcome/i.test(heading));
  return {
    format: isMadr ? 'madr' : 'adr-tools',
    title: title.slice(0, 300),
    context: clipped(parts.context),
    decision: clipped(parts.decision),
    alternatives: clipped(parts.alternatives),
    consequences: clipped(parts.consequences),
    affects: scopeOf(
      fields?.affects ?? field('affects'),
      `${parts.decision ?? ''}\n${parts.consequences ?? ''}`,
    ),
    ...readStanding(status ?? '', [...edges, ...links]),
    date: /\d{4}-\d\d-\d\d/.exec(field('date') ?? parts.date ?? '')?.[0] ?? '',
    motivates: [],
    derivesFrom: null,
  };
}
