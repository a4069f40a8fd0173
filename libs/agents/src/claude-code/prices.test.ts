import { EventEmitter, on } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { query } from '@anthropic-ai/claude-agent-sdk';
import { ProjectSettings } from '@bloom/contracts';
import { costOf, PRICED_MODELS } from '@bloom/domain';
import { scratchFolder, startMessagesServer } from '@bloom/testing';
import { expect, it, onTestFinished } from 'vitest';
import { meterFor } from './meter.ts';

const CALLS = {
  input: { input_tokens: 1000 },
  output: { output_tokens: 1000 },
  'cache read': { cache_read_input_tokens: 1000 },
  'cache write': { cache_creation_input_tokens: 1000 },
  'cache write for an hour': {
    cache_creation_input_tokens: 1000,
    cache_creation: { ephemeral_5m_input_tokens: 300, ephemeral_1h_input_tokens: 700 },
  },
  'the longest short prompt': { input_tokens: 100_000, output_tokens: 1000 },
  'a long prompt': {
    input_tokens: 1000,
    output_tokens: 2000,
    cache_read_input_tokens: 95_000,
    cache_creation_input_tokens: 5000,
  },
};

/** The API's SDK has the list only as a type. */
function modelsOfTheApi() {
  const code = createRequire(import.meta.url).resolve(
    '@anthropic-ai/sdk/resources/messages/messages',
  );
  const types = readFileSync(code.replace(/\.js$/, '.d.ts'), 'utf8');
  return /^export type Model = .*/m.exec(types)[0].match(/claude-[\w-]+/g);
}

/** One session of the bundled Claude Code, in which `call` has a model use exactly what it says. */
async function startSession() {
  let usage;
  const { url } = await startMessagesServer(() => ({ text: 'Done.', usage }));
  const prompts = new EventEmitter();
  const sent = on(prompts, 'prompt');
  const env = {
    HOME: scratchFolder(),
    ANTHROPIC_API_KEY: 'key',
    ANTHROPIC_BASE_URL: url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_COMPACT: '1',
  };
  const run = query({
    prompt: (async function* () {
      for await (const [prompt] of sent) yield prompt;
    })(),
    options: { env, cwd: '/', tools: [], settingSources: [], includePartialMessages: true },
  });
  onTestFinished(() => run.close());

  let total = 0;
  async function call(used) {
    usage = { input_tokens: 0, output_tokens: 0, ...used };
    const spent = [];
    const meter = meterFor((each) => spent.push(each));
    const message = { role: 'user', content: 'Go on.' };
    prompts.emit('prompt', { type: 'user', message, parent_tool_use_id: null });
    for (;;) {
      const { value } = await run.next();
      meter.count(value);
      if (value.type !== 'result') continue;
      const charged = value.total_cost_usd - total;
      total = value.total_cost_usd;
      return { charged, tokens: spent[0].tokens };
    }
  }
  return { run, call };
}

it('prices every model and alias as the bundled Claude Code does', async () => {
  const { run, call } = await startSession();
  // Other programs have a model named `default` too, so Bloom prices only what that turns out to be.
  const aliases = (await run.supportedModels()).map(({ value, resolvedModel }) =>
    value === 'default' ? resolvedModel : value,
  );
  const settings = ProjectSettings.parse({});
  const differences = [];
  for (const model of new Set([...aliases, ...modelsOfTheApi(), ...PRICED_MODELS])) {
    await run.setModel(model);
    for (const [kind, usage] of Object.entries(CALLS)) {
      const { charged, tokens } = await call(usage);
      const priced = costOf(settings, model, tokens);
      if (!(charged > 0) || Math.abs(charged - priced) > 1e-9)
        differences.push(
          `${model}, ${kind}: it charges ${charged.toFixed(6)}, and Bloom ${priced}`,
        );
    }
  }
  expect(aliases).toContain('opus');
  expect(differences).toEqual([]);
});
