import { ANY_HOST, askHost } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import { type Call, listOf } from './accounts/call.ts';
import { read } from './reads.ts';

function noRunner(cause: unknown): never {
  throw new HttpProblem(503, 'agent-runner does not answer. Is it running?', { cause });
}

/** agent-runner answers, as it alone holds the gateway's token. */
export const runtimeHandlers = {
  getRuntimeReadiness: ({ log }: Call) =>
    askHost(log, ANY_HOST, 'RuntimeReadiness', {}).catch(noRunner),

  async listRuntimeCalls(call: Call) {
    const { id } = await read(call, 'getProject', call.params);
    return listOf(
      await askHost(call.log, ANY_HOST, 'RuntimeCalls', { project: id }).catch(noRunner),
    );
  },
};
