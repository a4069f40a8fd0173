// `npm run eval`: see tests/eval/README.md.
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { DEFAULT_MODEL } from '@bloom/contracts';
import { obtainNatsServer } from '@bloom/nats-server';
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { execa } from 'execa';
import which from 'which';
import { startModelServer } from '../../libs/testing/src/model-server/server.ts';
import { CASE_NAMES, readCase, ROOT } from './cases.js';
import { CONTESTANTS } from './contestants.js';
import { runCase } from './run.js';
import { tableOf } from './score.js';
import { checkSecrecy } from './secrecy.js';

const MINUTES = { live: 120, byFile: 24 * 60 };
const FOR_A_LIVE_MODEL = /^(ANTHROPIC_(API_KEY|BASE_URL)|(HTTPS?|NO)_PROXY)$/i;

const CLEAN_ENV = {
  // npm adds Bloom's own development tools, which are no part of a case.
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
};

/** Calls `use` with the variables that lead to the model: the user's, or a model server's on `requests`. */
async function withModel(requests, use) {
  if (!requests)
    return use(
      Object.fromEntries(
        Object.entries(process.env).filter(([name]) => FOR_A_LIVE_MODEL.test(name)),
      ),
    );
  const closers = [];
  const { url } = await startModelServer(requests, {
    log: console.error,
    atEnd: (close) => closers.push(close),
  });
  console.error(`No model is behind this run. Its requests appear in ${requests}`);
  try {
    return await use({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'made-up-key' });
  } finally {
    for (const close of closers) close();
  }
}

/** A build of the eval's own, so that another eval or `npm run build` cannot replace it midway. */
async function buildBloom(folder) {
  const dist = join(folder, 'dist');
  await execa(process.execPath, [join(ROOT, 'scripts/build.js'), dist]);
  const nats = await obtainNatsServer({
    named: process.env.BLOOM_NATS_SERVER || undefined,
    cache: join(ROOT, '.build/programs'),
    tell: console.error,
  });
  return { program: join(dist, 'bloom.js'), natsServer: nats.path };
}

/** Bloom runs detached, and would go on spending if this process simply died. */
function interruption() {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(name, () => controller.abort(new Error('Interrupted.')));
  return controller.signal;
}

async function evaluate(names, { only, byFile, model, budget, json }, buildFolder) {
  if (!byFile && !process.env.ANTHROPIC_API_KEY)
    throw new Error('Set ANTHROPIC_API_KEY, or write the replies yourself with --by-file.');
  if (
    names.some((name) => name.startsWith('page-')) &&
    !which.sync('chromium', { nothrow: true })
  ) {
    throw new Error(
      "The page's hidden tests need chromium on PATH. Install it, or name other cases.",
    );
  }
  const contestants = only ? [only] : Object.keys(CONTESTANTS);
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'bloom-eval-')));
  console.error(`The runs are kept in ${top}`);
  const shared = {
    signal: interruption(),
    ...(contestants.includes('bloom') && (await buildBloom(buildFolder))),
    model,
    budgetUsd: budget,
    isByFile: Boolean(byFile),
    minutes: byFile ? MINUTES.byFile : MINUTES.live,
  };
  for (const contestant of contestants) {
    await checkSecrecy(contestant, {
      ...shared,
      env: CLEAN_ENV,
      folder: join(top, 'probe', contestant),
    });
  }

  const results = { model, byFile: shared.isByFile, folder: top, runs: [] };
  for (const name of names) {
    for (const contestant of contestants) {
      shared.signal.throwIfAborted();
      console.error(`Building ${name} with ${contestant}.`);
      // npm runs a script from the package's root, and names the caller's folder in INIT_CWD.
      const requests = byFile && resolve(process.env.INIT_CWD ?? '.', byFile, name, contestant);
      const run = await withModel(requests, (env) =>
        runCase(readCase(name), contestant, {
          ...shared,
          env: { ...CLEAN_ENV, ...env },
          folder: join(top, name, contestant),
        }),
      );
      shared.signal.throwIfAborted();
      results.runs.push(run);
      writeFileSync(join(top, 'results.json'), JSON.stringify(results, null, 2));
    }
  }
  console.log(json ? JSON.stringify(results) : textOf(results));
  if (results.runs.some(({ ended }) => ended === 'crashed')) process.exitCode = 1;
}

const textOf = ({ model, byFile, folder, runs }) =>
  [
    byFile
      ? 'The replies were written by file. Costs are estimates, and times include the wait for replies.'
      : `The model was ${model}.`,
    tableOf(runs),
    ...runs
      .filter(({ detail }) => detail)
      .map((run) => `${run.case}, ${run.contestant}: ${run.detail}`),
    `Kept in ${folder}`,
  ].join('\n\n');

function dollars(text) {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('Give a number above 0.');
  return Number(text);
}

await new Command('npm run eval --')
  .description(
    'Have Bloom and bare Claude Code build each case, and run its hidden tests on their work.',
  )
  .addArgument(new Argument('[case...]', 'by default, all of them').choices(CASE_NAMES))
  .addOption(
    new Option('--only <contestant>', 'run one of the two').choices(Object.keys(CONTESTANTS)),
  )
  .option(
    '--by-file <folder>',
    'use the model server, with its requests in <folder>/<case>/<contestant>',
  )
  .option('--model <model>', 'the model of both', DEFAULT_MODEL)
  .option('--budget <usd>', 'the most that one run may spend', dollars, 20)
  .option('--json', 'print one JSON value on stdout')
  .action(async (names, options) => {
    const buildFolder = mkdtempSync(join(ROOT, '.build/eval/run-'));
    try {
      await evaluate(names.length > 0 ? [...new Set(names)] : CASE_NAMES, options, buildFolder);
    } catch (error) {
      console.error(error.message);
      process.exitCode = 1;
    } finally {
      rmSync(buildFolder, { recursive: true });
    }
  })
  .parseAsync();
