import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homeLayout } from '@bloom/settings';
import { z } from 'zod';
import { lockHolder } from './home-lock.ts';

const Variables = z.record(z.string(), z.string());

const ServerFile = z.object({
  url: z.string(),
  token: z.string(),
  pid: z.int(),
  /** Those that stand in for a setting: the server's own, and those of a shell that started it on demand. */
  variables: Variables.optional(),
  startedWith: Variables.optional(),
});
export type ServerFile = z.infer<typeof ServerFile>;

/** Null where there is none, or a power cut left it unreadable: the next start writes it anew. */
export function readServerFile(home: string): ServerFile | null {
  try {
    return ServerFile.parse(JSON.parse(readFileSync(homeLayout(home).server, 'utf8')));
  } catch {
    return null;
  }
}

export function writeServerFile(home: string, server: ServerFile): void {
  const path = homeLayout(home).server;
  writeFileSync(`${path}.new`, `${JSON.stringify(server, null, 2)}\n`, { mode: 0o600 });
  renameSync(`${path}.new`, path);
}

export const removeServerFile = (home: string) => rmSync(homeLayout(home).server, { force: true });

/** The Bloom that is ready in `home`. A killed one leaves its file, so the lock has the last word. */
export function findServer(home: string): ServerFile | null {
  const server = readServerFile(home);
  return server && lockHolder(home)?.pid === server.pid ? server : null;
}
