import { safe } from './text.ts';

let json = false;
let printed = false;

export function useJson(): void {
  json = true;
}

export const isJson = () => json;

/**
 * A command's result, on stdout: `value` under `--json`, or else the text, made safe. Call it once,
 * or once an item where a command streams; each value takes one line.
 */
export function print(value: unknown, text: string | (() => string)): void {
  printed = true;
  const line = json ? JSON.stringify(value) : safe(typeof text === 'string' ? text : text());
  if (line) process.stdout.write(`${line}\n`);
}

/** Progress and asides, on stderr, made safe. */
export function tell(text: string): void {
  process.stderr.write(`${safe(text)}\n`);
}

/** A problem in a file calls itself a warning already, after its line and column. */
export const asWarning = (text: string) =>
  /^.+:\d+:\d+: warning: /.test(text) ? text : `warning: ${text}`;

export const warn = (text: string) => tell(asWarning(text));

/** Under `--json`, a command that fails before it has a result still prints one value. */
export function printFailure(message: string, exitCode: number): void {
  if (!printed) print({ error: { message, exitCode } }, '');
}
