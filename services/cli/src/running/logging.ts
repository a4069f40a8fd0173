import { redactor, secretsIn } from '@bloom/sandbox';
import type { Environment } from '@bloom/settings';
import { logFields } from '@bloom/telemetry';
import { type DestinationStream, type Logger, pino, stdTimeFunctions } from 'pino';
import { logStream } from './log-stream.ts';

/** JSON lines on stderr. Secrets go from the finished line, whichever field they were in. */
export function createLogger(env: Environment, to?: DestinationStream) {
  const secrets = secretsIn(process.env);
  let redact = redactor(secrets);
  const logger: Logger = pino(
    {
      level: env.BLOOM_LOG_LEVEL,
      base: { pid: process.pid },
      timestamp: stdTimeFunctions.isoTime,
      mixin: logFields,
      formatters: { level: (level) => ({ level }) },
      hooks: { streamWrite: (line) => redact(line) },
    },
    to ?? logStream(2, (lines) => logger.warn({ lines }, 'Some lines could not be logged')),
  );
  /** Adds a secret that the environment did not hold. */
  function hide(secret: string): void {
    secrets.push(secret);
    redact = redactor(secrets);
  }
  return { logger, hide };
}
