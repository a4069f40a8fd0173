import { z } from 'zod';
import { Prd } from '../planning.ts';

/** A point in the log. */
export const At = z.union([z.string().regex(/^\d{1,9}$/), z.iso.datetime({ offset: true })], {
  error: 'Give a position, as 120, or a time with its zone, as 2026-03-01T09:30:00Z',
});

/** The project's last commit at or before the point asked for. */
export const AsOf = z.object({ position: z.int(), time: z.string() });
export type AsOf = z.infer<typeof AsOf>;

export const PrdView = Prd.extend({
  revision: z.int(),
  approvedBy: z.string(),
  /** By `--yes`, or in a graph that asks nobody. */
  automatic: z.boolean(),
  approvedAt: z.string(),
  position: z.int(),
});
export type PrdView = z.infer<typeof PrdView>;

/** What was spent in the minute that begins at `time`. */
export const SpendInMinute = z.object({ time: z.string(), usd: z.number(), tokens: z.int() });
export type SpendInMinute = z.infer<typeof SpendInMinute>;

/** Null before the first check, and where none is to come. */
export const HeartbeatView = z.object({
  lastCheck: z.string().nullable(),
  nextCheck: z.string().nullable(),
});
export type HeartbeatView = z.infer<typeof HeartbeatView>;
