import { promptOf } from './request.ts';

/** Counts are estimates, so that budgets and context limits come into play about when they would. */
const CHARACTERS_PER_TOKEN = 4;
const TOKENS_PER_ATTACHMENT = 1600;

const estimate = (text) => Math.ceil(text.length / CHARACTERS_PER_TOKEN);

export function promptTokens(request) {
  let attachments = 0;
  const text = JSON.stringify(promptOf(request), (_, value) =>
    value?.type === 'base64' ? void attachments++ : value,
  );
  return estimate(text) + attachments * TOKENS_PER_ATTACHMENT;
}

/** Where the client asks for caching, the conversation's last request counts as read from the cache. */
export function inputUsage(request, earlierTokens = 0) {
  const tokens = promptTokens(request);
  const isCached = JSON.stringify(request).includes('"cache_control":');
  const read = isCached ? Math.min(earlierTokens, tokens) : 0;
  return { input_tokens: tokens - read, cache_read_input_tokens: read };
}

/** The reply with its usage, and cut short where it passes the request's `max_tokens`. */
export function withinMaxTokens(reply, { max_tokens: limit }, usage) {
  const text = 'json' in reply ? JSON.stringify(reply.json) : (reply.text ?? '');
  const tokens = estimate(text + (reply.tools ? JSON.stringify(reply.tools) : ''));
  if (tokens <= limit) return { ...reply, usage: { ...usage, output_tokens: tokens } };
  return {
    text: text.slice(0, limit * CHARACTERS_PER_TOKEN),
    stopReason: 'max_tokens',
    usage: { ...usage, output_tokens: limit },
  };
}
