import { z } from 'zod';
import { Draft } from '../jobs/model.ts';

export const DraftView = z.object({
  id: z.string(),
  status: z.enum(['writing', 'written', 'failed']),
  draft: Draft.nullable(),
  problem: z.string().nullable(),
});
export type DraftView = z.infer<typeof DraftView>;
