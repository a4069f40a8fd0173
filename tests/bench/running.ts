import { once } from 'node:events';
import { get } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { until } from '../chaos/until.ts';
import { interleaved, percentile, show, timed, times } from './figures.ts';
import { usageOf, withRig } from './rig.ts';

const IDLE_MS = 60_000;
/** Over one interval, and long enough for the compiler and the collector to finish what starting left them. */
const SETTLING_MS = 75_000;
const IDLE_PROJECTS = 300;
const CORE = '% of a core';

/** From a write's being sent to its event's reaching each client, one write at a time. */
export function streams(bench) {
  const [clients, writes] = [500, 100];
  return withRig(bench, async (rig) => {
    const { client, url } = await rig.up();
    const id = await rig.plan(client, { tasks: [{ id: 'task' }], argv: ['true'] });
    const headers = { authorization: `Bearer ${rig.env.BLOOM_TOKEN}` };
    const delays = [];
    let sent;

    for (let opened = 0; opened < clients; opened++) {
      const asking = get(`${url}/api/projects/${id}/events?from=now`, { headers });
      rig.atEnd(() => asking.destroy());
      const [reply] = await once(asking, 'response');
      if (reply.statusCode !== 200) throw new Error(`A stream got ${reply.statusCode}`);
      reply
        .on('error', () => {})
        .on('data', (chunk) => {
          if (chunk.includes('NoteAdded')) delays.push(performance.now() - sent);
        });
    }
    for (const at of times(writes)) {
      sent = performance.now();
      await client.call('addNote', { id, task: 'task', body: { text: `Note ${at}` } });
      await until(() => delays.length >= (at + 1) * clients, rig.signal);
    }
    return [50, 99].map((rank) => ({
      work: `From a write to ${clients} SSE clients, p${rank}`,
      bloom: show(percentile(delays, rank), 'ms'),
    }));
  });
}

/** The share of a core that `bloom up` takes, once each project has had a check. */
async function atRest(rig) {
  const { pid } = await rig.up();
  await delay(SETTLING_MS);
  const before = usageOf(pid);
  await delay(IDLE_MS);
  const { megabytes, cpuMs } = usageOf(pid);
  return { megabytes, cpu: (100 * (cpuMs - before.cpuMs)) / IDLE_MS };
}

/** Leaves projects in the rig's home, each with a task that waits and a clock that runs. */
async function withProjects(rig, count: number) {
  const { client, stop } = await rig.up();
  for (let made = 0; made < count; made++)
    await rig.plan(client, { tasks: [{ id: 'task' }], argv: ['true'] });
  await stop();
}

/** Two servers rest side by side: one with one project, and one with 300. None has a repo. */
export function idle(bench) {
  return withRig(bench, (rig) =>
    withRig(bench, async (crowded) => {
      await withProjects(rig, 1);
      await withProjects(crowded, IDLE_PROJECTS);

      const { ms } = await interleaved(bench, {
        async ms() {
          let running;
          const took = await timed(async () => (running = await rig.up()));
          await running.stop();
          return took;
        },
      });
      const [one, many] = await Promise.all([atRest(rig), atRest(crowded)]);

      const row = (work: string, value: number, unit: string, aim: number) => ({
        work,
        bloom: show(value, unit),
        target: `≤ ${aim} ${unit}`,
        holds: value <= aim,
      });
      return [
        row('`bloom up`, warm, until ready', ms / 1000, 's', 2),
        row('`bloom up`, idle memory', one.megabytes, 'MB', 500),
        row('`bloom up`, idle CPU', one.cpu, CORE, 1),
        {
          ...row(`${IDLE_PROJECTS} idle projects, with no repo`, many.cpu, CORE, 1),
          baseline: `1 project: ${show(one.cpu, CORE)}`,
        },
      ];
    }),
  );
}
