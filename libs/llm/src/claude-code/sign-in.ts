import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { token } from '@bloom/contracts';
import type { Environment } from '@bloom/settings';
import { execa } from 'execa';

/** `folder` is Claude Code's config folder. Bloom never reads a stored sign-in, only finds it. */
export type SignIn =
  | { kind: 'token'; token: string }
  | { kind: 'file'; folder: string; path: string }
  | { kind: 'keychain'; folder: string };

export async function claudeCodeSignIn(env: Environment): Promise<SignIn | null> {
  if (env.CLAUDE_CODE_OAUTH_TOKEN) return { kind: 'token', token: env.CLAUDE_CODE_OAUTH_TOKEN };
  const folder = env.CLAUDE_CONFIG_DIR ?? join(homedir(), '.claude');
  const path = join(folder, '.credentials.json');
  if (existsSync(path)) return { kind: 'file', folder, path };
  return (await inKeychain(env.CLAUDE_CONFIG_DIR)) ? { kind: 'keychain', folder } : null;
}

async function inKeychain(ownFolder: string | undefined): Promise<boolean> {
  if (process.platform !== 'darwin') return false;
  const service = `Claude Code-credentials${ownFolder ? `-${token(ownFolder, 8)}` : ''}`;
  // Without `-w` this shows no secret, and so opens no dialog.
  const search = ['find-generic-password', '-s', service];
  return !(await execa('/usr/bin/security', search, { reject: false, timeout: 5000 })).failed;
}
