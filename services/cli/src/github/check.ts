import { type Environment, isPrivateKey } from '@bloom/settings';
import type { Finding } from '../running/checks.ts';

function credentialFault(env: Environment): string | undefined {
  const { BLOOM_GITHUB_APP_ID: appId, BLOOM_GITHUB_PRIVATE_KEY: key } = env;
  if (!appId && !key) return;
  if (!appId || !key) return 'An App needs both BLOOM_GITHUB_APP_ID and BLOOM_GITHUB_PRIVATE_KEY.';
  if (!isPrivateKey(key)) {
    return "BLOOM_GITHUB_PRIVATE_KEY holds no key. Give the text of the App's .pem file, not its path.";
  }
}

/** `bloom doctor` on GitHub. It asks GitHub nothing, since permissions are a repo's: connecting does. */
export function checkGitHub(env: Environment, wanted: string[]): Finding {
  const warning = (detail: string) => ({ status: 'warning', detail }) as const;
  const fault = credentialFault(env);
  if (fault) return warning(fault);
  const { BLOOM_GITHUB_APP_ID: appId, BLOOM_GITHUB_TOKEN: token } = env;
  if (!appId && !token) {
    const remedy = 'Set BLOOM_GITHUB_TOKEN, or BLOOM_GITHUB_APP_ID and BLOOM_GITHUB_PRIVATE_KEY.';
    if (wanted.length > 0) return warning(`No credential for ${wanted.join(', ')}. ${remedy}`);
    return { status: 'ok', detail: 'No credential, so work is merged with plain git.' };
  }

  const who = `${appId ? `App ${appId}` : 'A token'}, for ${new URL(env.BLOOM_GITHUB_API_URL).host}`;
  if (env.BLOOM_PUBLIC_URL && !env.BLOOM_GITHUB_WEBHOOK_SECRET?.trim()) {
    return warning(`${who}. Bloom only polls until BLOOM_GITHUB_WEBHOOK_SECRET is set.`);
  }
  const news = env.BLOOM_PUBLIC_URL ? 'webhooks and polling' : 'polling';
  return { status: 'ok', detail: `${who}, with ${news}. \`bloom github connect\` tries it.` };
}
