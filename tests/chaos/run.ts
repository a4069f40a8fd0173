import { setMaxListeners } from 'node:events';
import { copyFileSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { connectLog, countDeadLetters, followLog } from '@bloom/event-log';
import { pino } from 'pino';
import { repoAt } from '../../libs/testing/src/git.ts';
import { makeFolder, removeFolder } from '../../libs/testing/src/scratch.ts';
import { Client } from '../../services/cli/src/client/client.ts';
import { audit } from './audit.ts';
import { startCluster } from './cluster.ts';
import { processesNaming, readGit, readJournal, readLog } from './evidence.ts';
import { AGENTS_AT_ONCE, scenario, STAGES } from './scenario.ts';
import { until } from './until.ts';

/** With no commit for this long, the project is stuck. */
const STUCK_MS = 180_000;
/** The same in the source and in its bundle, which lie equally deep. */
const AGENT = new URL('../../tests/chaos/agent.sh', import.meta.url);

/** Runs one project through its kills, and audits it. Its folder is kept if anything is wrong. */
export async function runChaos({ bloom, server, sandbox = 'auto', tell, signal, ...size }) {
  const began = Date.now();
  const { tasks, blows } = scenario(size);
  const folder = makeFolder();
  const { repo, witness } = prepare(folder);
  tell(`Seed ${size.seed}, in ${folder}`);

  const cluster = await startCluster({ folder, bloom, server, sandbox });
  const run = { cluster, repo, witness, tasks, blows, tell, kills: {}, notes: [], seenLive: [] };
  let evidence;
  try {
    evidence = await driveAndGather(run, signal);
  } finally {
    await cluster.stop();
    const left = processesNaming(folder);
    evidence?.processes.push(
      ...left.filter((p) => !evidence.processes.some((q) => q.pid === p.pid)),
    );
    // Whatever Bloom failed to end now ends by itself.
    for (const name of ['running', 'killing']) rmSync(join(witness, name), { force: true });
  }

  const journal = readJournal(join(witness, 'journal'));
  const faults = audit({ ...evidence, journal, git: readGit(repo), crashes: cluster.crashes });
  const passed = Object.values(faults).flat().length === 0;
  if (passed) removeFolder(folder);
  return {
    seed: size.seed,
    server: server.version,
    tasks: tasks.length,
    kills: run.kills,
    agentRuns: journal.filter(({ did }) => did === 'began').length,
    commits: evidence.commits.length,
    seconds: Math.round((Date.now() - began) / 1000),
    faults,
    passed,
    kept: passed ? null : folder,
  };
}

function prepare(folder: string) {
  const [path, witness] = [join(folder, 'shop'), join(folder, 'witness')];
  for (const made of [path, witness]) mkdirSync(made);
  for (const name of ['journal', 'running', 'killing']) writeFileSync(join(witness, name), '');
  copyFileSync(AGENT, join(witness, 'agent.sh'));
  const repo = repoAt(path);
  repo.git('init', '--quiet', '--initial-branch', 'main');
  repo.commit({ 'check.sh': '! grep -rqs "^<<<<<<<" work\n' }, 'Start the shop');
  return { repo, witness };
}

async function driveAndGather(run, interrupted: AbortSignal) {
  const { cluster, witness, notes, seenLive } = run;
  const over = new AbortController();
  const signal = AbortSignal.any([interrupted, over.signal]);
  setMaxListeners(0, signal);
  const stuck = new Error(`nothing reached the log for ${STUCK_MS / 1000} s`);
  const watchdog = setTimeout(() => over.abort(stuck), STUCK_MS);
  const logger = pino({ level: 'silent' });
  const log = await connectLog({ url: cluster.natsUrl, name: 'chaos', logger, signal });
  const client = new Client(() => cluster.endpoint, true);
  client.notify = () => {};

  const reached = new Set<string>();
  const watching = (async () => {
    for await (const { position, key, events } of followLog(log, { after: 0, signal })) {
      watchdog.refresh();
      seenLive.push({ position, key });
      for (const { type, data } of events) {
        if (STAGES.includes(type)) reached.add(`${type} ${data.task}`);
      }
    }
  })();

  try {
    await cluster.allUp(signal);
    const id = await startProject(client, run);
    const gaveUp = await drive(run, { client, id, reached, signal }).then(
      () => null,
      (error) => `gave up: ${(signal.reason ?? error).message}`,
    );

    const deadline = AbortSignal.timeout(STUCK_MS);
    await cluster.allUp(deadline);
    const commits = await readLog(log, deadline);
    client.include(commits.at(-1).position);
    const views = await client.all('listTasks', { id, signal: deadline });
    return {
      tasks: run.tasks.map(({ id }) => id),
      statuses: Object.fromEntries(views.map(({ id, status }) => [id, status])),
      deadLetters: await countDeadLetters(log),
      // Before the services stop, since an agent's processes must end with its turn.
      processes: gaveUp ? [] : processesNaming(witness),
      seenLive: [...seenLive].filter(({ position }) => position <= commits.at(-1).position),
      commits,
      notes,
      gaveUp,
    };
  } finally {
    clearTimeout(watchdog);
    over.abort();
    await watching;
    await log.close();
  }
}

async function startProject(client, { repo, witness, tasks }) {
  const argv = ['sh', join(witness, 'agent.sh'), witness];
  const { id } = await client.call('startProject', {
    body: {
      name: 'chaos',
      planFile: join(witness, '..', 'user', 'tasks.yaml'),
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

async function drive(run, { client, id, reached, signal }) {
  const { cluster, tasks, blows, kills, notes } = run;
  const done = () => tasks.filter(({ id }) => reached.has(`TaskDone ${id}`)).length;
  const writes = [];
  for (const [index, { victim, afterProgress, jitterMs }] of blows.entries()) {
    await until(() => reached.size >= afterProgress, signal);
    // The owner writes through every kill, to see that what is acknowledged takes effect once.
    const body = { text: `Note ${index + 1}` };
    const note = { id, task: 'last', body, signal, patienceMs: STUCK_MS };
    const write = client.call('addNote', note).then(() => notes.push(body.text));
    write.catch(() => undefined);
    writes.push(write);

    if (victim === 'agent-runner') await untilAnAgentWorks(run.witness, signal);
    await delay(jitterMs);
    await cluster.kill(victim, signal);
    kills[victim] = (kills[victim] ?? 0) + 1;
    run.tell(`Kill ${index + 1} of ${blows.length}: ${victim}; ${done()} tasks done`);
  }
  rmSync(join(run.witness, 'killing'));
  await until(() => done() === tasks.length, signal);
  await Promise.all(writes);
}
