import { existsSync } from 'node:fs';
import { makeRepo } from '@bloom/testing';
import { expect, it } from 'vitest';
import { startRunner } from '../fixtures/runner.ts';

const make = (paths) =>
  paths.map((path) => `mkdir -p $(dirname ${path}); echo x >${path}`).join('; ');

/** All but `src/` is ignored. `after` runs between the turn and the tidying. */
async function tidyAfter(script, after = undefined) {
  const checkout = makeRepo({ '.gitignore': '/*\n!/src\n!/.gitignore\n', 'src/cart.ts': 'one\n' });
  checkout.write({ '.env': 'COLOUR=red\n' });
  const workspace = await (await startRunner({ checkout })).cut();
  await workspace.setup(make(['lib/schema.js', 'fixtures/seed.csv']));
  const turn = await workspace.turn(`echo two >src/cart.ts; ${script}`);
  await workspace.handIn(turn);
  await after?.(workspace);
  const { kept } = await workspace.remove(turn.work.head);
  expect(existsSync(workspace.path)).toBe(kept !== null);
  return kept;
}

it("clears a done task's workspace of what setup, builds and test runs left", async () => {
  const left = [
    ...['dist/index.js', 'lib/cart.js', 'lib/cart.d.ts', 'coverage/lcov-report/index.html'],
    ...['.pytest_cache/v/x', '.eslintcache', 'log/test.log', 'db/test.sqlite3', '.coverage'],
    ...['node_modules/a/index.js', 'tsconfig.tsbuildinfo', 'main.o'],
  ];
  expect(await tidyAfter(`${make(left)}; cp /bin/sh shop`)).toBeNull();
});

it('keeps it for ignored source, notes, data and an edited .env, and names those alone', async () => {
  const own = ['lib/tax.js', 'bin/deploy.sh', 'NOTES.md', 'data/survey.csv'];
  const kept = await tidyAfter(`${make([...own, 'dist/index.js'])}; echo SIZE=2 >>.env`);
  expect(kept).toMatch(/: .env, NOTES.md, bin.deploy.sh, data.survey.csv, lib.tax.js\.$/);
});

it('keeps it for whatever a person put there after the turn, wherever that is', async () => {
  const kept = await tidyAfter(make(['out/index.js']), ({ write }) =>
    write({ 'out/talk.md': 'x' }),
  );
  expect(kept).toMatch(/: out.talk.md\.$/);
});
