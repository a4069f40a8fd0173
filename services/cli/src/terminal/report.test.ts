import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { describeError } from './report.ts';

function errorOf(act) {
  try {
    act();
  } catch (error) {
    return error;
  }
}

it('names a file that cannot be used, and says what to do', () => {
  const file = join(scratchFolder(), 'notes');
  const said = (act) => describeError(errorOf(act));
  expect(said(() => readFileSync(file))).toBe(
    `Cannot use ${file}: no such file or directory. Check the path.`,
  );
  writeFileSync(file, '');
  expect(said(() => mkdirSync(join(file, 'root')))).toBe(
    `Cannot use ${file}/root: not a directory. Check the path.`,
  );
  expect(said(() => mkdirSync(file))).toContain('Move it aside');
});

it('keeps the words of a program that met a full disk', () => {
  const message = 'git clone failed: fatal: write error: No space left on device';
  expect(describeError(new Error(message))).toBe(message);
});
