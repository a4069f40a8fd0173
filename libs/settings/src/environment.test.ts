import { expect, it } from 'vitest';
import { readEnvironment } from './environment.ts';

it.each([
  [{ BLOOM_SANDBOX: 'on' }, 'BLOOM_SANDBOX: Use auto | required | off'],
  [
    { BLOOM_TELEGRAM_ALLOWED_USERS: '@ada,@bob' },
    'BLOOM_TELEGRAM_ALLOWED_USERS: Use ids such as 123456789, not names',
  ],
])('names the variable once, and what it takes: %j', (variables, problem) => {
  expect(() => readEnvironment(variables)).toThrow(
    expect.objectContaining({ problems: [problem] }),
  );
});
