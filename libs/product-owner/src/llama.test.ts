import { openModel } from '@bloom/llm';
import { readEnvironment } from '@bloom/settings';
import { describeWith, startLlamaServer } from '@bloom/testing';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { z } from 'zod';
import { everyReply, everyToolInput } from './fixtures/schemas.ts';

describeWith('llama-server', 'a real llama.cpp', (program) => {
  let server;
  beforeAll(async () => void (server = await startLlamaServer(program, { tokens: 8 })));
  afterAll(() => server?.stop());

  /** Some builds refuse a grammar that they cannot compile. Others only log it, and generate freely. */
  async function troubleWith(request) {
    const env = readEnvironment({ OPENAI_BASE_URL: server.url });
    const model = await openModel({ provider: 'openai-compatible', model: 'random' }, env);
    const logged = server.log().length;
    const question = { instructions: 'Reply.', background: '', prompt: 'Now.', ...request };
    const call = { signal: new AbortController().signal, spend: async () => {} };
    const reply = await model.ask(question, call).catch((error) => error);
    // Random bytes may be no text at all, which the server reports once it has written them.
    if (reply instanceof Error && !/failed to parse input/i.test(reply.message))
      return reply.message;
    if (reply.outcome === 'unsupported') return `It takes no ${reply.lacks}.`;
    return /.*(error parsing|failed to parse) grammar.*/i.exec(server.log().slice(logged))?.[0];
  }

  const withTool = (name, input) => ({
    schema: z.object({}),
    toolset: {
      tools: [{ name, description: 'A tool.', input, run: async () => ({ text: '' }) }],
      mayGoOn: async () => false,
      hear() {},
    },
  });

  it.each(everyReply)('compiles %s', async (_, schema) => {
    expect(await troubleWith({ schema })).toBeUndefined();
  });

  it.each(everyToolInput)('compiles the input of %s', async (name, input) => {
    expect(await troubleWith(withTool(name, input))).toBeUndefined();
  });

  it('shows this test a reply or a tool that it cannot compile', async () => {
    const schema = z.object({ items: z.array(z.string()).min(100_000) });
    expect(await troubleWith({ schema })).toMatch(/grammar/i);
    expect(await troubleWith(withTool('huge', schema))).toMatch(/grammar/i);
  });
});
