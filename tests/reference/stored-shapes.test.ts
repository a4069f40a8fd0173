import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { rules } from '@bloom/domain';
import { scratchFolder } from '@bloom/testing';
import ts from 'typescript';
import { expect, it } from 'vitest';
import { FOLDED_TABLES } from '../../services/projection/src/models/folded-rows.ts';
import { shapesBy, storedShapes } from './stored-shapes.ts';

const RECORD = fileURLToPath(new URL('stored-shapes.json', import.meta.url));

it('has a new rules.version whenever a state or a stored view changes shape', async () => {
  const recorded = JSON.parse(readFileSync(RECORD, 'utf8'));
  const shapes = storedShapes();
  const names = Object.keys(shapes);
  expect(new Set(names.map((name) => name.split('.')[0]))).toEqual(
    new Set([
      ...Object.keys(rules.deciders).map((kind) => `state ${kind}`),
      ...[...FOLDED_TABLES, 'other'].map((table) => `view ${table}`),
    ]),
  );

  // These two come before the snapshot, so that `npm run generate` cannot write past them.
  const [version, last] = [Number(rules.version), Number(recorded.version)];
  expect(version, 'rules.version may only rise').toBeGreaterThanOrEqual(last);
  const changed = Object.keys({ ...recorded.shapes, ...shapes }).filter(
    (name) => shapes[name] !== recorded.shapes[name],
  );
  if (version === last && changed.length > 0) {
    expect.fail(
      `These changed shape: ${changed.join(', ')}. Bloom would go on reading snapshots and read ` +
        `models of the old shape. Raise rules.version to '${last + 1}' in ` +
        'libs/domain/src/index.ts, and then run `npm run generate`.',
    );
  }

  const record = `${JSON.stringify({ version: rules.version, shapes }, null, 2)}\n`;
  await expect(record, 'Run `npm run generate`').toMatchFileSnapshot(RECORD);
});

it('tells shapes apart by the JSON that they allow, and by nothing else', () => {
  const same = [
    `{ id: string; repo?: { style: 'a' | 'b' }; notes: Record<string, number[]>; next: T | null }`,
    `{ next: null | T; notes: { [key: string]: Array<number> }; repo?: { style: 'b' | 'a' }; id: string }`,
    `{ /** Why. */ readonly id: string; repo?: Repo; notes: Record<string, readonly number[]>; next: T | null }`,
    `{ id: string; repo?: Repo } & { notes: Record<string, number[]>; next: T | null }`,
  ];
  const edits = [
    ['id:', 'key:'],
    ['id:', 'id?:'],
    ['id: string', 'id: number'],
    ['id: string', 'id: string; more?: string'],
    ['repo?:', 'repo:'],
    [`'b'`, `'b' | 'c'`],
    [`'b'`, `'b'; more?: true`],
    ['number[]', 'string[]'],
    ['number[]', '[number]'],
    ['number[]', '[number?]'],
    ['T | null', 'T[] | null'],
  ];
  const types = [...same, ...edits.map(([from, to]) => same[0].replace(from, to))];
  const file = join(scratchFolder(), 'types.ts');
  const aliases = types.map((type, at) => `type T${at} = ${type.replace(/\bT\b/, `T${at}`)};`);
  writeFileSync(file, [...aliases, `interface Repo { style: 'a' | 'b' }`].join('\n'));
  const program = ts.createProgram([file], { strict: true, lib: ['lib.es5.d.ts'], types: [] });
  const checker = program.getTypeChecker();
  const { shapeOf } = shapesBy(checker);

  const shapes = program
    .getSourceFile(file)
    .statements.filter(ts.isTypeAliasDeclaration)
    .map((alias) => shapeOf(checker.getTypeAtLocation(alias)));
  expect(shapes.slice(0, same.length)).toEqual(same.map(() => shapes[0]));
  expect(new Set(shapes).size).toBe(1 + edits.length);
});
