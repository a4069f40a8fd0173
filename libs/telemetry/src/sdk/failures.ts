import { setGlobalErrorHandler } from '@opentelemetry/core';
import type { Logger } from 'pino';

const QUIET_MS = 5 * 60_000;

/** The SDK drops what it cannot send, and would say nothing. */
export function logFailedExports(logger: Logger): void {
  let quietUntil = 0;
  setGlobalErrorHandler((error) => {
    if (performance.now() < quietUntil) return;
    quietUntil = performance.now() + QUIET_MS;
    const reason = typeof error === 'string' ? error : error.message || error.code;
    logger.warn({ reason }, 'Could not export telemetry; work goes on without it');
  });
}
