import { SERVICE_NAMES } from '@bloom/event-log';
import { expect, it } from 'vitest';
import { connectAs, describeInstalled } from './fixtures/installation.ts';

describeInstalled('the manifests', (install) => {
  it('give git-worker the sign-in that the Secret bloom-git holds', async () => {
    const secrets = { 'bloom-git': { credentials: 'https://ada:not-real@git.example.com\n' } };
    const node = await install('small', { namespace: 'git', secrets });
    const fill = ['env', 'GIT_TERMINAL_PROMPT=0', 'git', 'credential', 'fill'];
    const ask = (container) =>
      node.exec('hosts-0', container, fill, 'url=https://git.example.com\n');
    expect(Buffer.from((await ask('git-worker')).stdout).toString()).toContain('password=not-real');
    await expect(ask('agent-runner')).rejects.toThrow('could not read Username');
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
      'pub in.0.project.a': ['ingress', 'orchestrator', ...hosts],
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
      'pub $JS.ACK.JOBS.git-any.1.1.1.1.0': ['orchestrator', 'git-worker'],
      'pub _INBOX_notifier.a': [],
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
    const withOperator = Object.entries(expected).map(([act, who]) => [act, [...who, 'operator']]);
    expect(allowed).toEqual(Object.fromEntries(withOperator));
    await expect.poll(() => node.logs(/^nats/)).toMatch(/Violation.*log\.project\.a/);
  });
});
