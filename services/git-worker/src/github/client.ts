import type { Whose } from '@bloom/access';
import type { GitHub, GitHubOptions } from '@bloom/github';
import type { Environment } from '@bloom/settings';
import { LRUCache } from 'lru-cache';
import { setupFailure } from '../failures.ts';

const MOST_CLIENTS = 200;

export type GitHubFor = (whose: Whose) => Promise<GitHub>;

/**
 * Each credential has one long-lived client, which holds its cache and its limits. `tokenOf` gives
 * a stored token, or undefined for the server's own credential; it is asked at every job.
 */
export function gitHubClients(
  env: Environment,
  tokenOf: (whose: Whose) => Promise<string | undefined>,
  signal: AbortSignal,
): GitHubFor {
  const clients = new LRUCache<string, GitHub>({ max: MOST_CLIENTS });
  return async (whose) => {
    const token = await tokenOf(whose);
    const auth = token === undefined ? credentialIn(env) : { token };
    // Octokit is slow to load, and a host on plain git never needs it.
    const { connectGitHub } = await import('@bloom/github');
    const key = JSON.stringify(auth);
    const client =
      clients.get(key) ?? connectGitHub({ apiUrl: env.BLOOM_GITHUB_API_URL, auth, signal });
    clients.set(key, client);
    return client;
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
