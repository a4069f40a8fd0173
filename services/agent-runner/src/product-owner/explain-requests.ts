import { randomUUID } from 'node:crypto';
import { type HostInput, RefusalError } from '@bloom/contracts';
import type { HostHandlers, Running } from '@bloom/event-log';
import type { Runner } from '../runner.ts';
import { Explanation } from './explain.ts';

const ANSWER_MS = 5000;
/** With no request for this long, whoever asked has gone. */
const ABANDONED_MS = 15_000;
const MOST_FOR_AN_ACCOUNT = 5;

interface Held {
  account: string;
  /** Unset while it begins. */
  explanation?: Explanation;
  abandonment?: NodeJS.Timeout;
}

/** The explanations under way on this host. Each is kept, and goes on, while its asker keeps asking. */
export function serveExplanations(runner: Runner): Running & { handlers: HostHandlers } {
  const held = new Map<string, Held>();

  async function drop(id: string): Promise<void> {
    const { explanation, abandonment } = held.get(id) ?? {};
    held.delete(id);
    clearTimeout(abandonment);
    await explanation?.stop();
  }

  function find({ account, id }: HostInput<'StopExplanation'>): Explanation {
    const found = held.get(id);
    if (found?.account !== account || !found.explanation) {
      const why = `Bloom has restarted, or nobody read it for ${ABANDONED_MS / 1000} seconds`;
      throw new RefusalError('not_found', `There is no such explanation: ${why}. Ask again.`);
    }
    found.abandonment?.refresh();
    return found.explanation;
  }

  const handlers: HostHandlers = {
    async Explain(input) {
      const { account } = input;
      const own = [...held.values()].filter((each) => each.account === account);
      if (own.filter(({ explanation }) => !explanation?.isOver).length >= MOST_FOR_AN_ACCOUNT) {
        const busy = `${MOST_FOR_AN_ACCOUNT} of your questions are being answered. Wait for one.`;
        throw new RefusalError('conflict', busy);
      }
      const id = `${runner.env.BLOOM_HOST_ID}.${randomUUID()}`;
      held.set(id, { account });
      try {
        const explanation = await Explanation.begin(runner, id, input);
        const abandonment = setTimeout(() => void drop(id), ABANDONED_MS);
        held.set(id, { account, explanation, abandonment });
        return await explanation.read(0);
      } catch (error) {
        await drop(id);
        throw error;
      }
    },
    ReadExplanation: (input) => find(input).read(input.seen, ANSWER_MS),
    async StopExplanation(input) {
      const explanation = find(input);
      await explanation.stop();
      return explanation.read(0);
    },
  };

  return { handlers, stop: async () => void (await Promise.all([...held.keys()].map(drop))) };
}
