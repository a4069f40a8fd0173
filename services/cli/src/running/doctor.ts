import { readEnvironment } from '@bloom/settings';
import { EXIT } from '../terminal/errors.ts';
import { print } from '../terminal/output.ts';
import { indent } from '../terminal/text.ts';
import { checks, type Finding } from './checks.ts';

const MARKS = { ok: '✓', warning: '!', problem: '✗' };

/** Starts nothing, installs nothing and calls no model. */
export async function doctor(): Promise<void> {
  const env = readEnvironment();
  const findings = await Promise.all(
    Object.entries(checks).map(async ([name, check]): Promise<Finding & { name: string }> => {
      try {
        return { name, ...(await check(env)) };
      } catch (error) {
        return { name, status: 'problem', detail: (error as Error).message };
      }
    }),
  );

  const width = Math.max(...findings.map(({ name }) => name.length)) + 2;
  const lines = findings.map(({ name, status, detail }) => {
    const text = indent(detail, ' '.repeat(width + 2)).trimStart();
    return `${MARKS[status]} ${name.padEnd(width)}${text}`;
  });
  const ok = findings.every(({ status }) => status !== 'problem');
  print({ ok, checks: findings }, lines.join('\n'));
  if (!ok) process.exitCode = EXIT.failed;
}
