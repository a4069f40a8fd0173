import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BIN } from '@bloom/contracts';
import { runningNatsUrl } from '@bloom/nats-server';
import { homeLayout } from '@bloom/settings';
import { repoAt } from '../../libs/testing/src/git.ts';
import { until } from '../chaos/until.ts';
import { atMost, compared, interleaved, timed, times } from './figures.ts';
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

function newRepo(rig, files = { 'index.js': 'export {};\n' }): string {
  const repo = repoAt(rig.made('shop'));
  repo.git('init', '--quiet', '--initial-branch', 'main');
  // A collection in the background would be counted against whatever runs next.
  repo.git('config', 'gc.auto', '0');
  repo.commit(files, 'Start the shop');
  return repo.path;
}

/** A project on `bloom up`, from its resuming to its last task's being done. */
async function runProject(rig, { tasks, script, repo, sandbox = false, env = {}, ...more }) {
  const { client, pid } = await rig.up({ ...env, BLOOM_SANDBOX: sandbox ? 'required' : 'off' });
  const log = await rig.connect(runningNatsUrl(homeLayout(rig.env.BLOOM_HOME).nats));
  const { maxAgents, conflicts } = more;
  const id = await rig.plan(client, { tasks, repo, maxAgents, argv: ['sh', '-c', script] });
  const end = { type: 'TaskDone', count: tasks.length, conflicts };
  const before = usageOf(pid).cpuMs;
  const ms = await rig.timeUntil(log, end, () => client.call('resume', { id }));
  // The last workspace is cleared away after its task is done.
  const workspaces = homeLayout(rig.env.BLOOM_HOME).workspaces;
  const isTidy = () =>
    readdirSync(workspaces).join() === BIN && readdirSync(join(workspaces, BIN)).length === 0;
  if (repo) await until(isTidy, rig.signal);
  return { ms, cpuMs: usageOf(pid).cpuMs - before };
}

const onBloom = (bench, { inRepo = true, ...project }) =>
  withRig(bench, (rig) => runProject(rig, { ...project, repo: inRepo ? newRepo(rig) : undefined }));

const linesOf = (file: string) => readFileSync(file, 'utf8').split('\n').length - 1;

export async function chain(bench) {
  const count = 30;
  const project = { tasks: layers(count, 1), script: WRITES };
  const ms = await interleaved(bench, {
    off: async () => (await onBloom(bench, project)).ms,
    on: async () => (await onBloom(bench, { ...project, sandbox: true })).ms,
    plain: () =>
      withRig(bench, (rig) => {
        const args = [inRepo('tests/bench/baselines/plain-loop.sh'), `${count}`, rig.made('work')];
        const options = { cwd: newRepo(rig), env: { ...rig.env, ...IDENTITY } };
        return timed(() => execFileSync('sh', args, options));
      }),
  });
  const plain = { unit: 'ms a task', against: 'plain loop', baseline: ms.plain / count };
  return [
    compared(`A chain of ${count} tasks`, { ...plain, bloom: ms.off / count, most: 6 }),
    compared('The same in the sandbox', { ...plain, bloom: ms.on / count }),
  ];
}

/** Eight at a time, in this order, never puts a task beside one that it needs: 6 waves are enough. */
export async function schedule(bench) {
  const [tasks, seconds, agents] = [layers(4, 12), 2, 8];
  const wave = (id: string) => Math.floor(Number(id.slice(1)) / agents);
  if (tasks.some(({ id, dependsOn }) => dependsOn.some((other) => wave(other) >= wave(id)))) {
    throw new Error('The best schedule is longer than its bound');
  }
  const project = { tasks, script: `sleep ${seconds}; ${WRITES}` };
  const { off, on, bare } = await interleaved(bench, {
    off: () => onBloom(bench, project),
    on: () => onBloom(bench, { ...project, sandbox: true }),
    bare: () => onBloom(bench, { ...project, sandbox: true, inRepo: false }),
  });
  const best = { against: 'best schedule', baseline: Math.ceil(tasks.length / agents) * seconds };
  const row = (work: string, { ms }, most?: number) =>
    compared(work, { unit: 's', bloom: ms / 1000, ...best, most });
  return [
    row(`${tasks.length} tasks on ${agents} agents`, off, 1.3),
    row('The same in the sandbox', on),
    row('In the sandbox, with no repo', bare, 1.2),
  ];
}

/** A count is the same in every round, so it is taken once. It includes the project's start. */
export function gitProcesses(bench) {
  return withRig(bench, async (rig) => {
    const [count, bin, repo] = [30, rig.made('bin'), newRepo(rig)];
    const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
    const runs = join(bin, 'runs');
    writeFileSync(join(bin, 'git'), `#!/bin/sh\necho >>'${runs}'\nexec '${git}' "$@"\n`, {
      mode: 0o755,
    });
    const env = { PATH: `${bin}:${rig.env.PATH}` };
    await runProject(rig, { tasks: layers(count, 1), script: WRITES, repo, env });
    return [atMost('git processes', linesOf(runs) / count, 25, 'a task')];
  });
}

/** The agent resolves a conflict by keeping both sides. */
export function sameLines(bench) {
  return withRig(bench, async (rig) => {
    const [count, turns] = [13, join(rig.made('out'), 'turns')];
    const repo = newRepo(rig, { 'list.txt': 'start\n' });
    const script = `echo >>'${turns}'; sed -i '/^[<=>]/d' list.txt; grep -qx "$BLOOM_TASK_ID" list.txt || echo "$BLOOM_TASK_ID" >>list.txt`;
    await runProject(rig, { tasks: layers(1, count), script, repo, maxAgents: 4, conflicts: true });
    if (linesOf(join(repo, 'list.txt')) !== count + 1) throw new Error('A line was lost');
    return [atMost(`${count} tasks on the same lines, all landed`, linesOf(turns), 26, 'turns')];
  });
}

/** All that Bloom and its programs use, the first checkouts and the preflight too. */
export async function largeRepo(bench) {
  const count = 10;
  const files = Object.fromEntries(
    times(50_000).map((at) => [`src/${at % 50}/${at % 2500}/${at}.js`, `export default ${at};\n`]),
  );
  const { bloom, worktree } = await withRig(bench, (outer) => {
    const origin = newRepo(outer, files);
    repoAt(origin).git('gc', '--quiet');
    const clone = (rig) => {
      repoAt(rig.folder).git('clone', '--quiet', origin, 'shop');
      return join(rig.folder, 'shop');
    };
    return interleaved(bench, {
      bloom: () =>
        withRig(bench, async (rig) => {
          const project = { tasks: layers(count, 1), script: WRITES, sandbox: true };
          return (await runProject(rig, { ...project, repo: clone(rig) })).cpuMs / count;
        }),
      worktree: () =>
        withRig(bench, async (rig) => {
          const before = usageOf(process.pid).cpuMs;
          repoAt(origin).git('worktree', 'add', '--quiet', '--detach', join(rig.folder, 'linked'));
          return usageOf(process.pid).cpuMs - before;
        }),
    });
  });
  const against = '`git worktree add`';
  const figures = { unit: 'ms of CPU', bloom, against, baseline: worktree, most: 1.5 };
  return [compared('A task in a repo of 50,000 files', figures)];
}
