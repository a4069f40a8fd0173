import { JobFailure } from '@bloom/contracts';
import { beforeEach, expect, it } from 'vitest';
import { recordWith } from '../metrics/recording.ts';
import { tracedGenAi } from './gen-ai.ts';
import { traceWith } from './spans.ts';

const call = { operation: 'invoke_agent', provider: 'claude-code', agent: 'claude-code' };
const going = new AbortController().signal;
let span;
let models;

beforeEach(() => {
  models = new Set();
  recordWith((_, __, labels) => models.add(labels['gen_ai.request.model']));
  traceWith((name, { attributes }) => {
    span = { name, ...attributes };
    const set = (more) => Object.assign(span, more);
    return { origin: {}, set, fail: (failure) => set({ failure }), end() {} };
  });
});

it("sums a turn's calls, with cached tokens as input", async () => {
  const tokens = { input: 1, output: 20, cacheRead: 300, cacheWrite: 4000 };
  await tracedGenAi({ ...call, signal: going }, async (used) => {
    for (const model of ['small', 'large']) used({ provider: 'claude-code', model, tokens });
  });
  expect(span).toMatchObject({
    name: 'invoke_agent claude-code',
    'gen_ai.provider.name': 'anthropic',
    'gen_ai.usage.input_tokens': 8602,
    'gen_ai.usage.output_tokens': 40,
    'gen_ai.usage.cache_read.input_tokens': 600,
    'gen_ai.usage.cache_creation.input_tokens': 8000,
  });
});

it('names the kind of a failure and not its words, and takes a stop for no failure', async () => {
  const refuse = () => Promise.reject(new JobFailure({ kind: 'credential', message: 'PRIVATE' }));
  await expect(tracedGenAi({ ...call, signal: going }, refuse)).rejects.toThrow('PRIVATE');
  expect(span.failure).toBe('credential');
  expect(JSON.stringify(span)).not.toContain('PRIVATE');

  await expect(tracedGenAi({ ...call, signal: AbortSignal.abort() }, refuse)).rejects.toThrow();
  expect([span.failure, span['bloom.stopped']]).toEqual([undefined, true]);
});

it('labels only so many models, however many are named', async () => {
  for (let n = 0; n < 200; n++) {
    await tracedGenAi({ ...call, model: `model-${n}`, signal: going }, async () => {});
  }
  expect([...models].slice(-2)).toEqual(['model-49', 'other']);
  expect(span['gen_ai.request.model']).toBe('model-199');
});
