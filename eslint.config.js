import { builtinModules } from 'node:module';
import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import { defineConfig } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import ts from 'typescript-eslint';
import { layerRules } from './libs/domain/layers.js';

const libraries = ['kind:pure', 'kind:io'];
const tests = ['**/*.test.ts', '**/fixtures/**', 'tests/**', 'libs/testing/**'];

const boundaries = (depConstraints, options = {}) => ({
  '@nx/enforce-module-boundaries': ['error', { depConstraints, ...options }],
});

const arrows = [
  {
    sourceTag: 'kind:pure',
    onlyDependOnLibsWithTags: ['kind:pure'],
    allowedExternalImports: ['zod', 'immer', '@marcbachmann/cel-js'],
  },
  { sourceTag: 'kind:io', onlyDependOnLibsWithTags: libraries },
  { sourceTag: 'kind:service', onlyDependOnLibsWithTags: libraries },
  // The dashboard knows Bloom only by its public API.
  { sourceTag: 'kind:browser', onlyDependOnLibsWithTags: [] },
  { sourceTag: 'kind:cli', onlyDependOnLibsWithTags: [...libraries, 'kind:service'] },
];
const noIo = 'Rules do no I/O. Of Node, they may import node:crypto alone.';
const lazy = { checkDynamicDependenciesExceptions: ['@bloom/.*'] };

export default defineConfig(
  { ignores: ['dist', '.build', '.nx', 'services/dashboard/src/api/openapi.d.ts'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, plugins: { '@nx': nx } },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: tests,
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      // Tests import the harness, which imports what it tests; only they close those cycles.
      ...boundaries(arrows, { ...lazy, ignoredCircularDependencies: [['testing', '*']] }),
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  { files: tests.map((pattern) => [pattern, '**/*.ts']), extends: [ts.configs.recommended] },
  {
    files: ['libs/{contracts,domain,workflow}/**/*.ts'],
    ignores: tests,
    rules: {
      'no-restricted-imports': [
        'error',
        {
          paths: builtinModules.map((name) => ({ name, message: noIo })),
          patterns: [{ group: ['node:*', '!node:crypto'], message: noIo }],
        },
      ],
    },
  },
  ...layerRules.map((rules) => ({ ...rules, ignores: tests })),
  {
    files: ['services/dashboard/src/**/*.{ts,tsx}'],
    extends: [reactHooks.configs.flat.recommended],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ['tests/eval/assets/codebases/page/public/*.js'],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ['services/cli/**/*.ts'],
    ignores: [...tests, 'services/cli/src/running/services.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            ':matches(ImportDeclaration, ImportExpression) > Literal[value=/^@bloom.(ingress|orchestrator|agent-runner|git-worker|notifier|projection)$/]',
          message: 'Only `up` and `serve` run services, through running/services.ts.',
        },
      ],
    },
  },
);
