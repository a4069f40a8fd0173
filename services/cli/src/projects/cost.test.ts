import { expect, it } from 'vitest';
import { describeCost } from './cost.ts';

const spend = (usd, unpricedTokens) => ({
  calls: 1,
  tokens: { input: 1500, output: 0, cacheRead: 0, cacheWrite: 0 },
  usd,
  unpricedTokens,
});

it('shows an unknown price as unknown, never as nothing', () => {
  const text = describeCost('shop', {
    project: 'abc123',
    budgetUsd: 50,
    budgetTokens: 20_000,
    total: spend(2, 1500),
    byTask: [{ task: null, ...spend(2, 0) }],
    byModel: [{ model: 'new-model', ...spend(0, 1500) }],
  });

  expect(text).toContain('spent $2.00 + unknown');
  expect(text).toMatch(/^\(Product Owner\) .* \$2\.00$/m);
  expect(text).toMatch(/^new-model .* 0 +unknown$/m);
  expect(text).toContain('1,500 tokens have no known price, and count towards a cap of 20,000');
});
