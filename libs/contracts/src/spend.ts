import { z } from 'zod';

export const Tokens = z.object({
  input: z.int().nonnegative(),
  output: z.int().nonnegative(),
  cacheRead: z.int().nonnegative(),
  cacheWrite: z.int().nonnegative(),
});
export type Tokens = z.infer<typeof Tokens>;

/** What one model call used. The domain prices it. */
export const Usage = z.object({
  provider: z.string(),
  model: z.string(),
  tokens: Tokens.extend({
    /** The part of `cacheWrite` that is kept for an hour, which costs more. */
    cacheWrite1h: z.int().nonnegative().optional(),
  }),
  /** Set only where the provider states a cost and Bloom could not work it out, or it is nothing. */
  usd: z.number().nonnegative().optional(),
});
export type Usage = z.infer<typeof Usage>;

/** How many finished tasks a forecast rests on, at most. */
export const PAST_TASKS_COUNTED = 30;

/** The dollars of each task that an agent finished in other projects on a repo, the oldest first. */
export const EarlierCosts = z.object({
  agent: z.string(),
  costs: z.array(z.number().nonnegative()).max(PAST_TASKS_COUNTED),
});
export type EarlierCosts = z.infer<typeof EarlierCosts>;
