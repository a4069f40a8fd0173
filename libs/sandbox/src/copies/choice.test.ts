import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { repoAt, scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { copyChoice } from './choice.ts';

const allows = (path, copy = undefined) => copyChoice('/srv/production/shop', copy).allows(path);

it.each([
  ...['.env', '.env.local', '.env.development', '.env.development.local', '.env.test'],
  ...['.env.testing', '.env.test.local', '.env.test-e2e', '.env.test2', 'apps/web/.env.local'],
  ...['packages/product/.env', 'apps/live/.env', 'apps/2024-01/.env', 'golden/.env'],
])('copies %s by default', (path) => expect(allows(path)).toBe(true));

it.each([
  ...['.env.production', '.env.production.local', '.env.prod', '.env.staging', '.envrc'],
  ...['.env.bak', '.env~', '.env.local~', '.env.local.bak', '.env.keys', '.env.vault'],
  ...['.env.test.bak', '.env.test.BAK', '.env.test~', '.env.test.~1~', '.env.test.swp'],
  ...['.env.development.old', '.env.development_backup', '.env.development.orig', '.env.testold'],
  ...['.env.development copy', '.env.test 2', '.env.test (1)', '.env.test.1', '.env.test.bak2'],
  ...['.env.test.20250131', '.env.test-2025-01-31', '.env.test.prod', '.env.testWithProdData'],
  ...['.env.development.staging', '.env.test.live', 'apps/web/.env.production'],
  ...['deploy/production/.env', 'envs/Staging/api/.env.local', 'infra/eu-prod/.env', 'old/.env'],
])('does not copy %s by default', (path) => expect(allows(path)).toBe(false));

it.each([
  [['.dev.vars'], '.env', false],
  [['.dev.vars'], 'api/.dev.vars', true],
  [['/.env'], 'api/.env', false],
  [['.env*', '!.env.keys'], '.env.keys', false],
  [['.env*'], '.env.ci', true],
  [['.env*'], '.env.production', false],
  [['.env'], 'deploy/production/.env', false],
  [['.env.prod*'], '.env.production', true],
  [['.env.staging'], 'api/.env.staging', true],
  [['deploy/staging/'], 'deploy/staging/.env', true],
  [[], '.env', false],
])('with copy: %j, whether it copies %s is %s', (copy, path, expected) => {
  expect(allows(path, copy)).toBe(expected);
});

it('judges a link by every name that it leads through', () => {
  const top = repoAt(scratchFolder());
  const files = ['shop/.env.production', 'shop/.env.shared', 'vault/a', 'vault/prod/shop'];
  top.write(Object.fromEntries(files.map((file) => [file, ''])));
  const checkout = join(top.path, 'shop');
  const links = {
    '.env': '.env.production',
    '.env.local': '.env.shared',
    '.env.staging': '../vault/prod/shop',
    '.env.old': '../vault/a',
    '.env.test': '.env.old',
    current: '../vault/prod',
    '.env.development': 'current/shop',
    '.env.test.local': join(top.path, 'vault/a'),
  };
  for (const [link, target] of Object.entries(links)) symlinkSync(target, join(checkout, link));
  const allowed = (copy) => Object.keys(links).filter(copyChoice(checkout, copy).allows);

  expect(allowed(undefined)).toEqual(['.env.local', '.env.test.local']);
  expect(allowed(['.env', '.env.staging'])).toEqual(['.env.staging']);
  expect(allowed(['.env', '.env.production'])).toEqual(['.env']);
});
