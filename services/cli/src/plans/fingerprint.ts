import { statSync } from 'node:fs';
import { token } from '@bloom/contracts';
import { PLAN_LIMITS } from '@bloom/plan-file';
import { textOrEmpty } from '@bloom/settings';
import { documentsBeside } from './place.ts';

/** Changes with all that an import reads from the project's folder. */
export const fingerprint = (text: string, guidance: string) =>
  token(JSON.stringify([text, guidance]));

export const guidanceOnDisk = (planFile: string) => textOrEmpty(documentsBeside(planFile).guidance);

/** Null for a file that is not worth reading: the import says what is wrong with it. */
export function fingerprintOnDisk(planFile: string): string | null {
  const stats = statSync(planFile, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > PLAN_LIMITS.maxBytes) return null;
  return fingerprint(textOrEmpty(planFile), guidanceOnDisk(planFile));
}
