import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { SERVICE_NAMES } from '@bloom/event-log';
import {
  bloomHome,
  describeWith,
  makeRepo,
  readConversation,
  repoAt,
  scratchFolder,
  scriptProductOwner,
  startMessagesServer,
  startPostgres,
  startTelegram,
} from '@bloom/testing';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { expect, it, onTestFinished } from 'vitest';
import { landedTasks } from '../e2e/fixtures/history.ts';
import { ownOverlay, sharedApiServer } from './fixtures/api-server.ts';
import { openNode } from './fixtures/node.ts';

// Claude Code is the real one, and the model's replies are scripted. Telegram is a stand-in.

const timeout = 1_200_000;
const MANUAL = new URL('../../docs/kubernetes.md', import.meta.url);
const PODS = ['nats', 'ingress', 'orchestrator', 'notifier', 'projection', 'hosts'];

/** Each engineer writes down who it is, and calls Bloom. */
function startModel(plan) {
  const owner = scriptProductOwner({ plan, verify: 'ls *.txt' });
  return startMessagesServer((request) => {
    const reply = owner(request);
    if (reply) return reply;
    const { prompt, results } = readConversation(request);
    const [, task] = /^Task id: (\S+)$/m.exec(prompt);
    if (results[0]?.isError) throw new Error(`The command of ${task} failed: ${results[0].text}`);
    const command = `id -u > ${task}.txt && bloom note ${task} Built.`;
    return results[0] ? { text: 'Built.' } : { tool: { name: 'Bash', input: { command } } };
  });
}

function makeRemote() {
  const remote = repoAt(scratchFolder());
  remote.git('clone', '--quiet', '--bare', makeRepo({ 'README.md': '# Shop\n' }).path, '.');
  return remote;
}

async function connectAs(node, user, password = node.secret(`nats-${user}`).password) {
  const servers = `${node.addressOf('nats-0')}:4222`;
  const client = await connect({ servers, user, pass: password, inboxPrefix: `_INBOX_${user}` });
  onTestFinished(() => client.close());
  return client;
}

describeWith('kube-apiserver', 'what the manifests render', () => {
  describeWith('the newest nats-server', 'run as a kubelet would', (nats) => {
    const api = sharedApiServer();

    async function install(overlay, { secrets = {}, shared = [], flags = [], ...own }) {
      const { namespace } = own;
      const made = await api.submit([
        { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } },
        ...Object.entries(secrets).map(([name, stringData]) => ({
          apiVersion: 'v1',
          kind: 'Secret',
          metadata: { name, namespace },
          stringData,
        })),
      ]);
      expect(made.stderr).toBe('');
      const key = { ANTHROPIC_API_KEY: 'sk-ant-test-key' };
      const { exitCode, stderr } = await api.install([ownOverlay(overlay, own), ...flags], key);
      expect(exitCode, stderr).toBe(0);
      return openNode(api, namespace, { nats, shared });
    }

    /** Installs Bloom, and takes an idea to merged code through the CLI. */
    async function build(overlay, { components, plan }) {
      const [model, telegram, remote] = [
        await startModel(plan),
        await startTelegram(),
        makeRemote(),
      ];
      const node = await install(overlay, {
        namespace: overlay,
        components,
        settings: { ANTHROPIC_BASE_URL: model.url, BLOOM_TELEGRAM_ALLOWED_USERS: '11' },
        // PostgreSQL's own pod needs its image's entry point.
        secrets: { database: await startPostgres(), 'bloom-chat': telegram.env },
        shared: [remote.path],
      });
      await node.start(PODS);

      const BLOOM_URL = `http://${node.addressOf('ingress-0')}:7420`;
      const bloom = bloomHome({ env: { BLOOM_URL, ...node.secret('owner-token') } });
      const repo = ['--repo', pathToFileURL(remote.path).href];
      const project = await bloom.json(['new', 'a shop', ...repo, '--yes', '--wait']);
      expect(project).toMatchObject({ status: 'done', simulated: [] });
      const tasks = await bloom.json(['list', '--project', project.id]);
      for (const { notes } of tasks) expect(notes).toMatchObject([{ text: 'Built.' }]);
      return { node, bloom, project, remote, owner: telegram.person('11') };
    }

    function expectNoViolation(node) {
      expect(node.logs(/^nats/)).toContain('Server is ready');
      const refusals = node.logs(/./).match(/.*(Violation|authentication error).*/gi) ?? [];
      expect(refusals.slice(0, 10)).toEqual([]);
    }

    /** By the manual's own commands. */
    async function expectBackupToRestore(node) {
      const [, script] = /sh -c '(.*bloom backup.*)'/.exec(readFileSync(MANUAL, 'utf8'));
      const { password } = node.secret('nats-operator');
      const backup = await node.exec('hosts-0', 'git-worker', ['sh', '-c', script], password);

      const fresh = await install('small', { namespace: 'restored', flags: ['--stopped'] });
      await fresh.start(['nats']);
      const restore = ['bloom', 'restore', '-', '--json'];
      const { stdout } = await fresh.exec('hosts-0', 'git-worker', restore, backup.stdout);
      const { position, parts } = JSON.parse(Buffer.from(stdout).toString());
      expect(parts).toEqual(['log', 'files']);
      expect(position).toBeGreaterThan(10);
      const { streams } = await jetstreamManager(await connectAs(fresh, 'operator'));
      expect((await streams.info('LOG')).state.last_seq).toBe(position);
    }

    it('give git-worker the sign-in that the Secret bloom-git holds', async () => {
      const secrets = { 'bloom-git': { credentials: 'https://ada:not-real@git.example.com\n' } };
      const node = await install('small', { namespace: 'git', secrets });
      const fill = ['env', 'GIT_TERMINAL_PROMPT=0', 'git', 'credential', 'fill'];
      const ask = (container) =>
        node.exec('hosts-0', container, fill, 'url=https://git.example.com\n');
      expect(Buffer.from((await ask('git-worker')).stdout).toString()).toContain(
        'password=not-real',
      );
      await expect(ask('agent-runner')).rejects.toThrow('could not read Username');
    });

    it('finish a project in restricted pods, from the small overlay', { timeout }, async () => {
      const { node, bloom, project, owner } = await build('small', {
        components: [],
        plan: { only: {} },
      });
      expect(node.logs(/agent-runner/)).toContain('There is no sandbox');

      // The rest of what a service may need a permission for.
      const about = ['--project', project.id];
      expect((await bloom.ok(['logs', 'only', ...about])).stdout).toContain('Built.');
      expect((await bloom.ok(['why', 'only.txt:1', ...about])).stdout).toContain('Do only');
      await bloom.ok(['credential', 'set', 'NPM_TOKEN', ...about], { input: 'not-a-real-token' });
      await bloom.ok(['token', 'create', 'script']);
      await bloom.ok(['token', 'revoke', 'script']);
      for (const command of ['link', 'open', 'rebuild', 'sign-out']) await bloom.json([command]);
      expect(await bloom.json(['dead-letters', 'list'])).toEqual([]);
      await owner.command('new', 'a second shop');
      await owner.next(/approve this PRD/);

      await expectBackupToRestore(node);

      await bloom.ok(['delete', project.id, '--yes']);
      const { streams } = await jetstreamManager(await connectAs(node, 'operator'));
      await expect.poll(async () => (await streams.info('TRANSCRIPT')).state.messages).toBe(0);
      expectNoViolation(node);
    });

    it('finish one on two sandboxed hosts and three NATS nodes', { timeout }, async () => {
      const { node, project, remote } = await build('highly-available', {
        components: ['sandbox', 'external-database'],
        plan: { first: {}, second: { dependsOn: ['first'] } },
      });
      expect(node.logs(/agent-runner/)).not.toContain('There is no sandbox');
      expect(Object.keys(landedTasks(remote, project.id))).toEqual(['first', 'second']);
      expect(remote.git('show', 'main:second.txt')).toBe('10001');

      const { streams } = await jetstreamManager(await connectAs(node, 'operator'));
      const all = await streams.list().next();
      expect(all.map(({ config }) => config.name)).toContain('KV_claims');
      expect(new Set(all.map(({ config }) => config.num_replicas))).toEqual(new Set([3]));
      expectNoViolation(node);
    });

    it('let each NATS user use its own subjects, and no others', async () => {
      const node = await install('small', { namespace: 'users' });
      await node.start(['nats']);
      const wrong = node.secret('nats-ingress').password;
      await expect(connectAs(node, 'orchestrator', wrong)).rejects.toThrow(/Authorization/);

      const hosts = ['agent-runner', 'git-worker'];
      const expected = {
        'pub log.project.a': ['orchestrator'],
        'pub job.git.any': ['orchestrator'],
        'pub in.0.project.a': ['ingress', 'orchestrator', ...hosts, 'notifier'],
        'pub transcript.a.b': ['agent-runner'],
        'pub host.hosts-0.CutCheckout': ['ingress', 'agent-runner'],
        'pub $KV.tokens.a': ['ingress', 'agent-runner'],
        'pub $KV.sessions.a': ['ingress'],
        'pub $KV.snapshots.a': ['orchestrator'],
        'pub $KV.unlisted.a': [],
        'pub $O.blobs.M.a': ['ingress', 'orchestrator', ...hosts, 'notifier'],
        'pub $JS.API.STREAM.DELETE.LOG': [],
        'pub $JS.API.STREAM.RESTORE.LOG': [],
        'pub $JS.API.STREAM.CREATE.OTHER': [],
        'pub $JS.API.STREAM.UPDATE.LOG': ['orchestrator'],
        'pub $JS.API.STREAM.PURGE.LOG': ['orchestrator'],
        'pub $JS.API.STREAM.MSG.DELETE.LOG': ['orchestrator'],
        'pub $JS.API.STREAM.MSG.GET.KV_credentials': ['ingress', 'orchestrator', ...hosts],
        'pub $JS.API.CONSUMER.DELETE.LOG.relay': ['orchestrator'],
        'pub $JS.API.CONSUMER.MSG.NEXT.LOG.relay': ['orchestrator'],
        'pub $JS.API.CONSUMER.MSG.NEXT.JOBS.git-any': ['orchestrator', 'git-worker'],
        'pub $JS.API.CONSUMER.CREATE.JOBS.mine.job.git.any': ['orchestrator', 'git-worker'],
        'pub $JS.ACK.INBOX.partition-0.1.1.1.1.0': ['orchestrator'],
        'pub $JS.ACK.JOBS.notify-any.1.1.1.1.0': ['orchestrator', 'notifier'],
        'pub _INBOX_notifier.a': ['orchestrator'],
        'sub _INBOX_ingress.>': ['ingress'],
        'sub $KV.credentials.>': [],
        'sub log.>': [],
        'sub >': [],
      };

      const allowed = Object.fromEntries(Object.keys(expected).map((act) => [act, []]));
      for (const user of [...SERVICE_NAMES, 'operator']) {
        const client = await connectAs(node, user);
        const refused = new Set();
        const hearing = (async () => {
          for await (const { error } of client.status()) {
            if (error) refused.add(`${error.operation.slice(0, 3)} ${error.subject}`);
          }
        })();
        for (const [verb, subject] of Object.keys(expected).map((act) => act.split(' '))) {
          if (verb === 'pub') client.publish(subject);
          else client.subscribe(subject, { callback() {} });
        }
        await client.flush();
        await client.close();
        await hearing;
        for (const act of Object.keys(expected)) if (!refused.has(act)) allowed[act].push(user);
      }
      const withOperator = Object.entries(expected).map(([act, who]) => [
        act,
        [...who, 'operator'],
      ]);
      expect(allowed).toEqual(Object.fromEntries(withOperator));
      await expect.poll(() => node.logs(/^nats/)).toMatch(/Violation.*log\.project\.a/);
    });
  });
});
