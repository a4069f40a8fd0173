import type { Engineer, Turn, TurnEnding } from '@bloom/agents';
import type { AgentProgram } from '@bloom/contracts';
import type { Running } from '@bloom/event-log';
import { observe, tracedGenAi } from '@bloom/telemetry';

let working = 0;

export function observeAgents(slots: number): Running {
  const stop = observe((report) => {
    report('bloom.agents.working', working, {});
    report('bloom.agents.slots', slots, {});
  });
  return { stop: () => Promise.resolve(stop()) };
}

/** Lets the engineer work, as one span that sums its model calls. */
export function tracedWork(
  engineer: Engineer,
  { name, program }: { name: string; program: AgentProgram },
  turn: Turn,
): Promise<TurnEnding> {
  const { signal } = turn;
  const model = program.kind === 'claude-code' ? program.model : undefined;
  const call = {
    operation: 'invoke_agent',
    provider: program.kind,
    model,
    agent: name,
    signal,
  } as const;

  return tracedGenAi(call, async (used, span) => {
    working++;
    try {
      const ending = await engineer.work({
        ...turn,
        spend(usage) {
          used(usage);
          turn.spend(usage);
        },
        rememberSession(session, usd) {
          span.set({ 'gen_ai.conversation.id': session });
          turn.rememberSession(session, usd);
        },
      });
      span.set({ 'bloom.attempt': turn.attempt, 'bloom.turn.outcome': ending.outcome });
      if (ending.outcome === 'failed') span.fail('work');
      return ending;
    } finally {
      working--;
    }
  });
}
