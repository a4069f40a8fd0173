import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sharedBloom } from '@bloom/testing';
import { expect, it } from 'vitest';
import { attemptsOf, makePlan, timeout } from '../safety/fixtures/plan.ts';

const bloom = sharedBloom();

it("lets agents and checks compare work with its target's name", { timeout }, async () => {
  const changed = (name) => `$(git diff --name-only ${name} --)`;
  const plan = makePlan(bloom, {
    // Passes only where both names are the base, of which each change differs by one file.
    verify: `git diff --check origin/main && git diff --check main && test $(git diff --name-only main | wc -l) -le 1 && ! test -e wrong`,
    tasks: {
      a: { does: 'await b; touch a' },
      b: {
        does: [
          'signal b',
          'if ! test -e wrong; then await landed; touch wrong; exit; fi',
          'git rm -q wrong',
          `test -e a; test -z "${changed('main')}${changed('origin/main')}$(git remote)"`,
          'touch b',
        ].join('; '),
      },
    },
  });
  const running = plan.run();
  const files = () => plan.filesAt('main');
  await expect.poll(files, { timeout: timeout / 2 }).toContain('a');
  plan.signal('landed');
  expect(attemptsOf(await running)).toEqual({ a: 1, b: 2 });
  expect(files()).toEqual(['a', 'app.js', 'b']);
});

it('lets a hook name a target that is not the default branch', { timeout }, async () => {
  const plan = makePlan(bloom, { tasks: { a: { does: 'touch a', keys: { branch: 'next' } } } });
  const hook = '#!/bin/sh\ngit diff --name-only origin/next > seen && git add seen\n';
  mkdirSync(join(plan.repo.path, '.git/hooks'), { recursive: true });
  writeFileSync(join(plan.repo.path, '.git/hooks/pre-commit'), hook, { mode: 0o755 });
  expect(attemptsOf(await plan.run())).toEqual({ a: 1 });
  expect(plan.repo.git('show', 'next:seen')).toMatch(/^a$/m);
});
