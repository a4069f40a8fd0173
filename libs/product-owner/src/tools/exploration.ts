import { randomUUID } from 'node:crypto';
import type { Reading, Tokens } from '@bloom/contracts';
import { estimatedTokens, type Image, type Tool, type ToolResult, type Toolset } from '@bloom/llm';
import pLimit from 'p-limit';
import { z } from 'zod';
import { fence } from '../fence.ts';
import type { Access } from './access.ts';
import type { ToolDefinition } from './definitions.ts';

/** About what the largest image costs. */
const IMAGE_TOKENS = 5000;
/** Every later call sends them all again, and a request may have 32 MB. */
const MOST_IMAGES = { count: 15, characters: 10_000_000 };
const WARN_WITH_CALLS_LEFT = 5;

const AT_THE_LIMIT =
  'Not run: this job has reached its limit on reading. Reply now from what you have, and say what you could not check.';

/** One job's use of its tools, over all its tries: the caps, the transcript and what it has seen. */
export class Exploration {
  /** Each call with its result, to hand to a conversation that has to begin again. */
  readonly seen: string[] = [];
  takesImages = true;
  #calls = 0;
  #rounds = 0;
  /** The size of the conversation: as the provider last counted it, and an estimate of the rest. */
  #tokens = 0;
  readonly #imageSizes: number[] = [];
  #wasTold = false;
  #failure: { error: unknown } | undefined;
  /** One at a time, so that each call meets the cap with the size of those before it. */
  readonly #inOrder = pLimit(1);

  constructor(
    private readonly access: Access,
    private readonly definitions: ToolDefinition[],
  ) {}

  /** Rounds count too, since a call of a tool that does not exist never comes here. */
  get isSpent(): boolean {
    const { calls, tokens } = this.access.limits;
    return Math.max(this.#calls, this.#rounds) >= calls || this.#tokens >= tokens;
  }

  get callsLeft(): number {
    return this.access.limits.calls - this.#calls;
  }

  count({ input, output, cacheRead, cacheWrite }: Tokens): void {
    this.#tokens = Math.max(this.#tokens, input + output + cacheRead + cacheWrite);
  }

  /** Resolves once no tool runs. Throws what kept one from running, which is no fault of the model's. */
  async settled(): Promise<void> {
    await this.#inOrder(() => undefined);
    if (this.#failure) throw this.#failure.error;
  }

  get toolset(): Toolset {
    const { access } = this;
    const tools = this.definitions.map((definition): Tool => {
      const { name, description, input } = definition;
      const run = (given: unknown) => this.#inOrder(() => this.#call(definition, given));
      return { name, description, input, run };
    });
    return {
      tools,
      hear: (text) => text.trim() && access.record({ kind: 'text', text }),
      mayGoOn: async () => {
        await this.settled();
        // A model that is at its limit gets one more call, in which to reply.
        if (this.#wasTold) return false;
        this.#rounds++;
        this.#wasTold = this.isSpent;
        if (this.#wasTold) access.record({ kind: 'notice', text: this.#describeLimit() });
        await access.requireBudget();
        return true;
      },
    };
  }

  #describeLimit(): string {
    const { calls, tokens } = this.access.limits;
    return this.#tokens >= tokens
      ? `It has read as much as one job may: ${tokens} tokens (BLOOM_LLM_MAX_JOB_TOKENS).`
      : `It has made as many calls as one job may: ${calls} (BLOOM_LLM_MAX_TOOL_CALLS).`;
  }

  async #call(definition: ToolDefinition, given: unknown): Promise<ToolResult> {
    if (this.isSpent || this.#failure) return { text: AT_THE_LIMIT, isError: true };
    this.#calls++;
    const { access } = this;
    const named = { tool: definition.name, call: randomUUID() };
    const asked = JSON.stringify(given);
    access.record({ ...named, kind: 'tool_call', text: asked });

    const reading = await this.#read(definition, given);
    const image = reading.image && this.#admit(reading.image);
    const unseen = reading.image && !image ? ' You cannot be shown it in this job.' : '';
    const text = access.redact(reading.text) + unseen;
    access.record({ ...named, kind: 'tool_result', text, failed: reading.isError || undefined });
    this.seen.push(fence('looked-at', `${definition.name} ${asked}\n\n${text}`));
    this.#tokens += estimatedTokens(text, '').input + (image ? IMAGE_TOKENS : 0);
    return { text: fence('result', text) + this.#warning(), isError: reading.isError, image };
  }

  async #read(definition: ToolDefinition, given: unknown): Promise<Reading> {
    // Many models fill an optional field with null.
    const fields = Object.entries(given ?? {}).filter(([, value]) => value !== null);
    const input = definition.input.safeParse(Object.fromEntries(fields));
    if (!input.success) return { text: z.prettifyError(input.error), isError: true };
    try {
      return await definition.run(input.data as never);
    } catch (error) {
      this.#failure = { error };
      return { text: 'Bloom could not run the tool.', isError: true };
    }
  }

  #admit(image: Image): Image | undefined {
    const characters = this.#imageSizes.reduce((sum, size) => sum + size, image.base64.length);
    const { count, characters: most } = MOST_IMAGES;
    if (!this.takesImages || this.#imageSizes.length >= count || characters > most) return;
    this.#imageSizes.push(image.base64.length);
    return image;
  }

  /** Bloom's own words, outside the fence. */
  #warning(): string {
    if (this.isSpent) return '\nThat was the last call that this job allows. Reply now.';
    return this.callsLeft <= WARN_WITH_CALLS_LEFT ? `\nCalls left: ${this.callsLeft}.` : '';
  }
}
