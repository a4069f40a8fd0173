import { JobFailure } from '@bloom/contracts';
import type { Model } from './model.ts';

// No API says beforehand what its model takes, so these are read from the refusal, which is free.
// They cover the words of OpenAI, Ollama, llama.cpp, vLLM and OpenRouter.
const NO_TOOLS =
  /not support (tool|function)|\b(tools?|tool[_ ](choice|use|call\w*)|function call\w*)\b.{0,40}(not supported|unsupported|requires --|not permitted)|support tool use|(unsupported|unknown|unrecognized) \w+( \w+)?:? ["'`]?tool/i;
const NO_IMAGES =
  /image_url|support (for )?(image|vision|multi-?modal)|image input|not a (multi-?modal|vision) model/i;
/** Some reasoning models want their thoughts sent back with a tool's result, which the SDK's loop drops. */
const WANTS_ITS_THOUGHTS = /reasoning_content|thought_signature/;

/** Turns a server's refusal of tools or images into a reply, so that the job can go on without. */
export const withRefusalsRead = (model: Model): Model => ({
  async ask(request, call) {
    let calls = 0;
    try {
      return await model.ask(request, {
        ...call,
        spend: (usage) => (calls++, call.spend(usage)),
      });
    } catch (error) {
      const isOwn = error instanceof JobFailure && error.failure.kind !== 'setup';
      if (isOwn || call.signal.aborted || !(error instanceof Error)) throw error;
      const hasUsedTools = request.toolset !== undefined && calls > 0;
      if ((hasUsedTools || request.images?.length) && NO_IMAGES.test(error.message))
        return { outcome: 'unsupported', lacks: 'images' };
      if (hasUsedTools && WANTS_ITS_THOUGHTS.test(error.message)) return { outcome: 'unfinished' };
      if (request.toolset && calls === 0 && NO_TOOLS.test(error.message))
        return { outcome: 'unsupported', lacks: 'tools' };
      throw error;
    }
  },
});

/** For a provider that is known to take neither. */
export const textOnly = (model: Model): Model => ({
  async ask(request, call) {
    if (request.toolset) return { outcome: 'unsupported', lacks: 'tools' };
    if (request.images?.length) return { outcome: 'unsupported', lacks: 'images' };
    return model.ask(request, call);
  },
});
