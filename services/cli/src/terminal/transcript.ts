import type { TranscriptEntry } from '@bloom/contracts';
import { indent } from './text.ts';

/** Names the speaker only when it changes, so that a program's output reads as it was printed. */
export function transcriber(counting: 'attempt' | 'turn') {
  let last = '';
  return ({ time, source, attempt, kind, tool, text }: TranscriptEntry): string => {
    const speaker = attempt === undefined ? source : `${source}, ${counting} ${attempt}`;
    const heading = speaker === last ? [] : [`── ${speaker} (${time})`];
    last = speaker;
    const body = text.replace(/\n$/, '');
    const label = [kind.replace('_', ' '), tool].filter(Boolean).join(' ');
    const plain = kind === 'text' || kind === 'output';
    return [...heading, plain ? body : `[${label}] ${indent(body).trimStart()}`].join('\n');
  };
}
