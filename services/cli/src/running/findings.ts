import { EXIT } from '../terminal/errors.ts';
import { print } from '../terminal/output.ts';
import { indent } from '../terminal/text.ts';
import type { Finding } from './checks.ts';

const MARKS = { ok: '✓', warning: '!', problem: '✗' };

/** The command fails if any is a problem. `more` joins the JSON. */
export function printFindings(findings: (Finding & { name: string })[], more = {}): void {
  const width = Math.max(...findings.map(({ name }) => name.length)) + 2;
  const lines = findings.map(({ name, status, detail }) => {
    const text = indent(detail, ' '.repeat(width + 2)).trimStart();
    return `${MARKS[status]} ${name.padEnd(width)}${text}`;
  });
  const ok = findings.every(({ status }) => status !== 'problem');
  print({ ok, ...more, checks: findings }, lines.join('\n'));
  if (!ok) process.exitCode = EXIT.failed;
}
