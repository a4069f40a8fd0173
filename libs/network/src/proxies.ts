import { BlockList, isIP } from 'node:net';

type Variables = Record<string, string | undefined>;

/** In the order in which curl and git read them. */
const NAMES = {
  secure: ['https_proxy', 'HTTPS_PROXY'],
  plain: ['http_proxy', 'HTTP_PROXY'],
  exceptions: ['no_proxy', 'NO_PROXY'],
};
const LOOPBACK = ['localhost', '127.0.0.0/8', '::1', '0.0.0.0'];
/** Where Bloom's own services are, whose tokens must not reach a proxy in the clear. */
const INSIDE = [
  ...['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10', 'fc00::/7'],
  ...['.svc', '.local'],
];

const firstSet = (env: Variables, names: string[]) =>
  names.map((name) => env[name]?.trim()).find(Boolean);

/** People leave the scheme out, as curl allows. */
function parseProxy(value: string): URL | null {
  const url = URL.parse(value.includes('://') ? value : `http://${value}`);
  return url && /^https?:$/.test(url.protocol) ? url : null;
}

const bare = (host: string) => host.replace(/^\[|\]$|\.$/g, '');
const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

function isInRange(host: string, address: string, bits: number): boolean {
  if (bits > (isIP(address) === 6 ? 128 : 32) || !isIP(host)) return false;
  const range = new BlockList();
  range.addSubnet(address, bits, familyOf(address));
  return range.check(host, familyOf(host));
}

/** An entry is `*`, a name with all below it, an address or a range, and may name a port. */
function covers(entry: string, host: string, port: string): boolean {
  if (entry === '*') return true;
  const [, named = entry, onlyPort = port] = /^([^:]+|\[.+\]):(\d+)$/.exec(entry) ?? [];
  if (onlyPort !== port) return false;
  const [, range = named, bits] = /^(.+)\/(\d+)$/.exec(named) ?? [];
  const name = bare(range).replace(/^\*?\./, '');
  if (isIP(name)) return isInRange(host, name, Number(bits ?? (isIP(name) === 6 ? 128 : 32)));
  return !isIP(host) && (host === name || host.endsWith(`.${name}`));
}

/** The proxy by which `target` is reached, or null to connect directly. */
export function proxyFor(target: string | URL, env: Variables = process.env): URL | null {
  const url = new URL(target);
  const secure = /^(https|wss):$/.test(url.protocol);
  const proxy = firstSet(env, secure ? NAMES.secure : NAMES.plain);
  if (!proxy) return null;

  const [host, port] = [bare(url.hostname), url.port || (secure ? '443' : '80')];
  if (!secure && !/[.:]/.test(host)) return null;
  const exceptions = (firstSet(env, NAMES.exceptions) ?? '').toLowerCase().match(/[^\s,;]+/g) ?? [];
  const direct = [...LOOPBACK, ...(secure ? [] : INSIDE), ...exceptions];
  return direct.some((entry) => covers(entry, host, port)) ? null : parseProxy(proxy);
}

export const namesProxy = (env: Variables = process.env) =>
  firstSet(env, [...NAMES.secure, ...NAMES.plain]) !== undefined;

/** The variables that Bloom must pass over. Their values are left out, as they may hold passwords. */
export const proxyProblems = (env: Variables = process.env): string[] =>
  [...NAMES.secure, ...NAMES.plain]
    .filter((name) => {
      const value = firstSet(env, [name]);
      return value && !parseProxy(value);
    })
    .map(
      (name) =>
        `${name} is not an HTTP proxy's address, so Bloom's own calls do not use it. ` +
        'Write it as http://proxy.example.com:3128.',
    );
