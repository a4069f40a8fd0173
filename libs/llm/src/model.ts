import type { ImageType, ModelLack, Usage } from '@bloom/contracts';
import type { z } from 'zod';

export interface Image {
  mediaType: ImageType;
  base64: string;
}

export interface ToolResult {
  text: string;
  isError?: boolean;
  image?: Image;
}

export interface Tool {
  name: string;
  description: string;
  input: z.ZodObject;
  /** Checks its own input, and never throws: an SDK would hand the error to the model. */
  run(input: unknown): Promise<ToolResult>;
}

/** What a model may call before it replies. */
export interface Toolset {
  tools: Tool[];
  /**
   * Awaited after each round of tools, once the call that asked for them is charged, and before the
   * next call is made. False ends the reply as `unfinished`, and an error ends it with that error.
   */
  mayGoOn(): Promise<boolean>;
  /** Hears what the model says on its way to the reply. */
  hear(text: string): void;
}

/** The parts run from the most stable to the least, so that a provider can cache a prefix. */
export interface ModelRequest {
  toolset?: Toolset;
  /** The same for every call of this kind. Holds nothing from a user, a repo or an agent. */
  instructions: string;
  /** What stays the same from one call to the next, such as a repo's map. */
  background: string;
  images?: Image[];
  prompt: string;
  /** An object with no records, recursion or optional fields, which every provider can enforce. */
  schema: z.ZodType;
}

export interface ModelCall {
  signal: AbortSignal;
  /** Names the call to a provider that keeps such a name. */
  id?: string;
  /** Hears of each call to the model as it ends, also when its reply is no good or is cut off. */
  spend: (usage: Usage) => Promise<void>;
}

/** What not every model takes. */
export type Ability = ModelLack['lacks'];

/** `json` is whole, but unchecked: providers enforce only part of a schema. */
export type ModelReply =
  | { outcome: 'answered'; json: unknown }
  | { outcome: 'cut_short' | 'refused' | 'malformed' }
  /** It was still using tools when its conversation had to end. */
  | { outcome: 'unfinished' }
  | { outcome: 'unsupported'; lacks: Ability };

export interface Model {
  /**
   * Asks for one reply. A limit, a bad key or a wrong setting is a thrown `JobFailure`; any other
   * error is worth trying again, which is left to the job queue so that retries do not multiply.
   */
  ask(request: ModelRequest, call: ModelCall): Promise<ModelReply>;
}
