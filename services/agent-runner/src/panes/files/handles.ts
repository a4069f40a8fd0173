import type { FileHandle } from 'node:fs/promises';

/**
 * A path to what is open, which stays true if an agent now swaps a folder above it for a link.
 * Only Linux has one; and only there is an agent confined, and could gain by the swap.
 */
export const pathTo = (handle: FileHandle, openedAs: string) =>
  process.platform === 'linux' ? `/proc/self/fd/${handle.fd}` : openedAs;

export const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code;
