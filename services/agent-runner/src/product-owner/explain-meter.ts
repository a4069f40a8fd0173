import {
  aggregates,
  type Command,
  type ExplanationView,
  type HostInput,
  RefusalError,
  type Usage,
} from '@bloom/contracts';
import { costOf } from '@bloom/domain';
import { persist, request, send, type ServiceContext } from '@bloom/event-log';

/** How long NATS or the orchestrator may be away. Someone is waiting. */
const PATIENCE_MS = 60_000;

interface Metered extends Pick<HostInput<'Explain'>, 'account' | 'settings'> {
  id: string;
  provider: string;
}

/** Adds up what one explanation uses, and charges it to its asker's daily budget. */
export class ExplanationMeter {
  readonly cost: ExplanationView['cost'] = {
    calls: 0,
    tokens: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
    usd: 0,
    unpricedTokens: 0,
  };
  #commands = 0;

  constructor(
    private readonly context: ServiceContext,
    private readonly metered: Metered,
  ) {}

  /** A call is paid for even if the explanation was stopped, so a stop does not end this. */
  async spend(usage: Usage): Promise<void> {
    const { cost } = this;
    const usd = usage.usd ?? costOf(this.metered.settings, usage.model, usage.tokens);
    cost.calls++;
    cost.usd += usd ?? 0;
    for (const kind of ['input', 'output', 'cacheRead', 'cacheWrite'] as const) {
      cost.tokens[kind] += usage.tokens[kind];
      if (usd === null) cost.unpricedTokens += usage.tokens[kind];
    }
    const { timezone } = this.metered.settings;
    await this.#deliver(send, { type: 'ChargeExplanation', data: { usage, usd, timezone } });
  }

  /** The account decides in order, so it has by then counted every charge that was sent. */
  async requireBudget(): Promise<void> {
    const { provider, settings } = this.metered;
    const data = { provider, timezone: settings.timezone, dailyBudgetUsd: settings.dailyBudgetUsd };
    const outcome = await this.#deliver(request, { type: 'AskToExplain', data });
    if ('refusal' in outcome) throw new RefusalError(outcome.refusal.code, outcome.refusal.message);
    if ('error' in outcome) throw new RefusalError('conflict', outcome.error);
  }

  #deliver<T>(by: (...args: Parameters<typeof send>) => Promise<T>, command: Command): Promise<T> {
    const { log, logger } = this.context;
    const envelope = {
      key: `${this.metered.id}:${++this.#commands}`,
      aggregate: aggregates.account(this.metered.account),
      actor: { kind: 'service', id: 'agent-runner' },
      command,
    } as const;
    const trying = { logger, signal: AbortSignal.timeout(PATIENCE_MS), doing: 'reach the account' };
    return persist(trying, () => by(log, envelope));
  }
}
