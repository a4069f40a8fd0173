import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { obtainNatsServer } from '@bloom/nats-server';
import { Command, InvalidArgumentError, Option } from 'commander';
import { launchChaos } from './launch.ts';
import { describeReport } from './report.ts';

const inRepo = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const between = (least: number, most: number) => (text: string) => {
  if (/^\d+$/.test(text) && +text >= least && +text <= most) return +text;
  throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
};

const { json, server, ...options } = new Command('npm run chaos --')
  .description(
    'Runs a project on separate processes, kills them, fills their disk, restores them, and audits the result.',
  )
  .option('--tasks <count>', 'tasks in the project', between(1, 5000), 100)
  .option('--kills <count>', 'processes to kill with SIGKILL', between(0, 100_000), 200)
  .option(
    '--fills <count>',
    'times to fill the disk; by default, one in 40 kills',
    between(0, 100_000),
  )
  .option(
    '--restores <count>',
    'times to back up, wipe and restore; by default, one in 200 kills',
    between(0, 100_000),
  )
  .option('--seed <number>', 'fixes the plan and the kills', between(0, 2 ** 32), randomInt(1e6))
  .option('--server <path>', 'the nats-server to run; by default, the one that Bloom finds')
  .addOption(new Option('--sandbox <mode>').choices(['auto', 'required', 'off']).default('auto'))
  .option('--json', 'print the report as JSON')
  .parse()
  .opts();
options.fills ??= Math.ceil(options.kills / 40);
options.restores ??= Math.ceil(options.kills / 200);

const tell = (text: string) => console.error(`${new Date().toISOString().slice(11, 23)} ${text}`);
const named = server ?? (process.env.BLOOM_NATS_SERVER || undefined);
const program = await obtainNatsServer({ named, cache: inRepo('.build/programs'), tell });

// A build of its own, since services are started from it until the end.
const build = inRepo(`.build/chaos-${process.pid}`);
process.on('exit', () => rmSync(build, { recursive: true, force: true }));
execFileSync(process.execPath, [inRepo('scripts/build.js'), build], { stdio: 'inherit' });

const interrupted = new AbortController();
for (const name of ['SIGINT', 'SIGTERM']) {
  process.once(name, () => interrupted.abort(new Error('interrupted')));
}
const { signal } = interrupted;
const bloom = `${build}/bloom.js`;
const report = await launchChaos({
  ...options,
  buildFolder: build,
  bloom,
  server: program,
  tell,
  signal,
});
console.log(json ? JSON.stringify(report) : describeReport(report));
process.exitCode = report.passed ? 0 : 1;
