import { z } from 'zod';

/** What is wrong with one field of a request, which is named as in `settings.maxAgents`. */
export const Fault = z.object({ field: z.string(), message: z.string() });
export type Fault = z.infer<typeof Fault>;

/** An RFC 9457 problem document. */
export const Problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string(),
  faults: z.array(Fault).optional().describe('What `detail` says of each field.'),
});
export type Problem = z.infer<typeof Problem>;
