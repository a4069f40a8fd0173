import { GitHubRepoName } from '@bloom/settings';
import { UsageError } from '../terminal/errors.ts';

export function gitHubNameIn(text: string): string {
  const { data } = GitHubRepoName.safeParse(text);
  if (data) return data;
  // The text is not repeated, as an address may hold a token.
  throw new UsageError('Name the repo on GitHub as owner/repo, as in acme/shop.');
}
