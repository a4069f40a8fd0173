import { z } from 'zod';
import { Draft, DraftRequest, PlanFiles } from '../jobs/model.ts';

/** A request as a client sends it: with its images' bytes, where the log refers to objects. */
export const DraftUpload = DraftRequest.extend({
  files: PlanFiles.extend({
    images: z
      .array(z.object({ path: z.string().min(1).max(4096), base64: z.base64() }))
      .optional()
      .describe('PNG, JPEG, GIF or WebP.'),
  }),
});
export type DraftUpload = z.infer<typeof DraftUpload>;

export const DraftView = z.object({
  id: z.string(),
  status: z.enum(['writing', 'written', 'failed']),
  draft: Draft.nullable(),
  problem: z.string().nullable(),
});
export type DraftView = z.infer<typeof DraftView>;
