import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { aggregates } from '@bloom/contracts';
import { SERVICE_NAMES, subjects } from '@bloom/event-log';
import {
  bloomHome,
  makeRepo,
  readConversation,
  repoAt,
  scratchFolder,
  scriptProductOwner,
  startMessagesServer,
  startPostgres,
  startTelegram,
} from '@bloom/testing';
import { jetstream, jetstreamManager } from '@nats-io/jetstream';
import { headers } from '@nats-io/transport-node';
import { expect, it } from 'vitest';
import { LETTER_HEADERS } from '../../libs/event-log/src/dead-letters.ts';
import { untilHostsAsk } from '../cluster/fixtures/hosts.ts';
import { landedTasks } from '../e2e/fixtures/history.ts';
import { startReceiver } from '../telemetry/fixtures/receiver.ts';
import { connectAs, describeInstalled } from './fixtures/installation.ts';

// Claude Code is the real one, and the model's replies are scripted. Telegram is a stand-in.

const timeout = 1_200_000;
const SLOWLY = { interval: 500 };
const MANUAL = new URL('../../docs/operating.md', import.meta.url);
const RECORDED = new URL('../backup/fixtures/0.1.0/backup.gz', import.meta.url);
/** PostgreSQL's own pod needs its image's entry point, so a plain server stands in for it. */
const PODS = ['ingress', 'orchestrator', 'notifier', 'projection', 'hosts'];

const TESTING = `printf '#!/bin/sh\\nls *.txt\\n' > ~/built.sh && bloom check add R1 ~/built.sh`;

/** Each engineer writes down who it is, and calls Bloom. The tester hands in a check. */
function startModel(plan) {
  const owner = scriptProductOwner({ plan, verify: 'ls *.txt' });
  return startMessagesServer((request) => {
    const reply = owner(request);
    if (reply) return reply;
    const { prompt, results } = readConversation(request);
    const [, task] = /^Task id: (\S+)$/m.exec(prompt) ?? [];
    if (results[0]?.isError)
      throw new Error(`The command of ${task ?? 'the tester'} failed: ${results[0].text}`);
    const command = task ? `id -u > ${task}.txt && bloom note ${task} Built.` : TESTING;
    return results[0] ? { text: 'Built.' } : { tool: { name: 'Bash', input: { command } } };
  });
}

function makeRemote() {
  const remote = repoAt(scratchFolder());
  remote.git('clone', '--quiet', '--bare', makeRepo({ 'README.md': '# Shop\n' }).path, '.');
  return remote;
}

function cliFor(node, config = 'push_to_remote: true') {
  const BLOOM_URL = `http://${node.addressOf('ingress-0')}:7420`;
  const bloom = bloomHome({ env: { BLOOM_URL, ...node.secret('owner-token') } });
  writeFileSync(join(bloom.home, 'config.yaml'), config);
  return bloom;
}

/** Takes an idea to merged code on the remote. */
async function finishProject(bloom, remote) {
  const repo = ['--repo', pathToFileURL(remote.path).href];
  const project = await bloom.json(['new', 'a shop', ...repo, '--yes', '--wait']);
  expect(project).toMatchObject({ status: 'done', simulated: [] });
  expect((await bloom.json(['report', project.id])).requirements).toMatchObject([
    { status: 'proven' },
  ]);
  const tasks = await bloom.json(['list', '--project', project.id]);
  await expect
    .poll(() => landedTasks(remote, project.id), SLOWLY)
    .toEqual(Object.fromEntries(tasks.map(({ id, commit }) => [id, commit])));
  for (const { notes } of tasks) expect(notes).toMatchObject([{ text: 'Built.' }]);
  return project;
}

/** By the manual's own command. */
async function backUp(node) {
  const [, script] = /sh -c '(.*bloom backup.*)'/.exec(readFileSync(MANUAL, 'utf8'));
  const { password } = node.secret('nats-operator');
  return (await node.exec('hosts-0', 'git-worker', ['sh', '-c', script], password)).stdout;
}

/** Into an installation that was made with `--stopped`, which is then made again without. */
async function restore(node, backup) {
  await node.start(['nats']);
  await node.exec('hosts-0', 'git-worker', ['bloom', 'restore', '-'], backup);
  await node.installAgain();
}

/** Each service that takes messages is given one that it cannot read. */
async function expectLettersToSettle(node, bloom, project, task) {
  const streams = jetstream(await connectAs(node, 'operator'));
  const aggregate = aggregates.project(project.id);
  const unreadable = [
    subjects.inbox(aggregate),
    ...(['model', 'git'] as const).map((queue) => subjects.jobs(queue, 'any')),
  ];
  for (const subject of unreadable) await streams.publish(subject, 'not JSON');
  await expect
    .poll(async () => (await bloom.json(['dead-letters'])).map((it) => it.subject).sort(), SLOWLY)
    .toEqual(unreadable.toSorted());
  await bloom.ok(['dead-letters', 'drop', '--all']);

  const about = headers();
  about.set(LETTER_HEADERS.subject, subjects.inbox(aggregate));
  about.set(LETTER_HEADERS.cause, 'mended');
  const command = { type: 'AddNote', data: { task, text: 'Late.' } };
  const letter = { key: 'late', aggregate, actor: { kind: 'person', id: 'owner' }, command };
  await streams.publish(subjects.dead('INBOX'), JSON.stringify(letter), { headers: about });
  expect(await bloom.json(['dead-letters', 'retry', '--all'])).toMatchObject([
    { outcome: 'retried' },
  ]);
  expect(await bloom.json(['dead-letters'])).toEqual([]);
}

function expectNoViolation(node) {
  expect(node.logs(/^nats/)).toContain('Server is ready');
  const refusals = node.logs(/./).match(/.*(Violation|authentication error).*/gi) ?? [];
  expect(refusals.slice(0, 10)).toEqual([]);
}

describeInstalled('the services that the manifests render', (install) => {
  it(
    'finish a project in restricted pods, and another once restored into the sandbox',
    { timeout },
    async () => {
      const [model, telegram] = [await startModel({ only: {} }), await startTelegram()];
      const [collector, remote] = [await startReceiver(), makeRemote()];
      const node = await install('small', {
        namespace: 'small',
        components: ['restricted', 'telemetry'],
        maps: [
          { name: 'bloom-config', behavior: 'replace', literals: ['config.yaml=max_agents: 3'] },
        ],
        settings: {
          ANTHROPIC_BASE_URL: model.url,
          BLOOM_SANDBOX: 'off',
          OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
          BLOOM_TELEGRAM_ALLOWED_USERS: '11',
          // So that upkeep has all its chores.
          BLOOM_TRANSCRIPT_DAYS: '30',
          BLOOM_DEAD_LETTER_DAYS: '30',
          BLOOM_WORKTREE_DAYS: '30',
        },
        secrets: { database: await startPostgres(), 'bloom-chat': telegram.env },
        shared: [remote.path],
      });
      await node.start(['nats', ...PODS]);
      const bloom = cliFor(node);
      const project = await finishProject(bloom, remote);

      // The rest of what a service may need a permission for.
      const about = ['--project', project.id];
      expect((await bloom.ok(['logs', 'only', ...about])).stdout).toContain('Built.');
      expect((await bloom.ok(['why', 'only.txt:1', ...about])).stdout).toContain('Do only');
      await bloom.ok(['credential', 'set', 'NPM_TOKEN', ...about], { input: 'not-a-real-token' });
      await bloom.ok(['token', 'create', 'script']);
      await bloom.ok(['token', 'revoke', 'script']);
      for (const command of ['link', 'open', 'rebuild', 'sign-out']) await bloom.json([command]);
      await expectLettersToSettle(node, bloom, project, 'only');
      const owner = telegram.person('11');
      await owner.command('new', 'a second shop');
      await owner.next(/approve this PRD/);
      const started = (await bloom.events()).findLast(({ type }) => type === 'ProjectStarted');
      expect(started.data.settings.maxAgents).toBe(3);

      const metrics = await node.scrape('metrics');
      expect(metrics).toHaveLength(SERVICE_NAMES.length);
      expect(metrics.join('')).toContain('bloom_consumer_lag');
      await expect
        .poll(() => new Set(collector.spans.map(({ service }) => service)))
        .toEqual(new Set(SERVICE_NAMES.map((name) => `bloom-${name}`)));

      const kept = (cli) =>
        Promise.all(
          [['list'], ['credential', 'list']].map((args) => cli.json([...args, ...about])),
        );
      const [before, backup] = [await kept(bloom), await backUp(node)];
      expect(before[0][0].notes).toMatchObject([{ text: 'Built.' }, { text: 'Late.' }]);

      // The second project's Product Owner has a transcript too, which stays.
      const { streams } = await jetstreamManager(await connectAs(node, 'operator'));
      const own = { subjects_filter: `transcript.${project.id}.>` };
      const transcripts = async () =>
        Object.keys((await streams.info('TRANSCRIPT', own)).state.subjects ?? {});
      expect(await transcripts()).not.toEqual([]);
      await bloom.ok(['delete', project.id, '--yes']);
      await expect.poll(transcripts).toEqual([]);
      expect(await node.terminate(PODS)).toEqual(SERVICE_NAMES.map(() => 0));
      expectNoViolation(node);

      const another = makeRemote();
      const fresh = await install('small', {
        namespace: 'restored',
        flags: ['--stopped'],
        settings: { ANTHROPIC_BASE_URL: model.url },
        secrets: { database: await startPostgres(), 'secret-key': node.secret('secret-key') },
        shared: [remote.path, another.path],
      });
      await restore(fresh, backup);
      await fresh.start(PODS);
      const restored = cliFor(fresh);
      expect(await kept(restored)).toEqual(before);
      expect((await restored.ok(['why', 'only.txt:1', ...about])).stdout).toContain('Do only');
      await finishProject(restored, another);
      expect(fresh.logs(/agent-runner/)).not.toContain('There is no sandbox');
      expectNoViolation(fresh);
    },
  );

  it(
    'take a backup onto three NATS nodes, and finish a project on two hosts',
    { timeout },
    async () => {
      const model = await startModel({ a: {}, b: {}, last: { dependsOn: ['a', 'b'] } });
      const remote = makeRemote();
      const node = await install('highly-available', {
        namespace: 'highly-available',
        components: ['external-database'],
        flags: ['--stopped'],
        settings: { ANTHROPIC_BASE_URL: model.url },
        secrets: { database: await startPostgres() },
        shared: [remote.path],
      });
      await restore(node, readFileSync(RECORDED));
      await node.start(PODS);
      const bloom = cliFor(node);
      expect(await bloom.json(['projects'])).toMatchObject([{ status: 'done' }]);

      const manager = await jetstreamManager(await connectAs(node, 'operator'));
      await untilHostsAsk(manager, 2);
      const project = await finishProject(bloom, remote);
      expect(remote.git('show', 'main:last.txt')).toBe('10001');
      const cut = (await bloom.events(project.id)).filter(({ type }) => type === 'WorkspaceCut');
      expect(new Set(cut.map(({ data }) => data.workspace.host))).toEqual(
        new Set(['hosts-0', 'hosts-1']),
      );

      const all = (await manager.streams.list().next()).map(({ config }) => config);
      expect(all.map(({ name }) => name)).toEqual(
        expect.arrayContaining(['LOG', 'KV_hosts', 'KV_saved-work']),
      );
      expect(all.filter((config) => config.num_replicas !== 3)).toEqual([]);
      expect(await bloom.json(['dead-letters'])).toEqual([]);
      expectNoViolation(node);
    },
  );
});
