// A step is one call that a role made to its tools, in words for a person.
import { z } from 'zod';
import { TranscriptEntry } from '../transcript.ts';

export const Step = z.object({
  done: z.string().describe('As in "Read src/a.js 1–80".'),
  doing: z.string().describe('As in "reading src/a.js 1–80".'),
});
export type Step = z.infer<typeof Step>;

export const TranscriptView = TranscriptEntry.extend({
  step: Step.optional().describe(
    'On a `tool_call` of the Product Owner, the Designer, the reviewer or a specialist.',
  ),
});
export type TranscriptView = z.infer<typeof TranscriptView>;

const ROLE = /^(product-owner|designer|reviewer|\w+ specialist)$/;
const MAX_CHARACTERS = 200;

// A model may send anything. What does not fit is left out of the words, and stays in the entry.
const words = z.string().min(1).optional().catch(undefined);
const line = z.int().optional().catch(undefined);
const Input = z.object({
  path: words,
  glob: words,
  pattern: words,
  command: words,
  task: words,
  part: words,
  from: line,
  to: line,
  line,
});
type Input = z.infer<typeof Input>;

function inputOf(text: string): Input {
  try {
    return Input.parse(JSON.parse(text));
  } catch {
    return {};
  }
}

const VERBS = {
  read: ['Read', 'reading'],
  list: ['Listed', 'listing'],
  search: ['Searched for', 'searching for'],
  run: ['Ran', 'running'],
  call: ['Called', 'calling'],
} as const;

function partsOf(tool: string, input: Input): [keyof typeof VERBS, ...(string | undefined)[]] {
  const { path, glob, pattern, command, task, part, from, to, line } = input;
  const within = path && `in ${path}`;
  switch (tool) {
    case 'read_file':
      return ['read', path, to ? `${from ?? 1}–${to}` : from ? `from line ${from}` : undefined];
    case 'list_files':
      return ['list', glob ?? 'the files', within];
    case 'search':
      return ['search', `"${pattern ?? ''}"`, within];
    case 'history':
      return ['read', 'the history of', `${path ?? 'the repo'}${line ? `:${line}` : ''}`];
    case 'run':
      return ['run', command];
    case 'read_diff':
      return ['read', 'the diff', path && `of ${path}`];
    case 'read_task':
      return ['read', part && `the ${part} of`, 'task', task];
    default:
      return ['call', tool];
  }
}

/** The entry, with its `step` if it is a role's call. */
export function withStep(entry: TranscriptEntry): TranscriptView {
  const { kind, source, tool = 'a tool', text } = entry;
  if (kind !== 'tool_call' || !ROLE.test(source)) return entry;
  const [verb, ...parts] = partsOf(tool, inputOf(text));
  const characters = [...parts.filter(Boolean).join(' ').replace(/\s+/g, ' ').trim()];
  const cut = characters.length > MAX_CHARACTERS ? '…' : '';
  const what = characters.slice(0, MAX_CHARACTERS).join('') + cut;
  const [done, doing] = VERBS[verb];
  return { ...entry, step: { done: `${done} ${what}`.trim(), doing: `${doing} ${what}`.trim() } };
}
