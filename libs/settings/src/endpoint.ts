type Variables = Partial<
  Record<
    | `BLOOM_LLM_${'PROVIDER' | 'ENDPOINT_OF' | 'BASE_URL' | 'API_KEY'}`
    | `OPENAI_${'BASE_URL' | 'API_KEY'}`
    | `OPENCLAW_GATEWAY_${'URL' | 'TOKEN'}`,
    string
  >
>;

/**
 * `BLOOM_LLM_BASE_URL` and `BLOOM_LLM_API_KEY` belong to the provider that `BLOOM_LLM_PROVIDER`
 * names. They are moved to that provider's own variables, so that its key reaches no other server.
 */
export function assignEndpoint<V extends Variables>(env: V): V {
  const { BLOOM_LLM_BASE_URL: url, BLOOM_LLM_API_KEY: key } = env;
  const provider = env.BLOOM_LLM_ENDPOINT_OF ?? env.BLOOM_LLM_PROVIDER;
  const taken = { ...env, BLOOM_LLM_BASE_URL: undefined, BLOOM_LLM_API_KEY: undefined };
  if (provider === 'openclaw') {
    return {
      ...taken,
      OPENCLAW_GATEWAY_URL: url || env.OPENCLAW_GATEWAY_URL,
      OPENCLAW_GATEWAY_TOKEN: key || env.OPENCLAW_GATEWAY_TOKEN,
    };
  }
  // Many shells hold an OPENAI_API_KEY, which was not meant for this other address.
  const openAi = {
    OPENAI_BASE_URL: url || env.OPENAI_BASE_URL,
    OPENAI_API_KEY: key || (url ? undefined : env.OPENAI_API_KEY),
  };
  if (provider === 'openai-compatible') return { ...taken, ...openAi };
  // A config file may name the provider, and prompts for a local server must not go to OpenAI.
  return !provider && url && !env.OPENAI_BASE_URL ? { ...env, ...openAi } : env;
}
