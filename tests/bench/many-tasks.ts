import { runningNatsUrl } from '@bloom/nats-server';
import { homeLayout } from '@bloom/settings';
import { interleaved, scaledFrom, show, times } from './figures.ts';
import { usageOf, withRig } from './rig.ts';

const [SMALL, LARGE, MEASURED, WIDTH] = [130, 5000, 100, 10];

/** A fifth need no agent, and are done at once. Each of the rest depends on two in the layer before. */
function planOf(size: number) {
  const done = times(size / 5).map((at) => ({ id: `d${at}`, doneBy: 'group' }));
  const open = times(size - done.length).map((at) => {
    const above = at - (at % WIDTH) - WIDTH;
    const needs = above < 0 ? [] : [at, at + 1].map((column) => `t${above + (column % WIDTH)}`);
    return { id: `t${at}`, dependsOn: needs };
  });
  return { done, open };
}

/** What 100 tasks cost all of `bloom up`. With no repo, so that what grows is Bloom's state and not git's. */
async function goThrough(rig, { client, pid }, log, size: number) {
  const { done, open } = planOf(size);
  const id = await rig.plan(client, { tasks: done, argv: ['true'] });
  const resume = () => client.call('resume', { id });
  /** A read waits for the read models, so their work counts too. */
  const finished = async () => (await client.call('getProject', { id })).taskCounts.done;
  await rig.timeUntil(log, { type: 'TaskDone', count: done.length }, resume);
  await client.call('pause', { id });
  const tasks = [...done, ...open].map((task) => ({ title: task.id, ...task }));
  await client.call('editPlan', { id, body: { tasks } });

  const [doneBefore, before] = [await finished(), usageOf(pid)];
  const ms = await rig.timeUntil(log, { type: 'TaskDone', count: MEASURED }, resume);
  await client.call('pause', { id });
  const count = (await finished()) - doneBefore;
  const { cpuMs, megabytes } = usageOf(pid);
  return {
    cpuMs: (cpuMs - before.cpuMs) / count,
    ms: ms / MEASURED,
    megabytes: megabytes / size,
    inAll: megabytes,
  };
}

/** Both sizes run in one `bloom up`, after a project that warms it. */
export async function manyTasks(bench) {
  const { both } = await interleaved(bench, {
    both: () =>
      withRig(bench, async (rig) => {
        const running = await rig.up();
        const log = await rig.connect(runningNatsUrl(homeLayout(rig.env.BLOOM_HOME).nats));
        await goThrough(rig, running, log, SMALL);
        const figures = {};
        for (const size of [SMALL, LARGE]) {
          for (const [name, value] of Object.entries(await goThrough(rig, running, log, size)))
            figures[`${name} at ${size}`] = value;
        }
        return figures;
      }),
  });
  const at = (size: number) =>
    Object.fromEntries(
      ['cpuMs', 'ms', 'megabytes', 'inAll'].map((name) => [name, both[`${name} at ${size}`]]),
    );
  const [small, large] = [at(SMALL), at(LARGE)];
  const row = scaledFrom(`${SMALL} tasks`, { small, large });
  return [
    row('CPU at 5,000 tasks', 'ms a task', 'cpuMs'),
    row('Time at 5,000 tasks', 'ms a task', 'ms'),
    row('Memory at 5,000 tasks', 'MB a task', 'megabytes'),
    // Most of it is fixed, which flatters the figure for each task.
    {
      work: 'The same, in all',
      bloom: show(large.inAll, 'MB'),
      baseline: `${SMALL} tasks: ${show(small.inAll, 'MB')}`,
    },
  ];
}
