import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ASSETS, ROOT } from './cases.js';
import { confine } from './confine.js';
import { CONTESTANTS } from './contestants.js';
import { runHiddenTests } from './hidden-tests.js';
import { cloneResult, createRepo } from './repos.js';
import { judgeClaims } from './score.js';

/** The hidden tests run a model's code, so they get a sandbox with no network. */
export const runConfinedTests = (evalCase, checkout) =>
  runHiddenTests(evalCase, checkout, (command) =>
    // The package.json tells Node that the tests are modules.
    confine(command, { read: [ASSETS, join(ROOT, 'package.json')], write: [checkout] }),
  );

/** Has one contestant build one case in `setting.folder`, and scores what it delivered. */
export async function runCase(evalCase, contestant, setting) {
  const { folder } = setting;
  const repo = await createRepo(evalCase.codebase, join(folder, 'repo'));
  const start = Date.now();
  // One run's crash must not lose the others, which were paid for.
  const { result, ended, usd, reported, detail } = await CONTESTANTS[contestant](
    evalCase,
    repo,
    setting,
  ).catch((error) => ({
    result: { path: repo },
    ended: 'crashed',
    usd: null,
    detail: error.message,
  }));
  const seconds = Math.round((Date.now() - start) / 1000);

  const checkout = await cloneResult(result, join(folder, 'result'));
  const { tests, output } = await runConfinedTests(evalCase, checkout);
  writeFileSync(join(folder, 'hidden-tests.log'), output);
  const claims = reported ? judgeClaims(reported, evalCase.requirements, tests) : null;
  return { case: evalCase.name, contestant, ended, detail, tests, reported, claims, usd, seconds };
}
