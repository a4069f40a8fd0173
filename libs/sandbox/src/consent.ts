// The owner's word that programs may run unconfined where this machine can have no sandbox.
import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homeLayout } from '@bloom/settings';

export const ALLOW_UNCONFINED = 'bloom sandbox allow-unconfined';
export const FORBID_UNCONFINED = 'bloom sandbox forbid-unconfined';

/** When the owner gave their word, or undefined. */
export const unconfinedSince = (home: string) =>
  statSync(homeLayout(home).unconfined, { throwIfNoEntry: false })?.mtime;

export function allowUnconfined(home: string): void {
  if (unconfinedSince(home)) return;
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const text = `Where there is no sandbox, agents run without one. \`${FORBID_UNCONFINED}\` removes this file.\n`;
  writeFileSync(homeLayout(home).unconfined, text, { mode: 0o600 });
}

export const forbidUnconfined = (home: string) =>
  rmSync(homeLayout(home).unconfined, { force: true });

/** Why nothing runs, with both ways on. `problem` is `SandboxSupport`'s. */
export const needsConsent = (problem: string) =>
  `There is no sandbox, so Bloom runs no agent, setup, verify, hook or terminal. ${problem}\n\n` +
  'Or let them run unconfined, able to read, change and send out all that you can. On the machine that runs them:\n\n' +
  `    ${ALLOW_UNCONFINED}`;

export const sandboxRequired = (problem: string) =>
  `BLOOM_SANDBOX is "required", and there is no sandbox. ${problem}`;

export const runsUnconfined = (problem: string) =>
  `Agents, setup and verify run unconfined, and can reach all your files, as you allowed. \`${FORBID_UNCONFINED}\` takes that back. ${problem}`;
