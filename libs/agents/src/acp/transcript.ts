import { randomUUID } from 'node:crypto';
import type {
  ContentChunk,
  SessionUpdate,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk/unstable';
import { z } from 'zod';
import { inLines } from '../child.ts';
import type { Turn } from '../engineer.ts';
import { workspaceAction } from '../workspace-tools.ts';

/** How Codex streams what a command prints. The call's result then holds none of it. */
const Printed = z.object({ terminal_output_delta: z.object({ data: z.string() }) });

/** Writes a session's updates to the transcript, and keeps what is known of each tool call. */
export function transcriber(say: Turn['say']) {
  const text = inLines((text) => say({ kind: 'text', text }));
  const thinking = inLines((text) => say({ kind: 'thinking', text }));
  const output = inLines((text) => say({ kind: 'output', text }));
  const calls = new Map<string, ToolCallUpdate>();
  const announced = new Set<string>();
  let lastWords = '';
  let message: string | null | undefined;
  // An agent may number its calls afresh in each run.
  const run = randomUUID().slice(0, 8);

  function flush() {
    thinking.flush();
    text.flush();
    output.flush();
  }

  /** An update holds only what changed. Returns the whole call. */
  function track(update: ToolCallUpdate): ToolCallUpdate {
    const given = Object.entries(update).filter(([, value]) => value != null);
    const call = {
      ...calls.get(update.toolCallId),
      ...Object.fromEntries(given),
    } as ToolCallUpdate;
    calls.set(call.toolCallId, call);
    return call;
  }

  function announce({ toolCallId, kind, name, title, rawInput }: ToolCallUpdate) {
    if (announced.has(toolCallId)) return;
    announced.add(toolCallId);
    flush();
    lastWords = '';
    // The runner knows by a workspace tool's name that the call may be waiting for the owner.
    const isOwn = name && workspaceAction(name, rawInput);
    const words = [isOwn ? name : title, JSON.stringify(rawInput)].filter(Boolean).join(' ');
    say({ kind: 'tool_call', tool: kind ?? 'other', call: `${run}:${toolCallId}`, text: words });
  }

  function onCall(update: ToolCallUpdate) {
    const call = track(update);
    // While it is pending, its input may still be on its way.
    if (call.status === 'pending') return;
    announce(call);
    output.add(Printed.safeParse(update._meta).data?.terminal_output_delta.data ?? '');
    if (call.status !== 'completed' && call.status !== 'failed') return;
    output.flush();
    say({
      kind: 'tool_result',
      tool: call.kind ?? 'other',
      call: `${run}:${call.toolCallId}`,
      text: resultOf(call),
      failed: call.status === 'failed' || undefined,
      edits: editsOf(call),
    });
    calls.delete(call.toolCallId);
  }

  function onWords({ content, messageId }: ContentChunk) {
    if (content.type !== 'text' && content.type !== 'resource_link') return;
    thinking.flush();
    if (lastWords && message && messageId && messageId !== message) {
      text.flush();
      lastWords += '\n\n';
    }
    message = messageId ?? message;
    const words = content.type === 'text' ? content.text : content.uri;
    lastWords += words;
    text.add(words);
  }

  function transcribe(update: SessionUpdate): void {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        return onWords(update);
      case 'agent_thought_chunk':
        if (update.content.type === 'text') thinking.add(update.content.text);
        return;
      case 'tool_call':
      case 'tool_call_update':
        return onCall(update);
      case 'plan': {
        flush();
        const lines = update.entries.map(({ status, content }) => `[${status}] ${content}`);
        return say({ kind: 'notice', text: lines.join('\n') });
      }
      default:
    }
  }

  return { transcribe, track, announce, flush, lastWords: () => lastWords.trim() };
}

function editsOf({ content }: ToolCallUpdate) {
  const edits = (content ?? []).flatMap((part) =>
    part.type === 'diff'
      ? { path: part.path, before: part.oldText ?? '', after: part.newText }
      : [],
  );
  return edits.length > 0 ? edits : undefined;
}

function resultOf({ content, rawOutput, status }: ToolCallUpdate): string {
  const parts = (content ?? []).flatMap((part) => {
    if (part.type === 'diff') return `Changed ${part.path}`;
    return part.type === 'content' && part.content.type === 'text' ? part.content.text : [];
  });
  return parts.join('\n') || JSON.stringify(rawOutput ?? status);
}
