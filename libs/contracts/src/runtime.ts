import { z } from 'zod';
import { Time } from './names.ts';

/** What executes a lifecycle node. */
export const RuntimeName = z.enum(['builtin', 'openclaw_pilot']);
export type RuntimeName = z.infer<typeof RuntimeName>;

/** What executing an action can change: nothing, the run's channels, or something beyond the run. */
export const SideEffects = z.enum(['none', 'run_state', 'external']);
export type SideEffects = z.infer<typeof SideEffects>;

/** One visit to a node, with all that the capability policy judges it by. */
export const NodeRun = z.object({
  node: z.string(),
  visit: z.int(),
  type: z.string(),
  action: z.string(),
  sideEffects: SideEffects,
  /** As the graph declares them. */
  writes: z.array(z.string()),
});
export type NodeRun = z.infer<typeof NodeRun>;

/** Ties a node's run to one call to the gateway. It holds no prompt and no reply. */
export const Correlation = z.object({
  /** The gateway is given it as the call's `idempotencyKey`. */
  call: z.string(),
  project: z.string(),
  node: z.string(),
  visit: z.int(),
  job: z.string(),
  /** It stays `sent` if Bloom was killed during the call. */
  status: z.enum(['sent', 'answered', 'failed', 'abandoned']),
  sentAt: Time,
  endedAt: Time.nullable(),
});
export type Correlation = z.infer<typeof Correlation>;

export const RuntimeReadiness = z.object({
  runtime: RuntimeName,
  checks: z.array(
    z.object({
      name: z.string(),
      status: z.enum(['ok', 'warning', 'problem']),
      detail: z.string(),
    }),
  ),
});
export type RuntimeReadiness = z.infer<typeof RuntimeReadiness>;
