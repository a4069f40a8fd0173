import { countDeadLetters } from '@bloom/event-log';
import { describeWith, startLocalPostgres, startNats } from '@bloom/testing';
import { expect, it } from 'vitest';
import { valuesIn } from '../../libs/event-log/src/fixtures/notebook.ts';
import { deployment } from './fixtures/deployment.ts';
import { shop, SLOWLY, untilDone } from './fixtures/shop.ts';

describeWith('PostgreSQL', 'services', () => {
  it('start in any order, outlast outages, and drain', { timeout: 900_000 }, async () => {
    const [nats, postgres] = await Promise.all([startNats(), startLocalPostgres()]);
    await Promise.all([nats.kill(), postgres.halt()]);
    const { serve, apiAt, running, crashes, logs } = deployment({
      BLOOM_NATS_URL: nats.url,
      BLOOM_DATABASE_URL: postgres.url,
      BLOOM_DRAIN_SECONDS: '200',
    });
    const untilSaid = (words) => expect.poll(logs, SLOWLY).toMatch(words);

    // Before NATS and the database.
    const names = [
      'agent-runner',
      'git-worker',
      'notifier',
      'ingress',
      'projection',
      'orchestrator',
    ];
    const up = Object.fromEntries(names.map((name) => [name, serve(name, 'local')]));
    for (const name of names) await untilSaid(new RegExp(`"${name}".*Could not connect to NATS`));
    await nats.start();
    await Promise.all([...running].map(({ started }) => started));
    const url = await up.ingress.started;
    const api = apiAt(url);
    const again = (name) =>
      (up[name] = serve(name, 'local', { BLOOM_PORT: new URL(url).port })).started;
    expect((await api.webhook()).status).toBe(200);
    await postgres.start();

    const log = await nats.connect();
    const project = shop({ a: [], b: ['a'], c: ['b'] }, ['a-1', 'b-1', 'c-1']);
    const id = await project.start(api);

    // A read is never refused for the death of one projection of two.
    await serve('projection', 'other').started;
    await up.projection.end('SIGKILL');
    for (let n = 0; n < 10; n++) expect((await api.fetch(`/api/projects/${id}`)).status).toBe(200);

    // ingress finishes a write that it has taken, and cuts a stream, which its reader resumes.
    await project.untilBegun('a-1');
    const stream = await api.fetch(`/api/projects/${id}/events?from=now`);
    await up.orchestrator.end();
    const headers = { 'content-type': 'application/json' };
    const write = api.fetch(`/api/projects/${id}/tasks/c/notes`, {
      method: 'POST',
      headers,
      body: '{"text":"Kept"}',
    });
    // Other services write to INBOX too, so only this very command shows that ingress has it.
    await expect.poll(async () => JSON.stringify(await valuesIn(log, 'INBOX'))).toContain('Kept');
    const ingressEnded = up.ingress.end();
    await expect(stream.text()).rejects.toThrow('terminated');
    await again('orchestrator');
    expect((await write).status).toBe(200);
    expect((await ingressEnded).exitCode).toBe(0);

    // A turn waits for an ingress for longer than a job's tries would last.
    project.open('a-1');
    await untilSaid(/No ingress runs.*"failures":16/);
    await again('ingress');

    // A turn that ends while NATS is away is not run again.
    await project.untilBegun('b-1');
    await nats.kill();
    project.open('b-1');
    await expect.poll(async () => (await api.webhook()).status).toBe(503);
    await nats.start();

    // agent-runner lets a turn finish.
    await project.untilBegun('c-1');
    const runnerEnded = up['agent-runner'].end();
    const stops = () => logs().match(/"Stopping"/g);
    await expect.poll(stops).toHaveLength(3);
    await api.call('addNote', { id, task: 'c', body: { text: 'Still at work' } });
    expect(runnerEnded.exitCode).toBeNull();
    project.open('c-1');
    expect((await runnerEnded).exitCode).toBe(0);
    await again('agent-runner');

    await untilDone(log, ...project.tasks);
    expect(project.turns().map(({ name }) => name)).toEqual(['a-1', 'b-1', 'c-1']);
    expect(await countDeadLetters(log)).toBe(0);
    expect(crashes).toEqual([]);
  });
});
