// Which hosts a workspace may reach. These functions connect to nothing.
import { isIP } from 'node:net';
import { createResolvedAddressGuard } from '@anthropic-ai/sandbox-runtime/dist/sandbox/resolved-address-guard.js';
import { type Destination, parseDestination } from '@bloom/contracts';
import { USUAL_HOSTS } from './usual-hosts.ts';

export const WEB_PORTS = [80, 443];
const PRIVATE_RANGES = [
  '10.0.0.0/8',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '100.64.0.0/10',
  'fc00::/7',
];

export interface Rule extends Destination {
  /** Bloom lists it for everyone, and the owner has not named it. */
  isUsual?: boolean;
}

export const rulesFrom = (destinations: readonly string[]): Rule[] =>
  destinations.flatMap((text) => parseDestination(text) ?? []);

export const USUAL_RULES: Rule[] = USUAL_HOSTS.map((host) => ({ host, isUsual: true }));

export const portsOf = ({ port }: Rule) => (port === undefined ? WEB_PORTS : [port]);

/** `*.example.com` stands for the names below it, and never for an address. */
export const covers = ({ host }: Rule, name: string) =>
  host.startsWith('*.') ? !isIP(name) && name.endsWith(host.slice(1)) : host === name;

/** The rule that lets a program reach a host, however the program spelt it. */
export function ruleFor(rules: readonly Rule[], host: string, port: number): Rule | undefined {
  const name = parseDestination(isIP(host) === 6 ? `[${host}]` : host)?.host;
  if (!name || name.includes('*')) return;
  const matching = rules.filter((rule) => covers(rule, name) && portsOf(rule).includes(port));
  return matching.find((rule) => !guardOf(rule)) ?? matching[0];
}

/** As `grants.network` would name it. */
export const asGrant = (host: string, port: number) =>
  (isIP(host) === 6 ? `[${host}]` : host) + (WEB_PORTS.includes(port) ? '' : `:${port}`);

// Both refuse this machine's own addresses, link-local ones and those of metadata services.
const NOT_THIS_MACHINE = createResolvedAddressGuard();
const PUBLIC_ONLY = createResolvedAddressGuard({ deniedResolvedAddresses: PRIVATE_RANGES });

/**
 * Limits the addresses that a name may lead to. A host that the owner named is wherever it is. A
 * company may point a usual one at its mirror. Under a wildcard, a stranger may choose the address.
 */
export function guardOf({ host, isUsual }: Rule) {
  if (host.startsWith('*.')) return PUBLIC_ONLY;
  return isUsual ? NOT_THIS_MACHINE : undefined;
}

/** The hosts of the web addresses in a text, as `grants.network` would name them. */
export function destinationsIn(text: string): string[] {
  return [...text.matchAll(/https?:\/\/[^\s,|"'<>]+/g)].flatMap(([address]) => {
    const url = URL.parse(address);
    return url ? [url.port ? `${url.hostname}:${url.port}` : url.hostname] : [];
  });
}

/** As URLs, Node, Go and Redis write it, and as curl, libpq and Python's HTTP clients do. */
const LOOPBACK_PORT =
  /(?<![\w.-])(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[?::1\]?)(?:[:/]|["')]*(?: \([\d.:]+\))?,? (?:port[ =])?)(\d{2,5})\b/g;

export const loopbackPortsIn = (text: string) => [
  ...new Set([...text.matchAll(LOOPBACK_PORT)].map(([, port]) => Number(port))),
];
