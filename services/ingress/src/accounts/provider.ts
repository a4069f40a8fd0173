import { addressFrom, GOOGLE, type Identity } from '@bloom/access';
import { type Environment, SettingsError } from '@bloom/settings';
import type { ClientAuth, Configuration } from 'openid-client';
import { z } from 'zod';

const TIMEOUT_SECONDS = 10;

/** What one sign-in keeps on the server while the browser is at the provider. */
export const Checks = z.object({ verifier: z.string(), state: z.string(), nonce: z.string() });
export type Checks = z.infer<typeof Checks>;

/** Some providers write it as a string. */
const Yes = z.unknown().transform((said) => said === true || said === 'true' || said === '1');

const Claims = z.object({
  email: z.string().nullish(),
  email_verified: Yes.optional(),
  /** Entra never sends that. This says that the address's domain belongs to the account's tenant. */
  xms_edov: Yes.optional(),
  name: z.string().nullish(),
  hd: z.string().optional(),
});

/** Undefined where the claims do not say. */
const isVerified = ({ email, email_verified, xms_edov }: z.infer<typeof Claims>) =>
  email ? (email_verified ?? xms_edov) : undefined;

const RefusedClient = z.union([
  z.object({ error: z.literal('invalid_client') }),
  z.object({ status: z.literal(401) }),
]);
const isClientRefused = (error: unknown) => RefusedClient.safeParse(error).success;

const OtherIssuer = z.object({
  cause: z.object({ attribute: z.literal('issuer'), body: z.object({ issuer: z.url() }) }),
});

/** A Bloom with one owner never loads it. */
const library = () => import('openid-client');

/** One for each way of showing the client's secret, the likeliest first. */
type Ways = [Configuration, ...Configuration[]];

/** The OpenID provider that people sign in with. */
export class IdentityProvider {
  readonly name: string;
  #discovered: Promise<Ways> | undefined;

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
    const [configuration] = await this.#configurations();
    const { href } = oidc.buildAuthorizationUrl(configuration, {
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
    const oidc = await library();
    const { configuration, tokens } = await this.#redeem(url, checks);
    const idToken = tokens.claims();
    if (!idToken) throw new Error('The provider gave no ID token.');
    const { iss: issuer, sub: subject } = idToken;
    let claims = Claims.parse(idToken);
    // The standard lets a provider keep any of these for its user-info endpoint.
    if (isVerified(claims) === undefined && configuration.serverMetadata().userinfo_endpoint) {
      claims = Claims.parse(await oidc.fetchUserInfo(configuration, tokens.access_token, subject));
    }
    const { email, name, hd } = claims;
    if (!email || !isVerified(claims)) return null;
    return { issuer, subject, name: name ?? null, ...addressFrom(issuer, { email, hd }) };
  }

  /** A provider lists the ways in which a client may show its secret, but not which is this client's. */
  async #redeem(url: URL, checks: Checks) {
    const [oidc, ways] = await Promise.all([library(), this.#configurations()]);
    for (const configuration of ways) {
      try {
        const tokens = await oidc.authorizationCodeGrant(configuration, url, {
          pkceCodeVerifier: checks.verifier,
          expectedState: checks.state,
          expectedNonce: checks.nonce,
        });
        this.#discovered = Promise.resolve([
          configuration,
          ...ways.filter((way) => way !== configuration),
        ]);
        return { configuration, tokens };
      } catch (error) {
        if (!isClientRefused(error)) throw error;
      }
    }
    throw new Error(`${this.name} refuses BLOOM_OIDC_CLIENT_ID or BLOOM_OIDC_CLIENT_SECRET.`);
  }

  /** Asked for at the first sign-in, so that a provider's outage does not keep Bloom from starting. */
  #configurations(): Promise<Ways> {
    this.#discovered ??= this.#discover().catch((error: unknown) => {
      this.#discovered = undefined;
      throw error;
    });
    return this.#discovered;
  }

  async #discover(): Promise<Ways> {
    const oidc = await library();
    const { id, secret } = this.client;
    // The settings allow http on loopback alone.
    const plain = this.issuer.protocol === 'http:' ? [oidc.allowInsecureRequests] : [];
    const options = {
      timeout: TIMEOUT_SECONDS,
      execute: [oidc.enableNonRepudiationChecks, ...plain],
    };
    const discover = (way?: ClientAuth) =>
      oidc.discovery(this.issuer, id, secret, way, options).catch((error: unknown) => {
        const stated = OtherIssuer.safeParse(error).data?.cause.body.issuer;
        if (!stated) throw error;
        throw new Error(
          `The provider has another name. If you trust it, set BLOOM_OIDC_ISSUER to ${stated}`,
        );
      });
    const inBody = await discover();
    if (!secret) return [inBody];
    const inHeader = await discover(oidc.ClientSecretBasic());
    const methods = inBody.serverMetadata().token_endpoint_auth_methods_supported;
    return methods?.includes('client_secret_post') ? [inBody, inHeader] : [inHeader];
  }
}
