import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { aggregates, LOCAL_OWNER, ProjectSettings } from '@bloom/contracts';
import { request, send } from '@bloom/event-log';
import { bareInbox } from './baselines/jetstream-loop.ts';
import { compared, interleaved, timed, times } from './figures.ts';
import { inRepo, withRig } from './rig.ts';

const [PROJECTS, STEPS] = [100, 20];
const idsOf = (run: string) => times(PROJECTS).map((at) => `${run}${at + 100}`);
const perSecond = (ms: number) => (PROJECTS * STEPS * 1000) / ms;

/** Each contender runs the whole load once to warm up, and is timed on the second. */
export async function steps(bench) {
  const peers = installPeers();
  const postgres = await bench.postgres();
  const peer = (name: string) => () =>
    withRig(bench, async (rig) => {
      const args = [name, await postgres.createDatabase(), `${PROJECTS}`, `${STEPS}`];
      return perSecond((await rig.start(name, [join(peers, 'steps.js'), ...args])).ms);
    });

  const { bloom, ...others } = await interleaved(bench, {
    bloom: () => withRig(bench, onBloom),
    bare: () => withRig(bench, onBareLoop),
    langgraph: peer('langgraph'),
    dbos: peer('dbos'),
  });
  const row = (against: string, baseline: number, least: number) =>
    compared('Durable steps', { unit: 'a second', bloom, against, baseline, least });
  return [
    row('bare JetStream', others.bare, 0.6),
    row('LangGraph', others.langgraph, 1),
    row('DBOS', others.dbos, 1),
  ];
}

function installPeers(): string {
  const cwd = inRepo('.build/peers');
  cpSync(inRepo('tests/bench/peers'), cwd, { recursive: true });
  execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd });
  return cwd;
}

/** A project of one task, each of whose steps is a turn: a job, its result and a decision. */
async function onBloom(rig) {
  const log = await rig.nats();
  await Promise.all([rig.serve('orchestrator'), rig.child('idleWorker')]);
  const actor = { kind: 'person', id: LOCAL_OWNER };
  const envelope = (id: string, type: string, data = {}) => ({
    key: type,
    aggregate: aggregates.project(id),
    actor,
    command: { type, data },
  });
  const settings = ProjectSettings.parse({ review: 'none' });
  const place = { folder: rig.folder, planFile: join(rig.folder, 'tasks.yaml') };
  const parts = times(STEPS).map((at) => ({ id: `s${at}`, instruction: 'Go on' }));
  const tasks = [{ id: 'task', title: 'Take each step', steps: parts }];

  async function run(name: string) {
    const ids = idsOf(name);
    for (const id of ids) {
      await request(log, envelope(id, 'StartProject', { name, ...place, repos: [], settings }));
      const outcome = await request(log, envelope(id, 'EditPlan', { tasks }));
      if (!outcome.position) throw new Error(JSON.stringify(outcome));
    }
    // Only the ends are read, so that this process takes no share of the cores meanwhile.
    const ends = log.nats.subscribe('log.project.*');
    return timed(async () => {
      await Promise.all(ids.map((id) => send(log, envelope(id, 'Resume'))));
      let done = 0;
      for await (const { data } of ends) {
        if (Buffer.from(data).includes('"TaskDone"') && ++done === PROJECTS) return;
      }
    });
  }
  await run('warm');
  return perSecond(await run('timed'));
}

async function onBareLoop(rig) {
  const log = await rig.nats();
  await Promise.all([rig.child('bareDecider'), rig.child('bareWorker')]);

  function run(name: string) {
    const ends = log.nats.subscribe('finished', { max: PROJECTS, callback() {} });
    const begin = (project: string) =>
      log.streams.publish(bareInbox(project), JSON.stringify({ project, left: STEPS }));
    return timed(() => Promise.all([ends.closed, ...idsOf(name).map(begin)]));
  }
  await run('warm');
  return perSecond(await run('timed'));
}
