import { cpSync } from 'node:fs';
import { describeWith, scratchFolder } from '@bloom/testing';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { numberedIn } from '../../libs/product-owner/src/rules/owners-document.ts';
import { CASE_NAMES, readCase } from './cases.js';
import { runHiddenTests } from './hidden-tests.js';

const cases = CASE_NAMES.map(readCase);
const isPage = ({ name }) => name.startsWith('page-');

async function expectOwnTestsToPass(cwd) {
  const { stdout } = await execa(process.execPath, ['--test', '--test-reporter=tap'], { cwd });
  expect(stdout).toMatch(/^# pass [1-9]/m);
}

async function expectHiddenTestsToBeRight(evalCase) {
  const count = evalCase.tests.length;
  const checkout = scratchFolder();
  cpSync(evalCase.codebase, checkout, { recursive: true });
  const before = await runHiddenTests(evalCase, checkout);
  expect(before.output).toContain(`# pass 0\n# fail ${count}\n`);
  expect(before.tests.filter(({ passed }) => passed)).toEqual([]);

  await execa('git', ['apply', evalCase.referenceFile], { cwd: checkout });
  const [after] = await Promise.all([
    runHiddenTests(evalCase, checkout),
    expectOwnTestsToPass(checkout),
  ]);
  expect(
    after.tests.filter(({ passed }) => !passed),
    after.output,
  ).toEqual([]);
}

it.each(cases)(
  '$name has hidden tests for just the requirements that Bloom finds in it',
  ({ idea, requirements, tests }) => {
    expect(requirements).toEqual(numberedIn(idea));
    expect([...new Set(tests.map(({ label }) => label))]).toEqual(
      requirements.map(({ label }) => label),
    );
  },
);

it('has four codebases, which pass their own tests', async () => {
  const codebases = [...new Set(cases.map(({ codebase }) => codebase))];
  expect(codebases).toHaveLength(4);
  await Promise.all(codebases.map(expectOwnTestsToPass));
});

const TITLE = 'every hidden test fails on the codebase, and passes with the reference';
describe(TITLE, () => {
  it.each(cases.filter((each) => !isPage(each)))('$name', expectHiddenTestsToBeRight);
});
describeWith('chromium', `in a browser, ${TITLE}`, () => {
  it.each(cases.filter(isPage))('$name', expectHiddenTestsToBeRight);
});
