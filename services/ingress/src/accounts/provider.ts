import { addressFrom, GOOGLE, type Identity } from '@bloom/access';
import { type Environment, SettingsError } from '@bloom/settings';
import type { Configuration } from 'openid-client';
import { z } from 'zod';

const TIMEOUT_SECONDS = 10;

/** What one sign-in keeps on the server while the browser is at the provider. */
export const Checks = z.object({ verifier: z.string(), state: z.string(), nonce: z.string() });
export type Checks = z.infer<typeof Checks>;

const Claims = z.object({
  email: z.string().optional(),
  email_verified: z.unknown().optional(),
  name: z.string().nullish(),
  hd: z.string().optional(),
});

/** A Bloom with one owner never loads it. */
const library = () => import('openid-client');

/** The OpenID provider that people sign in with. */
export class IdentityProvider {
  readonly name: string;
  #discovered: Promise<Configuration> | undefined;

  private constructor(
    private readonly issuer: URL,
    private readonly client: { id: string; secret: string | undefined },
  ) {
    this.name = issuer.origin === GOOGLE ? 'Google' : issuer.host;
  }

  static of(env: Environment): IdentityProvider | null {
    const { BLOOM_OIDC_CLIENT_ID: id, BLOOM_OIDC_CLIENT_SECRET: secret } = env;
    if (!env.BLOOM_OIDC_ISSUER) return null;
    if (!id) throw new SettingsError('BLOOM_OIDC_ISSUER is set, so set BLOOM_OIDC_CLIENT_ID too.');
    return new IdentityProvider(new URL(env.BLOOM_OIDC_ISSUER), { id, secret });
  }

  /** Where to send the browser, which comes back to `callback`. */
  async begin(callback: string): Promise<{ url: string; checks: Checks }> {
    const oidc = await library();
    const [verifier, state, nonce] = [
      oidc.randomPKCECodeVerifier(),
      oidc.randomState(),
      oidc.randomNonce(),
    ];
    const { href } = oidc.buildAuthorizationUrl(await this.#configuration(), {
      redirect_uri: callback,
      scope: 'openid email profile',
      code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
      state,
      nonce,
      // Or someone who was refused would be signed in again under the same address, unasked.
      ...(this.issuer.origin === GOOGLE && { prompt: 'select_account' }),
    });
    return { url: href, checks: { verifier, state, nonce } };
  }

  /** Who came back to `url`. Null if the provider vouches for no address of theirs. */
  async finish(url: URL, checks: Checks): Promise<Identity | null> {
    const [oidc, configuration] = await Promise.all([library(), this.#configuration()]);
    const tokens = await oidc.authorizationCodeGrant(configuration, url, {
      pkceCodeVerifier: checks.verifier,
      expectedState: checks.state,
      expectedNonce: checks.nonce,
    });
    const idToken = tokens.claims();
    if (!idToken) throw new Error('The provider gave no ID token.');
    // The standard lets a provider keep the address for its user-info endpoint.
    const { email, email_verified, name, hd } = Claims.parse(
      idToken.email
        ? idToken
        : await oidc.fetchUserInfo(configuration, tokens.access_token, idToken.sub),
    );
    if (!email || email_verified !== true) return null;
    const { iss: issuer, sub: subject } = idToken;
    return { issuer, subject, name: name ?? null, ...addressFrom(issuer, { email, hd }) };
  }

  /** Asked for at the first sign-in, so that a provider's outage does not keep Bloom from starting. */
  #configuration(): Promise<Configuration> {
    this.#discovered ??= this.#discover().catch((error: unknown) => {
      this.#discovered = undefined;
      throw error;
    });
    return this.#discovered;
  }

  async #discover(): Promise<Configuration> {
    const oidc = await library();
    const { id, secret } = this.client;
    // The settings allow http on loopback alone.
    const plain = this.issuer.protocol === 'http:' ? [oidc.allowInsecureRequests] : [];
    const options = {
      timeout: TIMEOUT_SECONDS,
      execute: [oidc.enableNonRepudiationChecks, ...plain],
    };
    const found = await oidc.discovery(this.issuer, id, secret, undefined, options);
    const methods = found.serverMetadata().token_endpoint_auth_methods_supported;
    if (!secret || methods?.includes('client_secret_post')) return found;
    return oidc.discovery(this.issuer, id, secret, oidc.ClientSecretBasic(), options);
  }
}
