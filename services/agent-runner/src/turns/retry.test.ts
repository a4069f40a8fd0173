import { mkdirSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { startRunner } from '../fixtures/runner.ts';

const AGENT = 'echo turn >> turns; grep -c . turns';

/** The agent ends well. Gathering then fails, on a leftover that it cannot remove. */
async function givenFailedGathering() {
  const { cut, owner } = await startRunner();
  const workspace = await cut();
  const leftover = join(owner.path, '.bloom/runner/places/export/stuck.part');
  mkdirSync(leftover, { recursive: true });
  await expect(workspace.turn(AGENT)).rejects.toMatchObject({ failure: { kind: 'environment' } });
  rmdirSync(leftover);
  return workspace;
}

it('does not pay the agent again on the retry of a turn that failed after it had ended', async () => {
  const workspace = await givenFailedGathering();
  const result = await workspace.turn(AGENT, { retry: 1 });
  expect(result).toMatchObject({ outcome: 'finished', summary: '1', work: { changed: true } });
  // That turn is over, so the same request is now a new one.
  expect((await workspace.turn(AGENT, { retry: 1 })).summary).toBe('2');
});

it('runs the agent on a retry that asks for something else', async () => {
  const workspace = await givenFailedGathering();
  const feedback = [{ reason: 'owner', text: 'Add a test.' }];
  expect((await workspace.turn(AGENT, { retry: 1, feedback })).summary).toBe('2');
});
