import { existsSync } from 'node:fs';
import { resolvePath } from './root.ts';
import type { GitProtocol } from './schema.ts';

/** As git has it, a colon before any slash makes a URL or an SSH address. */
const REMOTE = /^[^/]+:/;
const ON_GITHUB = /^(?:github\.com\/)?(\w[\w-]*\/[\w.-]+?)(?:\.git)?\/?$/;

/** What to give git for a URL, a path from `folder`, or GitHub's `owner/name`. */
export function cloneUrl(source: string, protocol: GitProtocol, folder: string): string {
  if (REMOTE.test(source)) return source;
  const path = resolvePath(folder, source);
  const repo = ON_GITHUB.exec(source)?.[1];
  if (!repo || existsSync(path)) return path;
  return protocol === 'ssh' ? `git@github.com:${repo}.git` : `https://github.com/${repo}.git`;
}

/** A user's name goes too, as hosts take a token in its place. */
export const withoutCredentials = (url: string) => url.replace(/^(https?:\/\/)[^/]*@/i, '$1');
