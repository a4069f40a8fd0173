import { randomUUID } from 'node:crypto';
import { Agent, request } from 'node:http';
import { sign } from './baselines/webhooks.ts';
import { compared, interleaved, timed, times } from './figures.ts';
import { withRig } from './rig.ts';

const [CONNECTIONS, EACH] = [50, 100];
const SECRET = 'a secret of the benchmark';

const commits = times(100).map((at) => ({
  id: `${at}`.padStart(40, '0'),
  message: `Change ${at}`.padEnd(40),
}));
const BODY = JSON.stringify({ repository: { full_name: 'acme/shop' }, commits });
const SIGNATURE = sign(SECRET, BODY);

function deliver(url: string, agent: Agent): Promise<void> {
  const headers = {
    'content-type': 'application/json',
    'x-github-event': 'issues',
    'x-github-delivery': randomUUID(),
    'x-hub-signature-256': SIGNATURE,
  };
  return new Promise((resolve, reject) => {
    request(`${url}/webhooks/github`, { method: 'POST', agent, headers }, (reply) => {
      if (reply.statusCode !== 200) reject(new Error(`A webhook got ${reply.statusCode}`));
      reply.resume().on('end', resolve);
    })
      .on('error', reject)
      .end(BODY);
  });
}

/** Nothing reads INBOX meanwhile, on either side. Every delivery that was answered must be there. */
export async function webhooks(bench) {
  const rateOf = (start) => () =>
    withRig(bench, async (rig) => {
      const log = await rig.nats();
      const { url } = await start(rig, { BLOOM_GITHUB_WEBHOOK_SECRET: SECRET });
      const agent = new Agent({ keepAlive: true });
      rig.atEnd(() => agent.destroy());
      const connection = async () => {
        for (let sent = 0; sent < EACH; sent++) await deliver(url, agent);
      };
      const load = () => timed(() => Promise.all(times(CONNECTIONS).map(connection)));
      await load();
      const ms = await load();
      const lost =
        2 * CONNECTIONS * EACH - (await log.manager.streams.info('INBOX')).state.messages;
      if (lost !== 0) throw new Error(`${lost} webhooks were lost`);
      return (CONNECTIONS * EACH * 1000) / ms;
    });

  const { bloom, baseline } = await interleaved(bench, {
    bloom: rateOf((rig, env) => rig.serve('ingress', env)),
    baseline: rateOf((rig, env) => rig.child('bareWebhooks', env)),
  });
  const figures = { unit: 'a second', bloom, baseline, against: 'bare Fastify', least: 0.7 };
  return [compared('Webhooks, none lost', figures)];
}
