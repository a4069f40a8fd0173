import { expect, it } from 'vitest';
import { ReviewersCheckout } from './commands.ts';

const REVIEW = { code: { change: { base: 'a', head: 'b' } }, trial: { timeoutMinutes: 1 } };

const isOffered = async (support, order = REVIEW) =>
  (await ReviewersCheckout.offer({ sandboxSupport: async () => support }, order, {
    signal: new AbortController().signal,
  })) !== undefined;

it("runs a reviewer's commands only in a sandbox, and only on a change that may be run", async () => {
  expect(await isOffered({ available: true })).toBe(true);
  expect(await isOffered({ available: false })).toBe(false);
  // The owner has turned it off.
  expect(await isOffered(null)).toBe(false);
  expect(await isOffered({ available: true }, { ...REVIEW, trial: undefined })).toBe(false);
});
