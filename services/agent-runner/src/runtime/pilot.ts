import { GATEWAY_MODEL, JobFailure, type ModelChoice, type NodeRun } from '@bloom/contracts';
import { PILOT_NODES, whyBuiltInOnly } from '@bloom/domain';
import type { JobContext } from '@bloom/event-log';
import { type InputOf, modelJobs, type ResultOf } from '@bloom/product-owner';
import { builtinRuntime } from './builtin.ts';
import { correlated } from './correlations.ts';
import type { Runtime, RuntimeContext } from './runtime.ts';

const ON_GATEWAY: ModelChoice = { provider: 'openclaw', model: GATEWAY_MODEL };
const WAY_BACK =
  'To go on without the gateway, restart Bloom with BLOOM_ORCHESTRATION_RUNTIME=builtin.';

/** Executes on the OpenClaw gateway what both the operator and the capability policy allow. */
export function pilotRuntime(context: RuntimeContext): Runtime {
  const builtin = builtinRuntime(context);
  const chosen = context.env.BLOOM_OPENCLAW_NODES ?? PILOT_NODES;
  const takes = (run: NodeRun) => chosen.includes(run.node) && !whyBuiltInOnly(run);

  async function onGateway<Job extends keyof Runtime>(
    run: NodeRun,
    job: JobContext,
    choice: ModelChoice,
    type: Job,
    input: InputOf<Job>,
  ): Promise<ResultOf<Job>> {
    try {
      return await context.withAdviser({ choice, type, input, job }, async (adviser) => {
        // The gateway takes no tools, and a call that it never gets must not go on record.
        const { access, ...rest } = adviser;
        if (access?.repos.length) await access.tellOfLack('tools');
        const model = correlated(context.log, adviser.model, run, job);
        return modelJobs[type](input, { ...rest, model });
      });
    } catch (cause) {
      throw ofTheRuntime(cause);
    }
  }

  return {
    WritePrd(input, job) {
      if (!input.run || !takes(input.run)) return builtin.WritePrd(input, job);
      // Another provider's model has a name that the gateway would not know.
      const choice = input.model.provider === 'openclaw' ? input.model : ON_GATEWAY;
      return onGateway(input.run, job, choice, 'WritePrd', input);
    },
    TrackProgress(input, job) {
      if (!takes(input.run)) return builtin.TrackProgress(input, job);
      return onGateway(input.run, job, ON_GATEWAY, 'TrackProgress', input);
    },
  };
}

/** As a `credential` or a `limit`, the gateway's trouble would stop the project's own provider. */
function ofTheRuntime(cause: unknown): unknown {
  if (!(cause instanceof Error)) return cause;
  const message = `${cause.message} ${WAY_BACK}`;
  if (!(cause instanceof JobFailure)) return new Error(message, { cause: cause.cause });
  const kinds = {
    credential: 'setup',
    limit: 'environment',
    setup: 'setup',
    work: 'work',
    environment: 'environment',
  } as const;
  return new JobFailure({ kind: kinds[cause.failure.kind], message }, { cause });
}
