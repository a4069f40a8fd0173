import { createInterface } from 'node:readline';
import { oneLine } from './text.ts';

/** A person is there to be asked. */
export const atTerminal = () => Boolean(process.stdin.isTTY && process.stderr.isTTY);

/**
 * Reads one reply, prompting on stderr. Null at Ctrl-D, or when `signal` aborts. Lines that arrive
 * together, as a paste does, are one reply: otherwise each would answer a different question.
 */
export function prompt(label: string, signal?: AbortSignal): Promise<string | null> {
  if (signal?.aborted || process.stdin.readableEnded) return Promise.resolve(null);
  const reader = createInterface({ input: process.stdin, output: process.stderr, signal });
  const lines: string[] = [];
  let pause: NodeJS.Timeout | undefined;

  // A terminal in raw mode sends no signal of its own.
  reader.on('SIGINT', () => {
    lines.length = 0;
    process.kill(process.pid, 'SIGINT');
    reader.close();
  });
  reader.on('line', (line) => {
    lines.push(line);
    reader.setPrompt('');
    clearTimeout(pause);
    pause = setTimeout(() => {
      lines.push(reader.line);
      reader.close();
    }, 30);
  });
  reader.setPrompt(`${oneLine(label)} `);
  reader.prompt();

  return new Promise((resolve) => {
    reader.once('close', () => {
      clearTimeout(pause);
      if (lines.length === 0) process.stderr.write('\n');
      resolve(lines.length === 0 ? null : lines.join('\n').trim());
    });
  });
}

/** Asks until the reply is yes or no. An empty one is `byDefault`, and Ctrl-D is no. */
export async function confirm(question: string, byDefault = false): Promise<boolean> {
  for (;;) {
    const reply = await prompt(`${question} ${byDefault ? '[Y/n]' : '[y/N]'}`);
    if (reply === '') return byDefault;
    if (reply === null || /^no?$/i.test(reply)) return false;
    if (/^y(es)?$/i.test(reply)) return true;
  }
}
