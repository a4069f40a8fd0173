import { redactor, secretsIn } from '@bloom/sandbox';
import type { Environment } from '@bloom/settings';
import { logFields } from '@bloom/telemetry';
import { destination, pino, stdTimeFunctions } from 'pino';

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
