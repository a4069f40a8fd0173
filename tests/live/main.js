// `npm run test:live`: see tests/live/README.md. An argument names another build of bloom.js.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readCase } from '../eval/cases.js';
import { runHiddenTests } from '../eval/hidden-tests.js';
import { cloneResult, createRepo, pushCodebase } from '../eval/repos.js';
import { passedOf } from '../eval/score.js';
import { openLiveBloom } from './bloom.js';
import { CHANNELS, roundTrip } from './chat.js';
import { whatIsMissing } from './needs.js';

const CASE = readCase('library-instalments');
const BUILD_MS = 60 * 60_000;

const { env } = process;
const program = process.argv[2] ?? fileURLToPath(new URL('../../dist/bloom.js', import.meta.url));
const folder = realpathSync(mkdtempSync(join(tmpdir(), 'bloom-live-')));
const bloom = openLiveBloom(program, folder, env.BLOOM_LIVE_BUDGET_USD || 5);
const row = (label, text) => console.log(`${label.padEnd(10)}${text}`);

/** Puts the case's codebase in a repo, and gives the arguments that name it to `bloom new`. */
async function prepareRepo(github) {
  const path = join(folder, 'repo');
  if (!github) return ['--repo', await createRepo(CASE.codebase, path)];
  const response = await fetch(
    `${env.BLOOM_GITHUB_API_URL || 'https://api.github.com'}/repos/${github}`,
    {
      headers: {
        authorization: `Bearer ${env.BLOOM_GITHUB_TOKEN}`,
        'x-github-api-version': '2022-11-28',
      },
    },
  );
  if (!response.ok)
    throw new Error(
      `GitHub answered ${response.status} for ${github}. Check BLOOM_LIVE_GITHUB_REPO and the token.`,
    );
  await pushCodebase(CASE.codebase, { url: (await response.json()).html_url }, path);
  return ['--github', github];
}

async function reportCost({ id, budgetUsd }) {
  const { total, byModel } = await bloom.json(['cost', id]);
  const unpriced =
    total.unpricedTokens > 0 ? `, and ${total.unpricedTokens} tokens of unknown price` : '';
  row('Cost', `$${total.usd.toFixed(2)} of $${budgetUsd}${unpriced}, in ${total.calls} calls`);
  row('Models', byModel.map(({ model }) => model).join(', '));
}

/** Whether all went well. */
async function live() {
  await bloom.json(['up', '--detach']);

  const project = await bloom.build(CASE, await prepareRepo(env.BLOOM_LIVE_GITHUB_REPO), {
    timeout: BUILD_MS,
  });
  const done = project.status === 'done';
  const [repo] = project.repos;
  row(
    'Project',
    done ? `done, by ${project.engineer}` : `not done. ${project.waitingFor ?? project.status}`,
  );
  if (project.simulated.length > 0) row('Simulated', project.simulated.join(', '));
  await reportCost(project);
  row('GitHub', repo?.github?.url ?? 'left out: BLOOM_LIVE_GITHUB_REPO is not set');
  if (!done) return false;

  const { tests } = await runHiddenTests(CASE, await cloneResult(repo, join(folder, 'result')));
  const failed = tests.filter(({ passed }) => !passed);
  row('Tests', `${passedOf(tests)} hidden tests pass`);
  for (const { title } of failed) row('', `FAIL: ${title}`);
  let answered = true;
  for (const { name, token } of CHANNELS) {
    if (!env[token]) {
      row(name, `left out: ${token} is not set`);
      continue;
    }
    const came = await roundTrip(bloom, project, name);
    row(name, came ? 'a question went there, and its answer came back' : 'FAIL: no yes came back');
    answered &&= came;
  }
  return failed.length === 0 && answered;
}

const missing = await whatIsMissing(bloom, env);
if (missing.length > 0) {
  console.error(
    ['The live test needs real credentials, and has run nothing.', ...missing].join('\n\n'),
  );
  rmSync(folder, { recursive: true });
  process.exit(2);
}

// Bloom runs detached, and would go on spending.
const stop = () => bloom.run(['down']);
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
  process.once(signal, () => stop().then(() => process.exit(1)));
try {
  process.exitCode = (await live()) ? 0 : 1;
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  await stop();
  row('Kept in', folder);
}
