import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { runningNatsUrl } from '@bloom/nats-server';
import { homeLayout } from '@bloom/settings';
import { repoAt } from '../../libs/testing/src/git.ts';
import { compared, interleaved, timed, times } from './figures.ts';
import { inRepo, usageOf, withRig } from './rig.ts';

const WRITES = 'echo done >"$(mktemp task-XXXXXXXX)"';
const IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((who) => [
    [`GIT_${who}_NAME`, 'Bench'],
    [`GIT_${who}_EMAIL`, 'bench@localhost'],
  ]),
);

/** Each task depends on two in the layer before. */
const layers = (count: number, width: number) =>
  times(count * width).map((at) => {
    const above = at - (at % width) - width;
    const needs = above < 0 ? [] : [at, at + 1].map((column) => `t${above + (column % width)}`);
    return { id: `t${at}`, dependsOn: [...new Set(needs)] };
  });

function newRepo(rig): string {
  const repo = repoAt(rig.made('shop'));
  repo.git('init', '--quiet', '--initial-branch', 'main');
  repo.commit({ 'index.js': 'export {};\n' }, 'Start the shop');
  return repo.path;
}

/** A project on `bloom up`, from its resuming to its last task's being done. */
const onBloom = (bench, { tasks, script, inRepo = true }) =>
  withRig(bench, async (rig) => {
    const { client, pid } = await rig.up();
    const log = await rig.connect(runningNatsUrl(homeLayout(rig.env.BLOOM_HOME).nats));
    const repo = inRepo ? newRepo(rig) : undefined;
    const id = await rig.plan(client, { tasks, repo, argv: ['sh', '-c', script] });
    const end = { type: 'TaskDone', count: tasks.length };
    const ms = await rig.timeUntil(log, end, () => client.call('resume', { id }));
    return { ms, megabytes: inRepo ? 0 : usageOf(pid).megabytes };
  });

export async function chain(bench) {
  const count = 30;
  const loop = (name: string) => () =>
    withRig(bench, (rig) => {
      const scripts = inRepo('services/agent-runner/src/assets/workspace-git');
      const args = [
        join(inRepo('tests/bench/baselines'), name),
        `${count}`,
        rig.made('work'),
        scripts,
      ];
      const options = { cwd: newRepo(rig), env: { ...rig.env, ...IDENTITY } };
      return timed(() => execFileSync('sh', args, options));
    });
  const ms = await interleaved(bench, {
    bloom: async () => (await onBloom(bench, { tasks: layers(count, 1), script: WRITES })).ms,
    sandboxed: loop('sandboxed-loop.sh'),
    plain: loop('plain-loop.sh'),
  });
  const row = (against: string, baseline: number, most: number) =>
    compared(`A chain of ${count} tasks`, {
      unit: 'ms a task',
      bloom: ms.bloom / count,
      baseline: baseline / count,
      against,
      most,
    });
  return [row('sandboxed loop', ms.sandboxed, 1.5), row('plain loop', ms.plain, 5)];
}

/** Eight at a time, in this order, never puts a task beside one that it needs: 8 waves are enough. */
export async function schedule(bench) {
  const [tasks, seconds, agents] = [layers(5, 12), 2, 8];
  const wave = (id: string) => Math.floor(Number(id.slice(1)) / agents);
  if (tasks.some(({ id, dependsOn }) => dependsOn.some((other) => wave(other) >= wave(id)))) {
    throw new Error('The best schedule is longer than its bound');
  }
  const script = `sleep ${seconds}; ${WRITES}`;
  const { merged, bare } = await interleaved(bench, {
    merged: () => onBloom(bench, { tasks, script }),
    bare: () => onBloom(bench, { tasks, script, inRepo: false }),
  });
  const best = { against: 'best schedule', baseline: Math.ceil(tasks.length / agents) * seconds };
  const row = (work: string, { ms }) =>
    compared(work, { unit: 's', bloom: ms / 1000, ...best, most: 1.2 });
  return [row('60 tasks on 8 agents', merged), row('The same with no repo', bare)];
}
