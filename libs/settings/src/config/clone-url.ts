import { existsSync } from 'node:fs';
import { GitHubName } from '@bloom/contracts';
import { z } from 'zod';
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
  return gitHubUrl(repo, protocol);
}

/** A repo's address on the GitHub whose API is at `apiUrl`. */
export function gitHubUrl(name: string, protocol: GitProtocol, apiUrl = 'https://api.github.com') {
  const site = new URL(apiUrl.replace('://api.', '://'));
  return protocol === 'ssh' ? `git@${site.hostname}:${name}.git` : `${site.origin}/${name}.git`;
}

/** `owner/repo`, also from an address on github.com as people copy it. */
export const GitHubRepoName = z
  .string()
  .trim()
  .transform((text) =>
    text.replace(/^(https:\/\/(www\.)?|git@)?github\.com[/:]|(\.git)?\/?$/gi, ''),
  )
  .pipe(GitHubName);

/** A user's name goes too, as hosts take a token in its place. */
export const withoutCredentials = (url: string) => url.replace(/^(https?:\/\/)[^/]*@/i, '$1');
