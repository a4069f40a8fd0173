import { execFileSync } from 'node:child_process';
import { setMaxListeners } from 'node:events';
import { copyFileSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { connectLog, countDeadLetters, followLog } from '@bloom/event-log';
import { pino } from 'pino';
import { repoAt } from '../../libs/testing/src/git.ts';
import { diskOf } from '../../libs/testing/src/small-disk.ts';
import { audit } from './audit.ts';
import { startCluster } from './cluster.ts';
import { processesNaming, readGit, readJournal, readLog } from './evidence.ts';
import { whileFull } from './full-disk.ts';
import { Owner } from './owner.ts';
import { wipeAndRestore } from './restore.ts';
import { AGENTS_AT_ONCE, scenario, STAGES } from './scenario.ts';
import { until } from './until.ts';

/** With no commit for this long, the project is stuck. */
const STUCK_MS = 180_000;
/** By how many stages the project may be ahead of the kills. */
const LEAD = 2 * AGENTS_AT_ONCE;
/** The same in the source and in its bundle, which lie equally deep. */
const AGENT = new URL('../../tests/chaos/agent.sh', import.meta.url);

/**
 * Runs one project through its faults, and audits it. All of Bloom's files and the owner's repo are
 * on `disk`, which is in `folder`. If anything is wrong, they are copied to where they will last.
 */
export async function runChaos({ folder, disk, bloom, server, sandbox, tell, signal, ...size }) {
  const began = Date.now();
  const { tasks, blows } = scenario(size);
  const { repo, witness } = prepare(folder, disk);
  tell(`Seed ${size.seed}, in ${folder}`);

  const cluster = await startCluster({ disk, bloom, server, sandbox });
  const dealt = { kills: {}, fills: [], restores: [] };
  const run = { folder, disk, cluster, repo, witness, tasks, blows, tell, ...dealt };
  const keep = () => execFileSync('cp', ['-a', disk, join(folder, 'kept')]);
  let evidence;
  try {
    evidence = await driveAndGather(run, signal);
  } finally {
    await cluster.stop();
    if (!evidence) keep();
    const left = await processesNaming(folder);
    evidence?.processes.push(
      ...left.filter((p) => !evidence.processes.some((q) => q.pid === p.pid)),
    );
    // Whatever Bloom failed to end now ends by itself.
    for (const name of ['running', 'killing', 'ahead'])
      rmSync(join(witness, name), { force: true });
  }

  const journal = readJournal(join(witness, 'journal'));
  const faults = audit({
    ...evidence,
    ...dealt,
    journal,
    git: readGit(repo),
    crashes: cluster.crashes,
  });
  const passed = Object.values(faults).flat().length === 0;
  if (!passed) keep();
  return {
    seed: size.seed,
    server: server.version,
    tasks: tasks.length,
    kills: dealt.kills,
    fills: dealt.fills.length,
    restores: dealt.restores.length,
    restoredFiles: dealt.restores.flatMap(({ after }) => Object.keys(after)).length,
    agentRuns: journal.filter(({ did }) => did === 'began').length,
    commits: evidence.commits.length,
    seconds: Math.round((Date.now() - began) / 1000),
    faults,
    passed,
    kept: passed ? null : folder,
  };
}

function prepare(folder: string, disk: string) {
  const [path, witness] = [join(disk, 'shop'), join(folder, 'witness')];
  for (const made of [path, witness]) mkdirSync(made);
  for (const name of ['journal', 'running', 'killing']) writeFileSync(join(witness, name), '');
  copyFileSync(AGENT, join(witness, 'agent.sh'));
  const repo = repoAt(path);
  repo.git('init', '--quiet', '--initial-branch', 'main');
  repo.commit({ 'check.sh': '! grep -rqs "^<<<<<<<" work\n' }, 'Start the shop');
  return { repo, witness };
}

/** Follows the log, from one server to the next. */
function logWatcher(cluster, onCommit: () => void) {
  const [seen, reached] = [[], new Set<string>()];
  let stop = async () => {};

  async function connect(signal: AbortSignal) {
    await stop();
    const logger = pino({ level: 'silent' });
    const log = await connectLog({ url: cluster.natsUrl(), name: 'chaos', logger, signal });
    const over = new AbortController();
    const from = { after: seen.at(-1)?.position ?? 0, signal: over.signal };
    const following = (async () => {
      for await (const { position, key, events } of followLog(log, from)) {
        onCommit();
        seen.push({ position, key });
        for (const { type, data } of events) {
          if (STAGES.includes(type)) reached.add(`${type} ${data.task}`);
        }
      }
    })();
    stop = async () => {
      over.abort();
      await following;
      await log.close();
    };
    return log;
  }
  return { seen, reached, connect, stop: () => stop() };
}

async function driveAndGather(run, interrupted: AbortSignal) {
  const { cluster, witness } = run;
  const over = new AbortController();
  const signal = AbortSignal.any([interrupted, over.signal]);
  setMaxListeners(0, signal);
  const stuck = new Error(`nothing reached the log for ${STUCK_MS / 1000} s`);
  const watchdog = setTimeout(() => over.abort(stuck), STUCK_MS);
  const watcher = logWatcher(cluster, () => watchdog.refresh());
  const owner = new Owner(cluster.endpoint, run.tasks, { signal, patienceMs: STUCK_MS });
  const { client } = owner;

  try {
    await watcher.connect(signal);
    await cluster.allUp(signal);
    const id = (owner.project = await startProject(client, run));
    const gaveUp = await drive(run, { owner, watcher, signal }).then(
      () => null,
      (error) => `gave up: ${(signal.reason ?? error).message}`,
    );

    const deadline = AbortSignal.timeout(STUCK_MS);
    await cluster.allUp(deadline);
    const seenLive = [...watcher.seen];
    const log = await watcher.connect(deadline);
    const commits = await readLog(log, deadline);
    client.include(commits.at(-1).position);
    const views = await client.all('listTasks', { id, signal: deadline });
    return {
      tasks: run.tasks.map(({ id }) => id),
      statuses: Object.fromEntries(views.map(({ id, status }) => [id, status])),
      deadLetters: await countDeadLetters(log),
      // Before the services stop, since an agent's processes must end with its turn.
      processes: gaveUp ? [] : await processesNaming(witness),
      seenLive,
      commits,
      notes: owner.acknowledged,
      refused: owner.refused,
      gaveUp,
    };
  } finally {
    clearTimeout(watchdog);
    over.abort();
    await watcher.stop();
  }
}

async function startProject(client, { disk, repo, witness, tasks }) {
  const argv = ['sh', join(witness, 'agent.sh'), witness];
  const { id } = await client.call('startProject', {
    body: {
      name: 'chaos',
      planFile: join(disk, 'user', 'tasks.yaml'),
      provider: 'fake',
      repos: [{ name: 'shop', path: repo.path, setup: 'true', verify: 'sh check.sh' }],
      settings: {
        agents: { script: { kind: 'command', argv, grants: { write: [witness] } } },
        defaultAgent: 'script',
        maxAgents: AGENTS_AT_ONCE,
      },
    },
  });
  await client.call('editPlan', { id, body: { tasks } });
  await client.call('resume', { id });
  return id;
}

/** Turns are short here, and a kill between them would test the least. */
function untilAnAgentWorks(witness: string, signal: AbortSignal) {
  const size = () => statSync(join(witness, 'journal')).size;
  const before = size();
  return until(() => size() > before, signal);
}

/** Otherwise a quick project would leave most of the kills to its last task. */
function holdAgents(witness: string, isAhead: boolean) {
  if (isAhead) writeFileSync(join(witness, 'ahead'), '');
  else rmSync(join(witness, 'ahead'), { force: true });
}

async function drive(run, { owner, watcher, signal }) {
  const { cluster, tasks, blows, kills, witness, tell } = run;
  const { reached } = watcher;
  const done = () => tasks.filter(({ id }) => reached.has(`TaskDone ${id}`)).length;

  for (const [index, { victim, afterProgress, jitterMs, fill, restore }] of blows.entries()) {
    async function kill() {
      void owner.addNote();
      await delay(jitterMs);
      await cluster.kill(victim, signal);
      kills[victim] = (kills[victim] ?? 0) + 1;
      tell(`Kill ${index + 1} of ${blows.length}: ${victim}; ${done()} tasks done`);
    }

    holdAgents(witness, reached.size > afterProgress + LEAD);
    await until(() => reached.size >= afterProgress, signal);
    if (restore) {
      await untilAnAgentWorks(witness, signal);
      tell('Backing up, wiping and restoring');
      void owner.addNote();
      run.restores.push(await wipeAndRestore(run, signal));
      await watcher.connect(signal);
    }
    if (fill || victim === 'agent-runner') await untilAnAgentWorks(witness, signal);
    if (fill) {
      tell(`Filling the disk for ${fill.ms} ms`);
      const meanwhile = () => {
        void owner.addNote();
        return Promise.all([delay(fill.ms), fill.withKill && kill()]);
      };
      run.fills.push(await whileFull(diskOf(process.pid, run.disk), meanwhile));
      await owner.untilServed();
    }
    if (!fill?.withKill) await kill();
  }
  holdAgents(witness, false);
  rmSync(join(witness, 'killing'));
  await until(() => done() === tasks.length, signal);
  await owner.untilAnswered();
}
