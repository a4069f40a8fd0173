/** A backup or a restore that cannot be done. The message says why, and what to do. */
export class BackupError extends Error {
  override readonly name = 'BackupError';
}

export const damaged = (why: string, cause?: unknown) =>
  new BackupError(`The backup is damaged or cut short: ${why}. Use another copy.`, { cause });

export const newer = (what: string) =>
  new BackupError(
    `The backup holds ${what}, which a newer Bloom wrote. Upgrade Bloom to restore it.`,
  );

export const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code ?? '';
