import { ANY_HOST, askHost, logEnd } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import { type Call, listOf } from './accounts/call.ts';

function noRunner(cause: unknown): never {
  throw new HttpProblem(503, 'agent-runner does not answer. Is it running?', { cause });
}

/** agent-runner answers, as it alone holds the gateway's token. */
export const runtimeHandlers = {
  getRuntimeReadiness: ({ log }: Call) =>
    askHost(log, ANY_HOST, 'RuntimeReadiness', {}).catch(noRunner),

  async listRuntimeCalls({ log, caller, params, projection }: Call) {
    const { id } = await projection.project(caller, params.id, (await logEnd(log)).position);
    return listOf(await askHost(log, ANY_HOST, 'RuntimeCalls', { project: id }).catch(noRunner));
  },
};
