import { DecisionStatus } from '@bloom/contracts';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { nextId, parseRecord, pathFor, renderRecord, withStatus } from './index.ts';

const PATH = 'docs/decisions/0007-store-notes-in-sqlite.md';
const place = { id: '0007', path: PATH, format: 'bloom' };

const draft = {
  title: 'Store notes in SQLite',
  status: 'accepted',
  date: '2026-03-01',
  context: 'Notes must outlive a crash.\n\n### Size\n\nThere are few.',
  decision: 'One file, `notes.db`.',
  alternatives: '',
  consequences: '- No server',
  affects: { paths: ['src/store/**'], requirements: ['R2'] },
  supersedes: ['0002'],
  motivates: ['add-store'],
  derivesFrom: { project: 'shop01', approval: 'prd-1', by: 'owner' },
};

const FILE = `---
status: accepted
date: "2026-03-01"
affects:
  paths:
    - "src/store/**"
  requirements:
    - "R2"
supersedes:
  - "0002"
motivates:
  - "add-store"
derives_from:
  project: "shop01"
  approval: "prd-1"
  by: "owner"
---

# Store notes in SQLite

## Context

Notes must outlive a crash.

### Size

There are few.

## Decision

One file, \`notes.db\`.

## Alternatives

## Consequences

- No server
`;

const pieces = fc.constantFrom(
  ...['\n', '\n\n', '\r\n', '\r', ' ', '\t', '---', '...', '# ', '## Decision', '##\tcontext '],
  ...['```', '<!--', '&#10;', '&', '#35;', '\\', '"', 'null', '~', 'status: deprecated', '$1'],
  ...[
    '\0',
    '\uFEFF',
    '\u2028',
    '\u0085',
    '\u00a0',
    '\u007f',
    '\u009f',
    '\uffff',
    '\ud83d',
    '\ude00',
    '## Conſequences',
  ],
);
const text = fc
  .array(fc.oneof({ arbitrary: pieces, weight: 4 }, fc.string({ unit: 'binary' })))
  .map((parts) => parts.join(''));
const list = fc.array(text, { maxLength: 3 });
const plain = { noNullPrototype: true };
const drafts = fc.record(
  {
    ...Object.fromEntries(
      ['date', 'context', 'decision', 'alternatives', 'consequences'].map((key) => [key, text]),
    ),
    title: text.filter((title) => title !== ''),
    status: fc.constantFrom(...DecisionStatus.options),
    affects: fc.record({ paths: list, requirements: list }, plain),
    supersedes: list,
    motivates: list,
    derivesFrom: fc.option(
      fc.record({ project: fc.constantFrom('shop01', '000123'), approval: text, by: text }, plain),
    ),
  },
  plain,
);

const saved = (file) => Buffer.from(file).toString();

describe("Bloom's own records", () => {
  it('are written in this form, which later releases must still read', () => {
    expect(renderRecord(draft)).toBe(FILE);
    expect(parseRecord(PATH, FILE)).toEqual({ ...place, ...draft });
  });

  it('are read back exactly, whatever their text, also with a BOM and CRLF', () => {
    fc.assert(
      fc.property(drafts, (record) => {
        const file = saved(renderRecord(record));
        expect(parseRecord(PATH, file)).toEqual({ ...place, ...record });
        const fromWindows = `\uFEFF${file.replaceAll('\n', '\r\n')}`;
        expect(parseRecord(PATH, fromWindows)).toEqual({ ...place, ...record });
      }),
      { seed: 6, numRuns: 600 },
    );
  });

  it('change status, and nothing else', () => {
    fc.assert(
      fc.property(drafts, (record) => {
        const moved = renderRecord({ ...record, status: 'deprecated' });
        expect(withStatus(renderRecord(record), 'deprecated')).toBe(moved);
      }),
      { seed: 6, numRuns: 100 },
    );
    const edited = "\uFEFF---\r\nstatus:  'Accepted' # in March\r\n";
    expect(withStatus(edited, 'superseded')).toBe(edited.replace('Accepted', 'superseded'));
  });

  it('are still read after a person has tidied them', () => {
    const edited = FILE.replace('supersedes:\n  - "0002"', 'supersedes: 0002')
      .replace('motivates:\n  - "add-store"\n', '')
      .replace('status: accepted', 'status: Accepted')
      .replace('# Store', '#\u00a0Store')
      .replace('## Alternatives\n\n', '');
    expect(parseRecord(PATH, edited)).toEqual({ ...place, ...draft, motivates: [] });
  });

  it('take the number after the highest, and a name that is safe in any file system', () => {
    const paths = ['doc/adr/0009-a.md', 'docs/adr/ADR-012-b.md', 'docs/adr/2026-01-02-c.md'];
    expect([nextId([]), nextId(paths), nextId(['9999-a.md'])]).toEqual(['0001', '0013', '10000']);
    expect(pathFor('0003', '../Use "Zoë"?')).toBe('docs/decisions/0003-use-zoë.md');
  });
});
