import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  createSdkMcpServer,
  type HookCallback,
  type Options,
  query,
  type SDKMessage,
  type SDKUserMessage,
  tool as sdkTool,
} from '@anthropic-ai/claude-agent-sdk';
import { JobFailure } from '@bloom/contracts';
import type { Environment } from '@bloom/settings';
import { z } from 'zod';
import { imageBlock, textBlock, unusableReply } from '../messages-api.ts';
import type { Model, ModelReply, ModelRequest, Tool, Toolset } from '../model.ts';
import { claudeCodeFailure } from './failure.ts';
import { Meter } from './meter.ts';
import { ownersVariables, type Payer, payerVariables } from './payer.ts';

const SERVER = 'bloom';
/** The tool by which Claude Code takes a structured reply. */
const REPLY_TOOL = 'StructuredOutput';
/** Claude Code asks again for a reply that is prose or does not fit. Twice is enough. */
const MOST_REPLIES = 2;
/** Bloom's tools and its own deadline end a wait, and Claude Code's limits should not. */
const DAY_SECONDS = 86_400;

interface Setting {
  model: string;
  env: Environment;
  payer: Payer;
}

/** Claude Code as a bare model: none of its own tools, and no settings, memory or saved session. */
export function claudeCodeModel(setting: Setting): Model {
  return {
    async ask(request, { signal, spend }) {
      signal.throwIfAborted();
      const { toolset } = request;
      const meter = new Meter(setting.model, spend);
      const abortController = new AbortController();
      signal.addEventListener('abort', () => abortController.abort(signal.reason));

      let endEarly: (ending: Promise<ModelReply>) => void = () => undefined;
      const endedEarly = new Promise<ModelReply>((resolve) => (endEarly = resolve));
      const beforeNextCall: HookCallback = async (input) => {
        const used = input.hook_event_name === 'PostToolBatch' ? input.tool_calls : [];
        if (!toolset || used.some(({ tool_name }) => tool_name === REPLY_TOOL)) return {};
        // The call's last events came before this hook's, and may still be in the SDK's queue.
        await nextTurn();
        const asking = meter.charged.then(() => toolset.mayGoOn());
        if (await asking.catch(() => false)) return {};
        endEarly(asking.then(() => ({ outcome: 'unfinished' })));
        return { continue: false };
      };

      const tools = toolset && optionsForTools(toolset, beforeNextCall);
      const run = query({
        prompt: promptOf(request),
        options: { ...optionsFor(setting, request), ...tools, abortController },
      });
      try {
        return await Promise.race([endedEarly, readReply(run, meter, toolset)]);
      } finally {
        run.close();
        await meter.close();
      }
    },
  };
}

/** As a stream, since a plain text can hold no image. */
// eslint-disable-next-line @typescript-eslint/require-await -- the SDK takes only an async one
async function* promptOf(request: ModelRequest): AsyncGenerator<SDKUserMessage> {
  const { background, images = [], prompt } = request;
  const content = [
    ...(background ? [textBlock(background)] : []),
    ...images.map(imageBlock),
    textBlock(prompt),
  ];
  yield { type: 'user', message: { role: 'user', content }, parent_tool_use_id: null };
}

function optionsFor({ model, env, payer }: Setting, request: ModelRequest): Options {
  const schema = z.toJSONSchema(request.schema, { target: 'draft-7' });
  return {
    model,
    systemPrompt: request.instructions,
    outputFormat: { type: 'json_schema', schema },
    tools: [],
    settingSources: [],
    strictMcpConfig: true,
    persistSession: false,
    // Otherwise an `@path` in a repo's text would attach that file, and a leading `/` run a command.
    verbatimPrompts: true,
    includePartialMessages: true,
    cwd: '/',
    env: {
      ...ownersVariables(env),
      ...payerVariables(payer, env),
      CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
      // The tools then have the names that the prompts use, and a slow one is waited for.
      CLAUDE_AGENT_SDK_MCP_NO_PREFIX: '1',
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
      CLAUDE_CODE_SDK_MCP_TOOL_IDLE_TIMEOUT: String(DAY_SECONDS * 1000),
      // A summary of its own would be a call that nobody counts. The job's cap keeps it small enough.
      DISABLE_COMPACT: '1',
      ENABLE_TOOL_SEARCH: 'false',
      // Enough to renew an expired token. The job queue does the rest of the retrying.
      CLAUDE_CODE_MAX_RETRIES: '1',
    },
  };
}

function optionsForTools({ tools }: Toolset, beforeNextCall: HookCallback): Options {
  const server = { name: SERVER, alwaysLoad: true, timeout: DAY_SECONDS * 1000 };
  return {
    mcpServers: { [SERVER]: createSdkMcpServer({ ...server, tools: tools.map(served) }) },
    allowedTools: tools.flatMap(({ name }) => [name, `mcp__${SERVER}__${name}`]),
    hooks: { PostToolBatch: [{ hooks: [beforeNextCall], timeout: DAY_SECONDS }] },
  };
}

const served = (tool: Tool) =>
  sdkTool(tool.name, tool.description, tool.input.shape, async (input) => {
    const { text, image, isError } = await tool.run(input);
    const picture = image && {
      type: 'image' as const,
      data: image.base64,
      mimeType: image.mediaType,
    };
    return { content: [textBlock(text), ...(picture ? [picture] : [])], isError };
  });

async function readReply(
  run: AsyncIterable<SDKMessage>,
  meter: Meter,
  toolset: Toolset | undefined,
): Promise<ModelReply> {
  let replies = 0;
  /** What stands for the reply if Claude Code takes none. The caller's own check says what is wrong with it. */
  let rejected: ModelReply = { outcome: 'malformed' };
  for await (const message of run) {
    meter.read(message);
    const reply = replyIn(message);
    if (reply) return reply.outcome === 'malformed' && message.type === 'result' ? rejected : reply;
    if (message.type === 'assistant') {
      for (const block of message.message.content) {
        if (block.type === 'text') toolset?.hear(block.text);
        if (block.type === 'tool_use' && block.name === REPLY_TOOL)
          rejected = { outcome: 'answered', json: block.input };
      }
    }
    if (message.type !== 'stream_event') continue;
    const { event } = message;
    if (event.type === 'message_start' && replies >= MOST_REPLIES) return rejected;
    const isProse = event.type === 'message_delta' && event.delta.stop_reason === 'end_turn';
    const block = event.type === 'content_block_start' ? event.content_block : undefined;
    const isReply = block?.type === 'tool_use' && (!toolset || block.name === REPLY_TOOL);
    if (isProse || isReply) replies++;
  }
  throw new Error('Claude Code ended without a reply.');
}

/** Null while the run should go on. */
function replyIn(message: SDKMessage): ModelReply | null {
  const failure = claudeCodeFailure(message);
  if (failure) {
    throw failure.kind === 'environment' ? new Error(failure.message) : new JobFailure(failure);
  }
  if (message.type === 'stream_event' && message.event.type === 'message_delta') {
    // Left alone, Claude Code would go on from a broken reply, at a cost and out of our sight.
    return unusableReply(message.event.delta.stop_reason);
  }
  if (message.type !== 'result') return null;
  if (message.subtype === 'error_during_execution') {
    throw new Error(`Claude Code failed: ${message.errors.join('; ')}`);
  }
  if (message.subtype !== 'success') return { outcome: 'malformed' };
  if (message.is_error) {
    const said = `Claude Code rejected the request: ${message.result}`;
    throw new JobFailure({ kind: 'setup', message: said });
  }
  const json = message.structured_output;
  return json === undefined ? { outcome: 'malformed' } : { outcome: 'answered', json };
}
