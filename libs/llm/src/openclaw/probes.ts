import { type Gateway, invokeLlmTask, nameOf, refusalIn, send } from './gateway.ts';

// Each throws with what to mend, and none reaches a model.

const patience = () => AbortSignal.timeout(20_000);

/** False for one that is alive and not ready, which a broken chat channel of its own is enough for. */
export async function probeHealth(gateway: Gateway): Promise<boolean> {
  const signal = patience();
  const { status } = await send(gateway, 'healthz', signal);
  if (status !== 200) {
    throw new Error(
      `${nameOf(gateway)} answers /healthz with status ${status}. Check OPENCLAW_GATEWAY_URL.`,
    );
  }
  return (await send(gateway, 'readyz', signal)).status === 200;
}

/**
 * The gateway ignores `dryRun`. The tool fails on an empty prompt before it calls a model, and that
 * it ran at all shows that the token is good and the tool is allowed.
 */
export async function probeExecutor(gateway: Gateway): Promise<void> {
  const answer = await invokeLlmTask(gateway, { prompt: '' }, patience());
  if (answer.result ?? answer.error?.type === 'tool_error') return;
  const unexpected = `${nameOf(gateway)} answered with status ${answer.status}, not as llm-task does. Check OPENCLAW_GATEWAY_URL, and the gateway's log.`;
  throw new Error(refusalIn(answer, gateway)?.message ?? unexpected);
}
