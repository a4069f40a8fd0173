import type { Environment } from '@bloom/settings';

export const GOOGLE = 'https://accounts.google.com';

export type AllowList = Pick<
  Environment,
  'BLOOM_OIDC_ISSUER' | 'BLOOM_ALLOWED_EMAILS' | 'BLOOM_OPERATOR_EMAIL'
>;

/** A verified address, in lower case, and the domain that its provider says it belongs to. */
export interface Address {
  email: string;
  domain: string | null;
}

export const domainOf = (email: string) => email.slice(email.lastIndexOf('@') + 1);

/**
 * Anyone who once had mail at a company can keep a personal Google account under that address, so
 * for Google only the `hd` claim shows that the company vouches for them.
 */
export function addressFrom(issuer: string, claims: { email: string; hd?: string }): Address {
  const email = claims.email.toLowerCase();
  return {
    email,
    domain: issuer === GOOGLE ? (claims.hd?.toLowerCase() ?? null) : domainOf(email),
  };
}

/** With no provider there are no accounts, and with no list nobody but the operator gets in. */
export function admits(list: AllowList, { email, domain }: Address): boolean {
  if (!list.BLOOM_OIDC_ISSUER) return false;
  const entries = [list.BLOOM_OPERATOR_EMAIL, ...list.BLOOM_ALLOWED_EMAILS];
  return entries.includes(email) || (domain !== null && entries.includes(domain));
}
