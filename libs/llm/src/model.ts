import type { Usage } from '@bloom/contracts';
import type { z } from 'zod';

/** The three texts run from the most stable to the least, so that a provider can cache a prefix. */
export interface ModelRequest {
  /** The same for every call of this kind. Holds nothing from a user, a repo or an agent. */
  instructions: string;
  /** What stays the same from one call to the next, such as a repo's survey. */
  background: string;
  prompt: string;
  /** An object with no records, recursion or optional fields, which every provider can enforce. */
  schema: z.ZodType;
}

export interface ModelCall {
  signal: AbortSignal;
  /** Names the call to a provider that keeps such a name. */
  id?: string;
  /** Hears of everything that was used, also when the reply is no good or never ends. */
  spend: (usage: Usage) => Promise<void>;
}

/** `json` is whole, but unchecked: providers enforce only part of a schema. */
export type ModelReply =
  { outcome: 'answered'; json: unknown } | { outcome: 'cut_short' | 'refused' | 'malformed' };

export interface Model {
  /**
   * Asks once. A limit, a bad key or a wrong setting is a thrown `JobFailure`; any other error is
   * worth trying again, which is left to the job queue so that retries do not multiply.
   */
  ask(request: ModelRequest, call: ModelCall): Promise<ModelReply>;
}
