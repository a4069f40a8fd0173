import { expect, it } from 'vitest';
import { proxyFor, proxyProblems } from './proxies.ts';

const BOTH = { HTTPS_PROXY: 'http://secure.test:1', HTTP_PROXY: 'http://plain.test:2' };
const way = (url, env = {}) => proxyFor(url, { ...BOTH, ...env })?.host ?? 'direct';

it.each([
  ['https://api.example.com', 'secure.test:1'],
  ['wss://gateway.example.com', 'secure.test:1'],
  ['http://models.example.com', 'plain.test:2'],
  ['https://10.1.2.3', 'secure.test:1'],
  ['https://localhost:8443', 'direct'],
  ['https://127.0.0.2', 'direct'],
  ['http://[::1]:7420', 'direct'],
  ['http://10.1.2.3:7420', 'direct'],
  ['http://[fd00::7]:7420', 'direct'],
  ['http://ingress:7420', 'direct'],
  ['http://ingress.bloom.svc:7420', 'direct'],
  ['http://ingress.bloom.svc.cluster.local', 'direct'],
])('reaches %s by %s', (url, expected) => expect(way(url)).toBe(expected));

it.each([
  ['*', 'https://example.com', true],
  ['example.com', 'https://git.example.com', true],
  ['.example.com', 'https://example.com.', true],
  ['*.example.com', 'https://git.example.com', true],
  ['other.test, EXAMPLE.com;', 'https://example.com', true],
  ['example.com', 'https://notexample.com', false],
  ['example.com:443', 'https://example.com', true],
  ['example.com:8443', 'https://example.com', false],
  ['192.0.2.0/24', 'https://192.0.2.9', true],
  ['192.0.2.0/24', 'https://192.0.3.9', false],
  ['192.0.2.0/99', 'https://192.0.2.9', false],
  ['2.9', 'https://192.0.2.9', false],
  ['2001:db8::/32', 'https://[2001:db8::1]', true],
  ['[2001:db8::1]:443', 'https://[2001:db8::1]', true],
])('with NO_PROXY=%s, %s is direct: %s', (NO_PROXY, url, direct) => {
  expect(way(url, { NO_PROXY }) === 'direct').toBe(direct);
});

it('reads the variables as curl does', () => {
  expect(way('https://example.com', { https_proxy: ' lower.test:3 ' })).toBe('lower.test:3');
  expect(way('https://example.com', { https_proxy: '' })).toBe('secure.test:1');
  expect(way('https://example.com', { HTTPS_PROXY: '' })).toBe('direct');
});

it('names a proxy that it cannot use, without its password', () => {
  const env = { ...BOTH, HTTPS_PROXY: 'socks5://ada:hunter2@proxy.test' };
  expect(proxyFor('https://example.com', env)).toBeNull();
  expect(proxyProblems(env)).toEqual([expect.stringMatching(/^HTTPS_PROXY is not(?!.*hunter2)/)]);
  expect(proxyProblems(BOTH)).toEqual([]);
});
