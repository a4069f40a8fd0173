import { type Actor, LOCAL_OWNER } from '@bloom/contracts';
import { z } from 'zod';

/** One run of one turn. `epoch` rises each time the turn's job is taken up again. */
const AgentGrant = z.object({
  project: z.string(),
  agent: z.string(),
  task: z.string(),
  attempt: z.int(),
  job: z.string(),
  epoch: z.int(),
});
export type AgentGrant = z.infer<typeof AgentGrant>;

/** Whom a token speaks for. */
export const Caller = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('person'), id: z.string(), readOnly: z.literal(true).optional() }),
  AgentGrant.extend({ kind: z.literal('agent') }),
]);
export type Caller = z.infer<typeof Caller>;

export const OWNER: Caller = { kind: 'person', id: LOCAL_OWNER };

/** Whoever runs this Bloom, and so may use its machine and its own credentials. */
export const isOperator = (caller: Caller) => caller.kind === 'person' && caller.id === LOCAL_OWNER;

/** How the log names a caller. */
export function actorOf(caller: Caller): Actor {
  if (caller.kind === 'person') return { kind: 'person', id: caller.id };
  const { agent, task, attempt, job } = caller;
  return { kind: 'agent', id: agent, task, attempt, job };
}
