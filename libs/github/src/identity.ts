import { createPrivateKey } from 'node:crypto';
import { JobFailure } from '@bloom/contracts';
import { App, type Octokit, RequestError } from 'octokit';
import { z } from 'zod';
import { setupFailure } from './failures.ts';
import type { GitHubOptions } from './types.ts';

/** Whom Bloom acts as in one repo. */
export interface Identity {
  login: string;
  token: string;
  /** What an App's installation may do. Absent for a person's token. */
  grants?: Record<string, string>;
}

/** `renew` asks for a new token, where there can be one. */
export type Identify = (repo: { owner: string; repo: string }, renew: boolean) => Promise<Identity>;

const Installation = z.object({ id: z.number(), app_slug: z.string() });
const Grant = z.object({
  token: z.string(),
  expiresAt: z.string(),
  permissions: z.record(z.string(), z.string()),
});

/** A token has to outlast the push that it is handed to. */
const SHORTEST_LIFE_MS = 10 * 60_000;

export function identify(auth: GitHubOptions['auth'], Client: typeof Octokit): Identify {
  return 'token' in auth ? asPerson(auth.token.trim(), Client) : asApp(auth, Client);
}

function asPerson(token: string, Client: typeof Octokit): Identify {
  // An error about a bad header would quote it.
  if (!/^[!-~]+$/.test(token)) {
    const message = 'BLOOM_GITHUB_TOKEN is empty, or holds what no token does. Copy it again.';
    throw new JobFailure({ kind: 'credential', message });
  }
  let login: string | undefined;
  return async () => {
    login ??= z
      .object({ login: z.string() })
      .parse((await new Client({ auth: token }).request('GET /user')).data).login;
    return { login, token };
  };
}

function asApp(
  { appId, privateKey }: { appId: string | number; privateKey: string },
  Client: typeof Octokit,
): Identify {
  const { octokit } = new App({ appId, privateKey: readKey(privateKey), Octokit: Client });
  const known = new Map<string, Identity & { expires: number }>();

  async function installedIn(repo: { owner: string; repo: string }) {
    try {
      const { data } = await octokit.request('GET /repos/{owner}/{repo}/installation', repo);
      return Installation.parse(data);
    } catch (error) {
      if (!(error instanceof RequestError) || error.status !== 404) throw error;
      throw setupFailure(
        `The GitHub App is not installed in ${repo.owner}/${repo.repo}. Install it there.`,
      );
    }
  }

  return async (repo, renew) => {
    const name = `${repo.owner}/${repo.repo}`;
    const held = known.get(name);
    if (held && !renew && held.expires - Date.now() > SHORTEST_LIFE_MS) return held;
    const { id, app_slug } = await installedIn(repo);
    const { token, expiresAt, permissions } = Grant.parse(
      await octokit.auth({
        type: 'installation',
        installationId: id,
        repositoryNames: [repo.repo],
        refresh: true,
      }),
    );
    const identity = { login: `${app_slug}[bot]`, token, grants: permissions };
    known.set(name, { ...identity, expires: Date.parse(expiresAt) });
    return identity;
  };
}

function readKey(pem: string) {
  try {
    // A key in an environment variable is often written on one line.
    const key = createPrivateKey(pem.replaceAll('\\n', '\n'));
    return key.export({ type: 'pkcs8', format: 'pem' }).toString();
  } catch {
    const message =
      "BLOOM_GITHUB_PRIVATE_KEY is not a private key. Give the text of the App's .pem file.";
    throw new JobFailure({ kind: 'credential', message });
  }
}
