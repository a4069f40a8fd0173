import { aggregates, ProjectSettings } from '@bloom/contracts';
import { rules } from '@bloom/domain';
import { askHost, historyOf, orchestrate, request, runWorker } from '@bloom/event-log';
import { startNats } from '@bloom/testing';
import { expect, it, onTestFinished } from 'vitest';
import { serveDeadLetters } from './dead-letters.ts';

const aggregate = aggregates.project('shop01');
const soon = { timeout: 30_000 };

/** The real rules, with faults that a later version mends: they throw for whatever is in `faults`. */
async function givenFaults(...names) {
  const log = await (await startNats()).connect();
  const faults = new Set(names);
  const meet = (name) => {
    if (faults.has(name)) throw new Error(`${name} is broken`);
  };
  const real = rules.deciders.project;
  const project = {
    ...real,
    decide(state, input) {
      meet(input.command.type);
      return real.decide(state, input);
    },
    effects: (state, event) => (meet(event.type), real.effects(state, event)),
  };
  const working = (queue, handlers) =>
    runWorker(log, { queue, service: queue, concurrency: 1, deadLetterAt: 5, handlers });
  const parts = await Promise.all([
    orchestrate(log, { ...rules, deciders: { ...rules.deciders, project } }),
    serveDeadLetters(log, 60_000),
    working('git', {
      async OpenRepo() {
        meet('OpenRepo');
        return { path: '/repos/shop', host: 'local', defaultBranch: 'main', delivery: 'git' };
      },
    }),
  ]);
  onTestFinished(() => Promise.all(parts.map((part) => part.stop())));

  let keys = 0;
  const tell = (type, data = {}, key = `key-${++keys}`, actor = { kind: 'person', id: 'owner' }) =>
    request(log, { key, aggregate, actor, command: { type, data } });
  const letters = async () =>
    (await askHost(log, 'any', 'ListDeadLetters', { after: 0, limit: 50 })).items;
  const repos = [{ name: 'shop', path: '/repos/shop' }];
  await tell('StartProject', { name: 'Shop', repos, settings: ProjectSettings.parse({}) });
  return {
    log,
    faults,
    tell,
    letters,
    retry: (letter) => askHost(log, 'any', 'RetryDeadLetter', { letter }),
    untilLogged: (type, times = 1, of = aggregate) =>
      expect
        .poll(
          async () =>
            (await historyOf(log, of))
              .flatMap(({ events }) => events)
              .filter((it) => it.type === type),
          soon,
        )
        .toHaveLength(times),
  };
}

it.each([
  ['OpenRepo', { kind: 'job', type: 'OpenRepo' }, 5],
  ['ReportResult', { kind: 'command', type: 'ReportResult' }, 1],
  ['JobRequested', { kind: 'commit', type: 'JobRequested' }, 1],
])(
  'has the work of a job asked for anew, once, after a fault in %s',
  async (fault, about, tries) => {
    const { faults, letters, retry, untilLogged } = await givenFaults(fault);
    await untilLogged('JobFailed', tries);
    expect(await letters()).toMatchObject([
      {
        ...about,
        aggregate,
        job: expect.stringContaining(`shop01-${tries}-`),
        cause: `${fault} is broken`,
      },
    ]);

    faults.clear();
    const both = await Promise.allSettled([retry(1), retry(1)]);
    const detail = expect.stringContaining('has asked for OpenRepo');
    expect(both.map(({ value }) => value)).toContainEqual({ id: 1, outcome: 'retried', detail });
    await untilLogged('RepoOpened');
    await untilLogged('JobSucceeded');
    expect(await letters()).toEqual([]);
    await expect(retry(1)).rejects.toThrow('There is no dead letter 1');
  },
);

it('says of each command whether it died again, took effect, had done so or is refused', async () => {
  const { log, faults, tell, letters, retry, untilLogged } = await givenFaults(
    'Pause',
    'Archive',
    'CancelTask',
  );
  await tell('Pause');
  await tell('Archive', {}, 'sent-again');
  await tell('CancelTask', { task: 'none' });
  await log.streams.publish('in.0.junk', 'not JSON');
  await expect.poll(letters, soon).toHaveLength(4);
  expect(await retry(1)).toMatchObject({
    outcome: 'failed',
    detail: expect.stringContaining('died again'),
  });

  faults.clear();
  expect((await retry(5)).outcome).toBe('retried');
  await untilLogged('ProjectPaused');
  await tell('Archive', {}, 'sent-again');
  expect(await retry(2)).toMatchObject({
    outcome: 'obsolete',
    detail: expect.stringContaining('taken effect since'),
  });
  expect(await retry(3)).toMatchObject({
    outcome: 'refused',
    detail: expect.stringContaining('none'),
  });
  expect((await retry(4)).outcome).toBe('failed');
  expect((await letters()).map(({ id }) => id)).toEqual([3, 4]);

  await tell('Delete');
  expect(await retry(3)).toMatchObject({
    outcome: 'obsolete',
    detail: 'Its project has been deleted since.',
  });
});

it("sends on an event's effect", async () => {
  const { faults, tell, letters, retry, untilLogged } = await givenFaults('BudgetSet');
  await tell('SetBudget', { dailyBudgetUsd: 500 });
  await expect.poll(letters, soon).toMatchObject([{ kind: 'commit', type: 'BudgetSet' }]);

  faults.clear();
  expect((await retry(1)).outcome).toBe('retried');
  await untilLogged('DailyBudgetRaised', 1, aggregates.account('owner'));
});
