import { z } from 'zod';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const SHORTEST_KEY = 32;

const words = (text: string): string[] => text.match(/[^\s,;]+/g) ?? [];
const list = (entry: z.ZodType<string, string>) =>
  z.string().toLowerCase().transform(words).pipe(z.array(entry)).default([]);

const AddressOrDomain = z
  .string()
  .overwrite((entry) => entry.replace(/^\*?@/, ''))
  .regex(/^([^@*<>"]+@)?[^@*<>"/:]+\.[^@*<>"/:.]+$/, 'Write ada@example.com, or @example.com');

const AddressOrRange = z
  .union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], 'Give addresses, or ranges as in 10.0.0.0/8')
  .refine((range) => !range.endsWith('/0'), 'That range would let any caller choose its address');

const Issuer = z
  .url({ protocol: /^https?$/, abort: true })
  .refine((url) => /^https:/i.test(url) || LOOPBACK.test(new URL(url).hostname), 'Use https')
  .refine((url) => !url.includes('/.well-known/'), 'Leave out /.well-known/ and what follows');

/** Who may come in, and what keeps them apart. */
export const accessVariables = {
  /** The OpenID Connect provider that people sign in with. Setting it turns accounts on. */
  BLOOM_OIDC_ISSUER: Issuer.optional(),
  /** Bloom's client id at that provider. */
  BLOOM_OIDC_CLIENT_ID: z.string().trim().optional(),
  /** That client's secret. */
  BLOOM_OIDC_CLIENT_SECRET: z.string().trim().optional(),
  /**
   * The addresses and domains that may sign in, as in `@example.com,ada@example.org`. Unset, only
   * the operator may.
   */
  BLOOM_ALLOWED_EMAILS: list(AddressOrDomain),
  /** The address that signs in as the operator. */
  BLOOM_OPERATOR_EMAIL: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.email('Give one address'))
    .optional(),
  /** Names that Bloom answers to besides its public one, `BLOOM_HOST`, `localhost` and IP addresses. */
  BLOOM_ALLOWED_HOSTS: list(z.string().regex(/^[\w.-]+$/, 'Give names with no scheme or port')),
  /** The addresses or ranges of the proxies whose `X-Forwarded-For` and `X-Forwarded-Host` Bloom believes. */
  BLOOM_TRUSTED_PROXIES: list(AddressOrRange),
  /** Encrypts stored credentials. Of several, with commas between, the first encrypts and any decrypts. */
  BLOOM_SECRET_KEY: z
    .string()
    .regex(
      new RegExp(`^[\\s,]*([^\\s,]{${SHORTEST_KEY},}([\\s,]+|$))+$`),
      `A key has ${SHORTEST_KEY} characters or more: \`openssl rand -hex 32\` makes one`,
    )
    .optional(),
  /** `auto` (the default), `required` (the default with accounts) or `off`. */
  BLOOM_SANDBOX: z.enum(['auto', 'required', 'off']).optional(),
};

/** From the raw values, so that it is named beside those that do not parse. */
export const accessProblems = (source: NodeJS.ProcessEnv) =>
  source.BLOOM_OIDC_CLIENT_ID?.trim() && !source.BLOOM_OIDC_ISSUER
    ? [
        'BLOOM_OIDC_ISSUER: Set it beside BLOOM_OIDC_CLIENT_ID. For Google: https://accounts.google.com',
      ]
    : [];

/** With accounts, one person's agent must never run where it could read another's work. */
export function completeAccess<Env extends z.infer<z.ZodObject<typeof accessVariables>>>(env: Env) {
  const issuer = env.BLOOM_OIDC_ISSUER;
  return { ...env, BLOOM_SANDBOX: env.BLOOM_SANDBOX ?? (issuer ? 'required' : 'auto') };
}
