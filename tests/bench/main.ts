import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { resolve } from 'node:path';
import { obtainNatsServer } from '@bloom/nats-server';
import { Argument, Command, Option } from 'commander';
import { startPostgresServer } from '../../libs/testing/src/postgres.ts';
import { table } from './figures.ts';
import { manyTasks } from './many-tasks.ts';
import { prompts } from './prompts.ts';
import { manyProjects, rebuild } from './read-models.ts';
import { inRepo } from './rig.ts';
import { idle, streams } from './running.ts';
import { setup } from './setup.ts';
import { startUp } from './start-up.ts';
import { steps } from './steps.ts';
import { chain, gitProcesses, largeRepo, sameLines, schedule } from './tasks.ts';
import { webhooks } from './webhooks.ts';

const BENCHMARKS = {
  steps,
  chain,
  schedule,
  setup,
  'git-processes': gitProcesses,
  'same-lines': sameLines,
  'large-repo': largeRepo,
  webhooks,
  rebuild,
  'many-tasks': manyTasks,
  'many-projects': manyProjects,
  streams,
  idle,
  'start-up': startUp,
  prompts,
};
const names = Object.keys(BENCHMARKS);

const command = new Command('npm run bench --')
  .description('Measures Bloom against baselines, and exits 1 if a target does not hold.')
  .addArgument(new Argument('[benchmarks...]').choices(names).default(names, 'all'))
  .addOption(
    new Option('--rounds <count>', 'runs of each, for a median')
      .choices(['1', '3', '5', '7'])
      .default('3'),
  )
  .option('--server <path>', 'the nats-server to run; by default, the one that Bloom finds')
  .option('--profile <folder>', "save each Node process's CPU profile there")
  .parse();
const options = command.opts();

const tell = (text: string) => console.error(text);
const named = options.server ?? (process.env.BLOOM_NATS_SERVER || undefined);
const server = await obtainNatsServer({ named, cache: inRepo('.build/programs'), tell });

const build = inRepo('.build/bench/dist');
execFileSync(process.execPath, [inRepo('scripts/build.js'), build], { stdio: 'inherit' });
// The prompts and skills that are bundled into this program look for their files beside it.
cpSync(`${build}/assets`, inRepo('.build/bench/assets'), { recursive: true });

const interrupted = new AbortController();
for (const name of ['SIGINT', 'SIGTERM']) {
  process.once(name, () => interrupted.abort(new Error('interrupted')));
}
let postgres;
const bench = {
  bloom: `${build}/bloom.js`,
  server,
  rounds: Number(options.rounds),
  profile: options.profile && resolve(options.profile),
  signal: interrupted.signal,
  postgres: () => (postgres ??= startPostgresServer({ synced: true })),
  tell,
};

const load = loadavg()[0].toFixed(1);
const rows = [];
try {
  for (const name of command.processedArgs[0]) {
    tell(name);
    await BENCHMARKS[name](bench).then(
      (figures) => rows.push(...figures),
      (error) => {
        interrupted.signal.throwIfAborted();
        console.error(error);
        rows.push({ work: name, bloom: 'failed', holds: false });
      },
    );
  }
} finally {
  await (await postgres)?.stop();
  console.log(table(rows));
}
const machine = `${cpus().length} × ${cpus()[0]?.model}`;
console.log(
  `\nNode ${process.version}, nats-server ${server.version}, ${machine}, load ${load} at the start`,
);
process.exitCode = rows.some(({ holds }) => holds === false) ? 1 : 0;
