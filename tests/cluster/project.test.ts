import { countDeadLetters, logEnd } from '@bloom/event-log';
import { describeWith, removeFolder, startLocalPostgres, startNatsCluster } from '@bloom/testing';
import { expect, it } from 'vitest';
import { readMain } from '../chaos/evidence.ts';
import { deployment } from './fixtures/deployment.ts';
import { untilHostsAsk } from './fixtures/hosts.ts';
import { logged, shop, SLOWLY, untilDone } from './fixtures/shop.ts';

const HOSTS = ['host-1', 'host-2'];

describeWith('PostgreSQL', 'two replicas of each service, on three NATS servers', () => {
  it(
    'finish a project through the loss of a leader, a host and the database',
    { timeout: 900_000 },
    async () => {
      const [nats, postgres] = await Promise.all([
        startNatsCluster(process.env.BLOOM_TEST_NEWEST_NATS || undefined),
        startLocalPostgres(),
      ]);
      const { machine, serve, apiAt, running, crashes, logs } = deployment({
        BLOOM_NATS_URL: nats.url,
        BLOOM_STREAM_REPLICAS: '3',
        BLOOM_DATABASE_URL: postgres.url,
        BLOOM_SEVERAL_HOSTS: 'on',
        BLOOM_HOST_LOST_MINUTES: '0.5',
        BLOOM_SCHEDULER_INTERVAL_SECONDS: '10',
      });
      const ingresses = ['pod-1', 'pod-2'].map((pod) => {
        for (const service of ['orchestrator', 'projection', 'notifier']) serve(service, pod);
        return serve('ingress', pod);
      });
      for (const host of HOSTS)
        for (const service of ['agent-runner', 'git-worker']) serve(service, host);
      await Promise.all([...running].map(({ started }) => started));
      const apis = await Promise.all(ingresses.map(async ({ started }) => apiAt(await started)));
      const log = await nats.connect();
      await untilHostsAsk(log.manager, HOSTS.length);
      const hostOf = ({ folder }) => HOSTS.find((host) => folder.startsWith(machine(host).home));

      const project = shop({ a: [], b: [], twice: ['a', 'b'], c: ['twice'], last: ['c'] }, [
        'a-1',
        'b-1',
        'twice-2',
        'c-1',
        'last-1',
      ]);
      const id = await project.start(apis[0]);
      await project.untilBegun('a-1', 'b-1');
      expect(project.turns().map(hostOf).sort()).toEqual(HOSTS);

      // LOG's leader dies as two turns end, and as the owner writes to each ingress.
      const leader = await nats.killLeader(log, 'LOG');
      project.open('a-1', 'b-1');
      const notes = ['To one ingress', 'To the other'];
      await Promise.all(
        apis.map((api, n) => api.call('addNote', { id, task: 'last', body: { text: notes[n] } })),
      );
      await untilDone(log, 'a', 'b');
      await nats.start(leader);

      // A host goes for good, with a task's first turn on its disk and the second under way.
      await project.untilBegun('twice-2');
      const lost = hostOf(project.turns().at(-1));
      await Promise.all(
        [...running].filter(({ where }) => where === lost).map(({ end }) => end('SIGKILL')),
      );
      removeFolder(machine(lost).home);
      await expect
        .poll(() => project.turns().findLast(hostOf), SLOWLY)
        .toSatisfy((turn) => hostOf(turn) !== lost && turn.name.startsWith('twice'));
      expect(project.turns().at(-1).name).toBe('twice-2');
      project.open('twice-2');

      // Without the database a task still lands, and each ingress still takes webhooks.
      await project.untilBegun('c-1');
      await postgres.halt();
      project.open('c-1');
      for (const api of apis) expect(await (await api.webhook()).json()).toEqual({ stored: true });
      await untilDone(log, 'c');
      await postgres.start();
      project.open('last-1');
      await untilDone(log, ...project.tasks);

      const { merges, lines } = readMain(project.remote);
      expect(merges.map(({ task }) => task).sort()).toEqual(project.tasks.toSorted());
      const once = ['turn 1'];
      expect(lines).toEqual({ a: once, b: once, twice: ['turn 1', 'turn 2'], c: once, last: once });
      expect((await logged(log, 'TaskDone')).map(({ task }) => task).sort()).toEqual(
        project.tasks.toSorted(),
      );
      for (const { client, call } of apis) {
        client.include((await logEnd(log)).position);
        const { items } = await call('listTasks', { id });
        expect(items.map(({ status }) => status)).toEqual(project.tasks.map(() => 'done'));
        expect(
          items
            .at(-1)
            .notes.map(({ text }) => text)
            .sort(),
        ).toEqual(notes);
      }
      expect(await countDeadLetters(log)).toBe(0);
      expect(logs()).not.toContain('of another log');
      expect(crashes).toEqual([]);

      const endings = [...running].map(async ({ name, end }) => [name, (await end()).exitCode]);
      expect((await Promise.all(endings)).filter(([, code]) => code !== 0)).toEqual([]);
    },
  );
});
