import type { SDKMessage } from '@anthropic-ai/claude-agent-sdk';
import type { Turn } from '../engineer.ts';

/** Writes a run's messages to the transcript. */
export function transcriber(say: Turn['say']) {
  const toolOfCall = new Map<string, string>();
  let hasBegun = false;

  return function transcribe(message: SDKMessage): void {
    if (message.type === 'system' && message.subtype === 'api_retry') {
      const cause = message.error_status ?? 'no answer';
      say({ kind: 'notice', text: `A model call failed (${cause}).` });
    }
    if (message.type === 'system' && message.subtype === 'compact_boundary') {
      say({ kind: 'notice', text: 'The session was summarised to make room.' });
    }
    if (message.type === 'system' && message.subtype === 'hook_response') {
      // Status 2 is a hook's refusal, which the model is told of.
      if (message.outcome === 'error' && message.exit_code !== 2) {
        say({ kind: 'notice', text: `The hook ${message.hook_name} failed. ${message.stderr}` });
      }
    }
    if (message.type === 'system' && message.subtype === 'init' && !hasBegun) {
      hasBegun = true;
      for (const { name, status } of message.mcp_servers) {
        if (status === 'failed') say({ kind: 'notice', text: `The MCP server ${name} failed.` });
      }
    }
    if (message.type === 'assistant') {
      for (const block of message.message.content) {
        // Only the agent's own words are `text`, from which its summary may be taken.
        if (block.type === 'text' && message.parent_tool_use_id)
          say({ kind: 'notice', text: `A subagent says: ${block.text}` });
        else if (block.type === 'text')
          say({ kind: message.error ? 'notice' : 'text', text: block.text });
        if (block.type === 'thinking' && block.thinking) {
          say({ kind: 'thinking', text: block.thinking });
        }
        if (block.type === 'tool_use') {
          toolOfCall.set(block.id, block.name);
          say({
            kind: 'tool_call',
            tool: block.name,
            call: block.id,
            text: JSON.stringify(block.input),
          });
        }
      }
    }
    if (message.type === 'user' && Array.isArray(message.message.content)) {
      for (const block of message.message.content) {
        if (block.type !== 'tool_result') continue;
        const { content = '' } = block;
        const text =
          typeof content === 'string'
            ? content
            : content
                .map((part) => (part.type === 'text' ? part.text : `[${part.type}]`))
                .join('\n');
        const call = block.tool_use_id;
        const failed = block.is_error || undefined;
        say({ kind: 'tool_result', tool: toolOfCall.get(call), call, text, failed });
      }
    }
  };
}
