import type { TranscriptView } from '@bloom/contracts';
import { clip, counted, indent } from './text.ts';

/** Of a result that a role was given: all of a short one, and the end of a command's output. */
const SHOWN_LINES = { short: 3, ofRun: 10 };
const LINE_WIDTH = 200;

function folded(text: string, tool: string | undefined): string {
  const lines = text.trimEnd().split('\n');
  const isShort = lines.length <= SHOWN_LINES.short;
  const shown = tool === 'run' ? lines.slice(-SHOWN_LINES.ofRun) : isShort ? lines : [];
  const left = lines.length - shown.length;
  const note = `(${counted(left, shown.length > 0 ? 'earlier line' : 'line')}, shown by --json)`;
  const kept = shown.map((line) => clip(line.slice(0, 2 * LINE_WIDTH), LINE_WIDTH));
  return [...(left > 0 ? [note] : []), ...kept].join('\n') || '(nothing)';
}

/** Names the speaker only when it changes, so that a program's output reads as it was printed. */
export function transcriber(counting: 'attempt' | 'turn') {
  let last = { speaker: '', key: '' };
  /** Roles' calls that await their results. Roles work side by side, and may use the same ids. */
  const steps = new Map<string, { done: string; tool?: string }>();

  function bodyOf({ kind, tool, text, step }: TranscriptView, key: string): string {
    if (step) {
      steps.set(key, { done: step.done, tool });
      return `› ${step.done}`;
    }
    const asked = kind === 'tool_result' && steps.get(key);
    if (asked) {
      steps.delete(key);
      const result = indent(folded(text, asked.tool), '    ');
      return last.key === key ? result : `‹ ${asked.done}\n${result}`;
    }
    const body = text.replace(/\n$/, '');
    if (kind === 'text' || kind === 'output') return body;
    const label = [kind.replace('_', ' '), tool].filter(Boolean).join(' ');
    return `[${label}] ${indent(body).trimStart()}`;
  }

  return (entry: TranscriptView): string => {
    const { time, source, attempt, call = '' } = entry;
    const speaker = attempt === undefined ? source : `${source}, ${counting} ${attempt}`;
    const heading = speaker === last.speaker ? [] : [`── ${speaker} (${time})`];
    const key = `${source} ${call}`;
    const body = bodyOf(entry, key);
    last = { speaker, key };
    return [...heading, body].join('\n');
  };
}
