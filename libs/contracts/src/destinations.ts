import { z } from 'zod';

/** A host that a workspace may reach. With no port, it is open on 80 and 443. */
export interface Destination {
  /** A name, `*.` before a name, or an address. Each spelling of loopback is `localhost`. */
  host: string;
  port?: number;
}

/** The grant that opens the whole network. */
export const EVERY_HOST = '*';

/** The grant of macOS's certificate checker, which fetches any address that a certificate names. */
export const CERTIFICATE_CHECKER = 'trustd';

const SHAPE = /^(\*\.)?([\p{L}\p{N}_.-]+|\[[\da-f:.]+\])(?::(\d{1,5}))?$/iu;
const LOOPBACK = /^(localhost|127\.0\.0\.1|0\.0\.0\.0|::1?)$/;

/** Reads one entry of `grants.network`, such as `api.stripe.com` or `localhost:5432`. */
export function parseDestination(text: string): Destination | undefined {
  const [, wildcard = '', name, digits] = SHAPE.exec(text) ?? [];
  // A number alone is meant as a port, and would be read as an address.
  if (/^\d+$/.test(name ?? '')) return;
  // The URL standard spells names and addresses as a resolver will read them.
  const spelt = name && URL.parse(`http://${name}`)?.hostname.replace(/^\[|\]$|\.$/g, '');
  const port = digits === undefined ? undefined : Number(digits);
  if (!spelt || spelt.length > 253 || port === 0 || (port ?? 0) > 65_535) return;
  const host = wildcard + (LOOPBACK.test(spelt) ? 'localhost' : spelt);
  return port === undefined ? { host } : { host, port };
}

/** What an agent may ask the owner to open: single hosts, with no wildcard. */
export const WantedHosts = z
  .array(
    z
      .string()
      .refine(
        (text) => !text.includes('*') && parseDestination(text),
        'Give a host alone, as in api.stripe.com or localhost:5432',
      ),
  )
  .max(20);

/** Marks a request that Bloom has carried to its own API from inside a sandbox. */
export const FROM_SANDBOX_HEADER = 'x-bloom-sandbox';
