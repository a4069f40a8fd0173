// `npm run test:live`: see docs/live-test.md. An argument names another build of bloom.js.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { openBloom } from './bloom.js';
import { CHANNELS, roundTrip } from './chat.js';
import { whatIsMissing } from './needs.js';
import { testResult } from './result.js';

const IDEA =
  'A Node.js module, roman.js, that turns whole numbers from 1 to 3999 into Roman numerals and back, ' +
  'and throws on anything else. No dependencies. Its tests run with `node --test`. Keep it to two tasks.';
const BUILD_MS = 60 * 60_000;

const { env } = process;
const program = process.argv[2] ?? fileURLToPath(new URL('../../dist/bloom.js', import.meta.url));
const folder = realpathSync(mkdtempSync(join(tmpdir(), 'bloom-live-')));
const bloom = openBloom(program, folder, env.BLOOM_LIVE_BUDGET_USD || 5);
const row = (label, text) => console.log(`${label.padEnd(10)}${text}`);

async function build(github) {
  const started = await bloom.json([
    'new',
    IDEA,
    '--name',
    'roman',
    '--yes',
    ...(github ? ['--github', github] : []),
  ]);
  await bloom.run(['status', started.id, '--wait'], { stderr: 'inherit', timeout: BUILD_MS });
  return (await bloom.json(['projects'])).find(({ id }) => id === started.id);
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

  const project = await build(env.BLOOM_LIVE_GITHUB_REPO);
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

  const tests = await testResult(repo, folder);
  row('Its tests', `${tests.ok ? 'pass' : 'FAIL'}: ${tests.passed} passed, ${tests.failed} failed`);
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
  return tests.ok && answered;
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
