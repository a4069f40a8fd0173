import fc from 'fast-check';
import { DecisionRecord } from '@bloom/contracts';
import { describe, expect, it } from 'vitest';
import { foldersOfRecords, MOST_RECORD_BYTES, parseRecord, readRecords } from './index.ts';

const PATH = 'docs/adr/0002-cache-prices.md';

const nygard = (status) => `# 2. Cache prices

Date: 2024-05-06

## Status

${status}

## Context

Prices are slow.

\`\`\`md
## Decision
\`\`\`

## Decision

Keep them for a minute.

## Consequences

They may be stale.
`;

const madr = (head, meta, consequences) => `${head}# Cache prices

${meta}
## Context and Problem Statement

Prices are slow.

## Considered Options

* A cache

## Decision Outcome <!-- required -->

Chosen option: "A cache".

${consequences}

## Pros and Cons of the Options

### A cache

* Good, because it is quick
`;

const MADR_2 = madr(
  '',
  '* Status: accepted\n* Deciders: the team\n* Date: 2024-05-06\n',
  '### Positive Consequences\n\n* Quick\n\n### Negative Consequences\n\n* Stale',
);
const madr4 = (status) =>
  madr(
    `---\n# optional\nstatus: ${status}\ndate: 2024-05-06\n---\n`,
    '',
    '### Consequences\n\n* Stale',
  );

const common = {
  id: '0002',
  path: PATH,
  title: 'Cache prices',
  status: 'accepted',
  date: '2024-05-06',
  affects: { paths: [], requirements: [] },
  supersedes: [],
  motivates: [],
  derivesFrom: null,
};
const asMadr = {
  ...common,
  format: 'madr',
  context: 'Prices are slow.',
  decision: 'Chosen option: "A cache".',
  alternatives:
    '* A cache\n\n**Pros and Cons of the Options**\n\n**A cache**\n\n* Good, because it is quick',
};

describe('Records that people wrote', () => {
  it.each([
    [
      'adr-tools',
      nygard('Accepted'),
      {
        ...common,
        format: 'adr-tools',
        context: 'Prices are slow.\n\n```md\n## Decision\n```',
        decision: 'Keep them for a minute.',
        alternatives: '',
        consequences: 'They may be stale.',
      },
    ],
    [
      'MADR 2',
      MADR_2,
      {
        ...asMadr,
        consequences:
          '**Positive Consequences**\n\n* Quick\n\n**Negative Consequences**\n\n* Stale',
      },
    ],
    ['MADR 3 and 4', madr4('"accepted"'), { ...asMadr, consequences: '* Stale' }],
  ])('are read in the style of %s, however they were saved', (_, text, record) => {
    expect(parseRecord(PATH, text)).toEqual(record);
    expect(parseRecord(PATH, `\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(record);
    const underlined = text.replace(/^# (.*rices)$/m, '\n$1\n====');
    expect(parseRecord(PATH, underlined)).toEqual(record);
  });

  it.each([
    ['Proposed', 'proposed'],
    ['Under discussion', 'proposed'],
    ['Not accepted', 'proposed'],
    ['**Accepted** on 2024-05-06', 'accepted'],
    ['Accepted\n\nSupersedes [1. Old](0001-old.md)', 'accepted'],
    ['Accepted\n\nPartially superseded by [5. New](0005-new.md)', 'accepted'],
    ['Rejected', 'deprecated'],
    ['~~Accepted~~ Superseded', 'superseded'],
  ])('take "%s" as %s', (status, expected) => {
    expect(parseRecord(PATH, nygard(status)).status).toBe(expected);
  });

  it.each([
    nygard('Superceded by [5. Use 2 caches](0005-use-2-caches.md)'),
    nygard('Superseded by ADR 5 in 2025'),
    madr4('superseded by ADR-0005'),
    madr4('superseded by [ADR-0005](0005-new.md): too slow'),
    `${MADR_2}\n## Links\n\n* Superseded by [the new one](./0005-new.md#top)\n`,
  ])('give "superseded by" to the successor, as its edge (%#)', (text) => {
    const successor = nygard('Accepted\n\nSupercedes [1. Old](0001-old.md)');
    const records = readRecords([
      { path: PATH, text },
      { path: 'docs/adr/0005-new.md', text: successor },
    ]);
    expect(records).toMatchObject([
      { id: '0002', status: 'superseded', supersedes: [] },
      { id: '0005', status: 'accepted', supersedes: ['0001', '0002'] },
    ]);
  });

  it.each([nygard('Rejected\n\nSupersedes ADR 1'), madr4('withdrawn\nsupersedes: ADR-0001')])(
    'supersede nothing if they were never adopted (%#)',
    (text) => {
      expect(parseRecord(PATH, text)).toMatchObject({ status: 'deprecated', supersedes: [] });
    },
  );

  const quoting = nygard('Accepted').replace(
    'Keep them',
    'Keep `application/json` from `/api/prices`, `example.com/x` and `@acme/prices` in `src/cache/`, by `ttl`,',
  );
  it.each([
    ['the paths in their decision', quoting, ['src/cache/'], []],
    [
      'what a line says',
      quoting.replace('Date:', '**Affects:** `*.{js,ts}`, R2\nDate:'),
      ['*.{js,ts}'],
      ['R2'],
    ],
    [
      'a list in front matter',
      madr4('accepted\naffects:\n  - my docs\n  - R1'),
      ['my docs'],
      ['R1'],
    ],
    [
      "Bloom's own key",
      madr4('accepted\naffects: { paths: [db], requirements: R3 }'),
      ['db'],
      ['R3'],
    ],
  ])('affect %s', (_, text, paths, requirements) => {
    expect(parseRecord(PATH, text).affects).toEqual({ paths, requirements });
  });

  it('leave out what is no record, and cut a section that is very long', () => {
    const files = [
      { path: 'docs/adr/README.md', text: nygard('Accepted') },
      { path: 'docs/adr/0000-template.md', text: nygard('Accepted') },
      { path: 'docs/adr/0003-notes.md', text: '# Notes\n\nNothing was decided.' },
      { path: 'docs/adr/0004-empty.md', text: '' },
      { path: 'docs/adr/0005-huge.md', text: nygard('Accepted').padEnd(MOST_RECORD_BYTES + 1) },
      { path: PATH, text: nygard('Accepted') + 'x'.repeat(5000) },
    ];
    const lengths = readRecords(files).map(({ id, consequences }) => [id, consequences.length]);
    expect(lengths).toEqual([['0002', 4001]]);
  });

  it('give a valid record or none, however they are damaged', () => {
    const lines = [
      ...nygard('Accepted').split('\n'),
      ...madr4('[').split('\n'),
      'derives_from: *a',
    ];
    const damaged = fc.array(fc.oneof(fc.constantFrom(...lines), fc.string()), { size: 'medium' });
    fc.assert(
      fc.property(damaged, (parts) => {
        const record = parseRecord(PATH, parts.join('\n'));
        expect(DecisionRecord.nullable().parse(record)).toEqual(record);
      }),
      { seed: 6, numRuns: 300 },
    );
  });

  it('are read past front matter that is nested deeper than the stack', () => {
    const record = parseRecord(PATH, madr4(`proposed\nx: ${'['.repeat(50_000)}`));
    expect(record).toMatchObject({ title: 'Cache prices', status: 'proposed' });
  });

  it('are looked for where .adr-dir says, if that is inside the repo', () => {
    const usual = foldersOfRecords();
    expect(foldersOfRecords('\uFEFF.\\design\\adr\\\r\n')).toEqual([...usual, 'design/adr']);
    for (const text of ['../other', '/etc', '/', 'doc/adr\n', 'a\nb', '']) {
      expect(foldersOfRecords(text)).toEqual(usual);
    }
  });
});
