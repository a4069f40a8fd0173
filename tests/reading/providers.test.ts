import {
  blockOf,
  jobOf,
  makeRepo,
  readConversation,
  scriptProductOwner,
  startChatCompletionsServer,
  startMessagesServer,
  startServices,
} from '@bloom/testing';
import { expect, it } from 'vitest';

const PROVIDERS = ['anthropic', 'openai-compatible', 'claude-code'];
const CAP = 3;
/** At this model's price, $0.50 a call. */
const DEAR = { input_tokens: 100_000, prompt_tokens: 100_000, completion_tokens: 20 };
const READ = { tool: { name: 'read_file', input: { path: 'src/tax.js' } } };

it('has each provider read, stop at its cap and at the budget, and outlast a kill', async () => {
  const calls = {};
  let isKilled = false;
  /** How the model behaves while it writes a PRD, by the project's idea. */
  const stories = {
    reads: ({ results }) => results.length === 0 && READ,
    cap: ({ tools }) => tools.includes('read_file') && READ,
    budget: ({ results }) => results.length < 2 && { ...READ, usage: DEAR },
    kill: ({ results }) => (results.length === 0 ? READ : !isKilled && new Promise(() => {})),
  };
  function script(request) {
    const idea = blockOf(request, 'idea');
    const conversation = readConversation(request);
    const seen = [conversation.prompt, ...conversation.results.map(({ text }) => text)].join();
    const answer = scriptProductOwner({ prd: [`It is ${/RATE = ([\d.]+)/.exec(seen)?.[1]}`] });
    if (jobOf(request) !== 'WritePrd') return answer(request);
    calls[idea] = (calls[idea] ?? 0) + 1;
    return stories[idea.split(' ')[0]](conversation) || answer(request);
  }
  const [messages, chat] = await Promise.all([
    startMessagesServer(script),
    startChatCompletionsServer(script),
  ]);
  const bloom = await startServices({
    env: {
      ANTHROPIC_API_KEY: 'key',
      ANTHROPIC_BASE_URL: messages.url,
      OPENAI_BASE_URL: chat.url,
      BLOOM_ENGINEER: 'simulator',
      BLOOM_LLM_MAX_TOOL_CALLS: String(CAP),
    },
  });
  const repo = makeRepo({ 'src/tax.js': 'export const RATE = 0.055;\n' });
  repo.write({ 'src/tax.js': 'export const RATE = 0.99;\n' });

  async function start(story, provider, settings = {}) {
    const idea = `${story} ${provider}`;
    const { id } = await bloom.api('/api/projects', {
      message: idea,
      repos: [{ name: 'shop', path: repo.path, verify: 'true' }],
      ...{ provider, model: 'claude-opus-4-8', settings },
    });
    const api = (path, body?) => bloom.api(`/api/projects/${id}${path}`, body);
    const asks = (question) =>
      expect
        .poll(async () => (await api('/questions')).items, { message: idea, interval: 200 })
        .toMatchObject([question]);
    const wroteFromTheFile = () => asks({ document: expect.stringContaining('It is 0.055') });
    const charges = async () =>
      (await bloom.events(id)).filter(({ type }) => type === 'SpendRecorded').length;
    return { id, api, asks, wroteFromTheFile, charges, calls: () => calls[idea] };
  }

  await Promise.all(
    PROVIDERS.map(async (provider) => {
      const reads = await start('reads', provider);
      await reads.wroteFromTheFile();
      // One more call decided what to ask.
      expect([reads.calls(), await reads.charges()]).toEqual([2, 3]);
      const log = await bloom.json(['logs', '--project', reads.id]);
      expect(log.filter(({ tool }) => tool)).toMatchObject([
        { source: 'product-owner', kind: 'tool_call', tool: 'read_file' },
        { kind: 'tool_result', text: expect.stringContaining('1\texport const RATE = 0.055;') },
      ]);

      const cap = await start('cap', provider);
      await cap.wroteFromTheFile();
      // One in which it is told to reply, and one without tools.
      expect(cap.calls()).toBe(CAP + 2);

      const budget = await start('budget', provider, { budgetUsd: 0.75 });
      await budget.asks({ purpose: 'budget' });
      expect(budget.calls()).toBe(2);
      await budget.api('/budget', { budgetUsd: 10 });
      await budget.wroteFromTheFile();
    }),
  );

  const cutOff = await Promise.all(PROVIDERS.map((provider) => start('kill', provider)));
  await expect.poll(() => cutOff.map((each) => each.calls())).toEqual([2, 2, 2]);
  await bloom.kill('agent-runner');
  isKilled = true;
  await bloom.start('agent-runner');
  for (const project of cutOff) {
    await project.wroteFromTheFile();
    // The call that read the file before the kill is paid for too.
    expect([project.calls(), await project.charges()]).toEqual([4, 4]);
  }
});
