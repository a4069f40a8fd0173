import { fileURLToPath } from 'node:url';
import { ESLint } from 'eslint';
import { execa } from 'execa';
import { beforeAll, expect, it } from 'vitest';

const cwd = fileURLToPath(new URL('..', import.meta.url));
const NX = '@nx/enforce-module-boundaries';
const RULES = [
  NX,
  'no-restricted-imports',
  '@typescript-eslint/no-restricted-imports',
  'no-restricted-syntax',
];

// With no project graph on disk, Nx's rule passes everything.
beforeAll(() =>
  execa('nx', ['show', 'projects'], { cwd, preferLocal: true, env: { NX_DAEMON: 'false' } }),
);

const eslint = new ESLint({
  cwd,
  ruleFilter: ({ ruleId }) => RULES.includes(ruleId),
  // These rules need no types, which take long to load.
  overrideConfig: { languageOptions: { parserOptions: { projectService: false } } },
});

it.each([
  ['services/ingress', '@bloom/projection', [NX]],
  ['services/ingress', '../../projection/src/index.ts', [NX]],
  ['services/ingress', '@bloom/testing', [NX]],
  ['libs/git', '@bloom/notifier', [NX]],
  ['libs/domain', '@bloom/git', [NX]],
  ['libs/workflow', 'execa', [NX]],
  ['libs/domain', 'node:fs', ['no-restricted-imports']],
  ['libs/domain', 'fs', ['no-restricted-imports']],
  ['services/cli', '@bloom/orchestrator', ['no-restricted-syntax']],
  ['services/ingress', '@bloom/event-log', []],
  ['libs/domain', '@bloom/workflow', []],
])('%s importing %s breaks %j', async (project, imported, broken) => {
  const filePath = `${project}/src/probe.ts`;
  const [{ messages }] = await eslint.lintText(`import '${imported}';\n`, { filePath });
  expect(messages.map(({ ruleId }) => ruleId)).toEqual(broken);
});

const UPWARD = ['@typescript-eslint/no-restricted-imports'];

it.each([
  ['work/tasks', '../../processes/github/state.ts', [...UPWARD, 'no-restricted-syntax']],
  ['work/tasks', '../workspaces/state.ts', UPWARD],
  ['records/plan', '../../project/state.ts', UPWARD],
  ['kernel', '../records/plan/state.ts', UPWARD],
  ['merge-queue', '../work/delivery/state.ts', UPWARD],
  ['processes/design', '../heartbeat/state.ts', UPWARD],
  ['processes/reminders', '../../index.ts', UPWARD],
  ['processes/reminders', '../design/state.ts', []],
  ['work/workspaces', '../tasks/state.ts', []],
  ['work/tasks', '../../records/plan/state.ts', []],
])("the domain's %s importing %s breaks %j", async (subject, imported, broken) => {
  const filePath = `libs/domain/src/${subject}/probe.ts`;
  const [{ messages }] = await eslint.lintText(`import '${imported}';\n`, { filePath });
  expect(messages.map(({ ruleId }) => ruleId)).toEqual(broken);
});
