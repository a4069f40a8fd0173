import type { RuntimeReadiness } from '@bloom/contracts';
import { PILOT_NODES } from '@bloom/domain';
import { messageOf, type ServiceContext } from '@bloom/event-log';
import { type Gateway, gatewayOf, NO_GATEWAY, probeExecutor, probeHealth } from '@bloom/llm';
import { rehearseNodes, rehearseStore } from './rehearsal.ts';

type Finding = Omit<RuntimeReadiness['checks'][number], 'name'>;
type Check = (context: ServiceContext) => Finding | Promise<Finding>;

const finding = (status: Finding['status']) => (detail: string) => ({ status, detail });
const [ok, warning, problem] = [finding('ok'), finding('warning'), finding('problem')];

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** A gateway that is set up is checked under `builtin` too, which is how to look before switching. */
const ofGateway =
  (check: (gateway: Gateway) => Promise<Finding>): Check =>
  ({ env }) => {
    const gateway = gatewayOf(env);
    if (gateway) return check(gateway);
    const needed = env.BLOOM_ORCHESTRATION_RUNTIME !== 'builtin';
    return (needed ? problem : warning)('Not checked, as OPENCLAW_GATEWAY_TOKEN is not set.');
  };

const checks: Record<string, Check> = {
  settings({ env }) {
    const nodes = env.BLOOM_OPENCLAW_NODES ?? PILOT_NODES;
    const outside = nodes.filter((node) => !PILOT_NODES.includes(node));
    if (outside.length > 0 || nodes.length === 0) {
      const named = outside.join(', ') || 'nothing';
      return problem(
        `BLOOM_OPENCLAW_NODES names ${named}. The capability policy allows only ${PILOT_NODES.join(' and ')}; name those, or unset it.`,
      );
    }
    if (env.BLOOM_ORCHESTRATION_RUNTIME === 'builtin')
      return ok('builtin: Bloom executes every node itself.');
    const gateway = gatewayOf(env);
    if (!gateway) return problem(NO_GATEWAY);
    const { protocol, hostname } = new URL(gateway.url);
    if (protocol === 'http:' && !LOOPBACK.test(hostname)) {
      return warning(
        `The token controls the whole gateway, and goes to ${hostname} unencrypted. Use https, or a private network.`,
      );
    }
    return ok(`openclaw_pilot, for ${nodes.join(' and ')}.`);
  },

  gateway: ofGateway(async (gateway) => {
    const { host } = new URL(gateway.url);
    if (await probeHealth(gateway)) return ok(`Alive and ready at ${host}.`);
    return problem(
      `Alive at ${host}, but not ready. It is starting, or one of its chat channels is broken: see \`openclaw status\`.`,
    );
  }),

  executor: ofGateway(async (gateway) => {
    await probeExecutor(gateway);
    return ok('The token is accepted, and llm-task runs. Its model was not called.');
  }),

  async 'correlation store'(context) {
    await rehearseStore(context).catch((cause: unknown) => {
      throw new Error(
        `${messageOf(cause)} Check that NATS has room for the bucket "correlations".`,
        { cause },
      );
    });
    return ok('A record was written, read back and removed.');
  },

  async 'offline run'(context) {
    await rehearseNodes(context);
    return ok(`${PILOT_NODES.join(' and ')} passed the policy and ran, on the fake model.`);
  },
};

export async function runtimeReadiness(context: ServiceContext): Promise<RuntimeReadiness> {
  const found = Object.entries(checks).map(async ([name, check]) => {
    try {
      return { name, ...(await check(context)) };
    } catch (error) {
      return { name, ...problem(error instanceof Error ? error.message : String(error)) };
    }
  });
  return { runtime: context.env.BLOOM_ORCHESTRATION_RUNTIME, checks: await Promise.all(found) };
}
