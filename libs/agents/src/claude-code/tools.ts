import { createSdkMcpServer, type Options, tool } from '@anthropic-ai/claude-agent-sdk';
import { z } from 'zod';
import { isTask, isTester } from '../brief.ts';
import type { Turn } from '../engineer.ts';
import type { Question, Verbs } from '../verbs.ts';
import { WORKSPACE_SERVER } from '../workspace-tools.ts';

/** The SDK hands a thrown error to the model as the tool's result. */
const reply = async (words: Promise<string>) => ({
  content: [{ type: 'text' as const, text: await words }],
});

/** Longer than a workspace's tool waits for the owner. */
const TOOL_TIMEOUT_MS = 15 * 60_000;

/** The verbs, served from the runner's own process, and the workspace's tools, from ingress. */
export function serversFor({ brief, bloom }: Turn, verbs: Verbs): Options['mcpServers'] {
  const tools = isTester(brief) ? [] : [askTool(verbs), ...(isTask(brief) ? taskTools(verbs) : [])];
  return {
    bloom: createSdkMcpServer({ name: 'bloom', alwaysLoad: true, tools }),
    ...(bloom.mcp && {
      [WORKSPACE_SERVER]: {
        type: 'http',
        url: bloom.mcp,
        // This goes on Claude Code's command line. It fills the token in from its environment.
        headers: { Authorization: 'Bearer ${BLOOM_TOKEN}' },
        alwaysLoad: true,
        timeout: TOOL_TIMEOUT_MS,
      },
    }),
  };
}

const askTool = (verbs: Verbs) =>
  tool(
    'ask',
    'Ask the owner what only they can decide. The answer comes with your next turn.',
    {
      question: z.string().describe('Complete in itself: the owner has not seen your work.'),
      type: z.enum(['open', 'yes_no', 'choice']).optional(),
      choices: z.array(z.string()).optional(),
      hosts: z
        .array(z.string())
        .optional()
        .describe(
          'To ask for hosts that your sandbox refuses, as in api.example.com or localhost:5432.',
        ),
    },
    ({ question, hosts, choices = [], type = choices.length > 0 ? 'choice' : 'open' }) =>
      reply(verbs.ask({ text: question, type, choices, hosts })),
  );

const taskTools = (verbs: Verbs) => [
  tool(
    'note',
    'Record a decision or a finding on your task, for the owner and for later turns.',
    { text: z.string() },
    ({ text }) => reply(verbs.note(text)),
  ),
  tool(
    'block',
    'Stop, because your task cannot be done until a person acts.',
    { reason: z.string().describe('What stands in the way, and what the person must do.') },
    ({ reason }) => reply(verbs.block(reason)),
  ),
  tool(
    'done',
    'Hand your finished work in, to be checked, reviewed and merged.',
    { summary: z.string().optional().describe('What you changed, and how you checked it.') },
    ({ summary }) => reply(verbs.done(summary)),
  ),
  tool('next', 'List the tasks that are ready. They are not yours to start.', {}, () =>
    reply(verbs.next()),
  ),
];

/** The input of Claude Code's own AskUserQuestion, as Bloom's questions. */
export const AskedOfUser = z
  .object({
    questions: z.array(
      z.object({
        question: z.string(),
        multiSelect: z.boolean().optional(),
        options: z.array(z.object({ label: z.string(), description: z.string() })),
      }),
    ),
  })
  .transform(({ questions }) =>
    questions.map(({ question, multiSelect, options }): Question => {
      const lines = options.map(({ label, description }) => `- ${label}: ${description}`);
      const text = [question, '', ...lines].join('\n');
      return multiSelect
        ? { type: 'open', text: `${text}\n\nName all that apply.` }
        : { type: 'choice', text, choices: options.map(({ label }) => label) };
    }),
  );
