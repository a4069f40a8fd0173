import { parseDestination } from '@bloom/contracts';
import { expect, it } from 'vitest';
import {
  destinationsIn,
  guardOf,
  loopbackPortsIn,
  ruleFor,
  rulesFrom,
  USUAL_RULES,
} from './rules.ts';

const allows = (grants, host, port = 443) =>
  ruleFor([...rulesFrom(grants), ...USUAL_RULES], host, port) !== undefined;

it.each([
  [[], 'github.com', 443, true],
  [[], 'GitHub.com.', 80, true],
  [[], 'github.com', 22, false],
  [[], 'github.com.example.com', 443, false],
  [[], 'localhost', 80, false],
  [[], '10.0.0.1', 443, false],
  [[], '169.254.169.254', 80, false],
  [['api.stripe.com'], 'api.stripe.com', 443, true],
  [['api.stripe.com'], 'api.stripe.com', 8443, false],
  [['db.internal:5432'], 'db.internal', 443, false],
  [['*.example.com'], 'a.b.example.com', 443, true],
  [['*.example.com'], 'example.com', 443, false],
  [['*.example.com'], 'badexample.com', 443, false],
  [['*.example.com'], '*.example.com', 443, false],
  [['*.254'], '169.254.169.254', 80, false],
  [['localhost:5432'], '127.0.0.1', 5432, true],
  [['127.0.0.1:5432'], '::1', 5432, true],
  [['localhost:5432'], '2130706433', 5433, false],
])('with %j, %s port %i: %s', (grants, host, port, allowed) => {
  expect(allows(grants, host, port)).toBe(allowed);
});

it.each([
  '',
  '5432',
  'https://a.com',
  'a.com/path',
  'a.com:0',
  'a.com:70000',
  'a b',
  'a.*.com',
  '*:80',
])('reads no host in %j', (text) => expect(parseDestination(text)).toBeUndefined());

it.each([
  ['*.example.com', '93.184.216.34', true],
  ['*.example.com', '192.168.1.1', false],
  ['*.example.com', '::ffff:10.0.0.1', false],
  ['*.example.com', '169.254.169.254', false],
  ['github.com', '10.1.2.3', true],
  ['github.com', '127.0.0.1', false],
  ['github.com', '169.254.169.254', false],
])('lets a name under %s lead to %s: %s', (pattern, address, permitted) => {
  const host = pattern.replace('*', 'a');
  const rule = ruleFor([...rulesFrom(['*.example.com']), ...USUAL_RULES], host, 443);
  expect(guardOf(rule).permits(host, address, 443)).toBe(permitted);
});

it('finds the hosts of a list of addresses, with no password', () => {
  expect(destinationsIn('https://me:pw@go.corp/x,http://10.0.0.1:3000|direct')).toEqual([
    'go.corp',
    '10.0.0.1:3000',
  ]);
});

it.each([
  'Error: connect ECONNREFUSED 127.0.0.1:5432',
  'connect ECONNREFUSED ::1:5432',
  'dial tcp [::1]:5432: connect: connection refused',
  'DATABASE_URL=postgres://shop:pw@localhost:5432/shop_test',
  'connection to server at "localhost" (127.0.0.1), port 5432 failed: Connection refused',
  'connection to server at "127.0.0.1", port 5432 failed',
  'curl: (7) Failed to connect to 127.0.0.1 port 5432 after 0 ms',
  "HTTPConnectionPool(host='localhost', port=5432): Max retries exceeded",
  "Connect call failed ('127.0.0.1', 5432)",
])('finds the port of the machine in: %s', (text) => {
  expect(loopbackPortsIn(`${text}\nand not notlocalhost:80`)).toEqual([5432]);
});
