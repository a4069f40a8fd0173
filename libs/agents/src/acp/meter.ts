import type { Cost, Usage as StatedUsage } from '@agentclientprotocol/sdk/unstable';
import type { Turn } from '../engineer.ts';

const NO_TOKENS = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

/**
 * An agent may state a session's running cost, a prompt's tokens, both or neither. Cost is reported
 * as it grows, so that a budget can stop the turn; tokens are then not priced a second time.
 *
 * `cost` is what the session has been charged already, if that is known.
 */
export function meterFor(
  { spend, rememberSession }: Turn,
  payee: { provider: string; model: string },
  { id, cost }: { id: string; cost: number | undefined },
) {
  let charged = false;
  rememberSession(id, cost);

  return {
    /** Whether that is another model than before. */
    noteModel(model: string) {
      const isNew = model !== payee.model;
      payee = { ...payee, model };
      return isNew;
    },
    noteCost(total: number) {
      if (cost === undefined || total <= cost) return;
      spend({ ...payee, tokens: NO_TOKENS, usd: total - cost });
      cost = total;
      charged = true;
      rememberSession(id, cost);
    },
    noteTokens(usage: StatedUsage) {
      const cacheRead = usage.cachedReadTokens ?? 0;
      const cacheWrite = usage.cachedWriteTokens ?? 0;
      const input = usage.inputTokens;
      // Agents differ on whether thinking is part of `outputTokens`; the total settles it.
      const output = Math.max(
        usage.outputTokens,
        usage.totalTokens - input - cacheRead - cacheWrite,
      );
      const tokens = { input, output, cacheRead, cacheWrite };
      if (Object.values(tokens).some(Boolean))
        spend({ ...payee, tokens, ...(charged && { usd: 0 }) });
    },
  };
}

export const dollarsIn = (cost: Cost | null | undefined) =>
  cost?.currency === 'USD' ? cost.amount : undefined;
