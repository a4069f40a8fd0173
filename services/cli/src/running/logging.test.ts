import { readEnvironment } from '@bloom/settings';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createLogger } from './logging.ts';

it('writes JSON lines with no secret in any field', () => {
  vi.stubEnv('BLOOM_DATABASE_URL', 'postgres://bloom:correct-horse@localhost/bloom');
  onTestFinished(() => void vi.unstubAllEnvs());
  const lines = [];
  const { logger, hide } = createLogger(readEnvironment({}), { write: (line) => lines.push(line) });
  const child = logger.child({ service: 'projection' });
  hide('battery-staple');

  child.error({ err: new Error('refused correct-horse') }, 'with battery-staple');
  expect(lines.join()).not.toMatch(/correct-horse|battery-staple/);
  expect(JSON.parse(lines[0])).toMatchObject({
    level: 'error',
    msg: 'with [redacted]',
    err: { message: 'refused [redacted]' },
  });
});
