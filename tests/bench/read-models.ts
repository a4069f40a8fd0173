import { writeCommit } from '@bloom/contracts';
import pg from 'pg';
import { givenTasks } from '../../libs/domain/src/fixtures/story.ts';
import { compared, interleaved, median, scaledFrom, timed, times } from './figures.ts';
import { withRig } from './rig.ts';

const EVENTS = 200_000;
const BATCH = 1000;

/** The commits of a finished project of `size` tasks, as the real rules decide them. */
function projectOf(size: number) {
  const story = givenTasks(
    times(size).map((at) => ({ id: `t${at}`, dependsOn: at ? [`t${at >> 1}`] : [] })),
  );
  story.run();
  const commits = story.world.log.filter(({ aggregate }) => aggregate === story.aggregate);
  const events = commits.reduce((sum, commit) => sum + commit.events.length, 0);
  const stored = commits.map((commit) =>
    JSON.stringify(writeCommit({ ...commit, position: undefined })),
  );
  return { id: story.id, stored, events };
}

/** ingress and projection on PostgreSQL, over a log of `count` such projects, ten under way at a time. */
async function serveCopies(rig, project, count: number) {
  const log = await rig.nats();
  const ids = times(count).map((at) => `p${at + 10_000}`);
  for (let first = 0; first < count; first += 10) {
    const publishing = project.stored.flatMap((commit) =>
      ids.slice(first, first + 10).map((id) =>
        log.streams.publish(`log.project.${id}`, commit.replaceAll(project.id, id), {
          timeout: 120_000,
        }),
      ),
    );
    await Promise.all(publishing);
  }
  const database = await (await rig.bench.postgres()).createDatabase();
  await rig.serve('projection', { BLOOM_DATABASE_URL: database });
  const client = await rig.clientOf((await rig.serve('ingress')).url);
  client.include(count * project.stored.length);
  await client.call('getProject', { id: ids.at(-1), patienceMs: 600_000 });
  return { log, client, ids };
}

export function rebuild(bench) {
  return withRig(bench, async (rig) => {
    const project = projectOf(10);
    const count = Math.ceil(EVENTS / project.events);
    const { log, client } = await serveCopies(rig, project, count);
    const perSecond = (ms: number) => (count * project.events * 1000) / ms;
    const { bloom, baseline } = await interleaved(bench, {
      bloom: async () => perSecond(await timed(() => client.call('rebuild', {}))),
      baseline: async () => {
        const database = await (await bench.postgres()).createDatabase();
        return perSecond(await timed(() => insertEach(log, database)));
      },
    });
    const figures = {
      unit: 'events a second',
      bloom,
      baseline,
      against: 'batched inserts',
      least: 0.5,
    };
    return [compared('A rebuild', figures)];
  });
}

async function insertEach(log, database: string): Promise<void> {
  const client = new pg.Client(database);
  await client.connect();
  await client.query(
    'create table events (position bigint, index int, aggregate text, type text, data json, primary key (position, index))',
  );
  const insert = (rows) =>
    client.query('insert into events select * from json_populate_recordset(null::events, $1)', [
      JSON.stringify(rows),
    ]);

  let rows = [];
  const messages = await (await log.streams.consumers.get('LOG')).consume({ max_messages: 500 });
  for await (const message of messages) {
    const { aggregate, events } = message.json();
    rows.push(
      ...events.map(({ type, data }, index) => ({
        position: message.seq,
        index,
        aggregate,
        type,
        data,
      })),
    );
    const isLast = message.info.pending === 0;
    if (rows.length < BATCH && !isLast) continue;
    await insert(rows);
    rows = [];
    if (isLast) break;
  }
  await client.end();
}

export async function manyProjects(bench) {
  const project = projectOf(2);
  const readsAt = (count: number) => () =>
    withRig(bench, async (rig) => {
      const { client, ids } = await serveCopies(rig, project, count);
      const typical = async (runs: number, read) => {
        const all = [];
        for (const at of times(runs)) all.push(await timed(() => read(ids[(at * 7) % count])));
        return median(all);
      };
      const one = await typical(400, async (id) => {
        await client.call('getProject', { id });
        await client.all('listTasks', { id });
      });
      const list = await typical(21, async () => {
        if ((await client.all('listProjects', {})).length !== count)
          throw new Error('Some are missing');
      });
      return { one, list: list / count };
    });
  const { large, small } = await interleaved(bench, { small: readsAt(100), large: readsAt(1000) });
  const row = scaledFrom('100 projects', { small, large });
  return [
    row('Reading one of 1,000 projects', 'ms', 'one'),
    row('Listing 1,000 projects', 'ms each', 'list'),
  ];
}
