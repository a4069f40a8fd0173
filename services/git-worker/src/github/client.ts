import type { GitHub, GitHubOptions } from '@bloom/github';
import type { Environment } from '@bloom/settings';
import { setupFailure } from '../failures.ts';

/** `aggregate` is the project's, or null where no project asks. */
export type GitHubFor = (aggregate: string | null) => Promise<GitHub>;

/** One client serves every project for the life of the process, as it holds the cache and the limits. */
export function gitHubClients(env: Environment, signal: AbortSignal): GitHubFor {
  let client: GitHub | undefined;
  return async () => {
    const auth = credentialIn(env);
    // Octokit is slow to load, and a host on plain git never needs it.
    const { connectGitHub } = await import('@bloom/github');
    return (client ??= connectGitHub({ apiUrl: env.BLOOM_GITHUB_API_URL, auth, signal }));
  };
}

function credentialIn(env: Environment): GitHubOptions['auth'] {
  const { BLOOM_GITHUB_TOKEN: token, BLOOM_GITHUB_APP_ID: appId } = env;
  const privateKey = env.BLOOM_GITHUB_PRIVATE_KEY;
  if (appId && privateKey) return { appId, privateKey };
  if (token && !appId && !privateKey) return { token };
  const remedy =
    appId || privateKey
      ? 'A GitHub App needs both BLOOM_GITHUB_APP_ID and BLOOM_GITHUB_PRIVATE_KEY. Set both or neither'
      : 'Bloom has no credential for GitHub. Set BLOOM_GITHUB_TOKEN, or BLOOM_GITHUB_APP_ID and BLOOM_GITHUB_PRIVATE_KEY';
  throw setupFailure(`${remedy}, then restart Bloom: \`bloom down\`, \`bloom up\`.`);
}
