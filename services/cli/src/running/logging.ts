import { mkdirSync, openSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { redactor, secretsIn } from '@bloom/sandbox';
import { type Environment, homeLayout } from '@bloom/settings';
import { logFields } from '@bloom/telemetry';
import { destination, pino, stdTimeFunctions } from 'pino';

const ROTATE_BYTES = 20 * 2 ** 20;

export const logFile = (home: string) => join(homeLayout(home).logs, 'bloom.log');

/** Where a background Bloom writes. A large log is first set aside, in place of the one before. */
export function openLogFile(home: string): number {
  const path = logFile(home);
  mkdirSync(homeLayout(home).logs, { recursive: true, mode: 0o700 });
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  if (size > ROTATE_BYTES) renameSync(path, `${path}.1`);
  return openSync(path, 'a', 0o600);
}

/** JSON lines on stderr. Secrets go from the finished line, whichever field they were in. */
export function createLogger(env: Environment, to = destination({ fd: 2, sync: true })) {
  const secrets = secretsIn(process.env);
  let redact = redactor(secrets);
  const logger = pino(
    {
      level: env.BLOOM_LOG_LEVEL,
      base: { pid: process.pid },
      timestamp: stdTimeFunctions.isoTime,
      mixin: logFields,
      formatters: { level: (level) => ({ level }) },
      hooks: { streamWrite: (line) => redact(line) },
    },
    to,
  );
  /** Adds a secret that the environment did not hold. */
  function hide(secret: string): void {
    secrets.push(secret);
    redact = redactor(secrets);
  }
  return { logger, hide };
}
