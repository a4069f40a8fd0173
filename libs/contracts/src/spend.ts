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
