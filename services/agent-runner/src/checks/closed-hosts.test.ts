import { Excerpt } from '@bloom/domain';
import { expect, it } from 'vitest';
import { findClosedHosts } from './closed-hosts.ts';

const FAILING = 'not ok 1 - adds tax\n  error: expected 3 to equal 4\n';

async function blamed(output, refusals, redact = (text) => text) {
  const excerpt = new Excerpt(8000);
  excerpt.add(output);
  const connection = { refusals, closedPortsIn: async () => [] };
  const around = {
    step: 'verify',
    runner: { isOperators: true },
    repo: {},
    sandbox: { connection },
  };
  const cause = await findClosedHosts({ command: 'npm test', excerpt, redact, copied: [] }, around);
  return cause?.remedy.grants.network;
}

it.each([
  ['a command that says nothing', '', ['a.example'], ['a.example']],
  [
    'the host that the output names',
    'ENOTFOUND b.example\n',
    ['a.example', 'b.example'],
    ['b.example'],
  ],
  ['tests that fail on the network', `${FAILING}fetch failed\n`, ['a.example'], ['a.example']],
  ['tests that fail for another reason', FAILING, ['a.example'], undefined],
  ['a failure with no refusal', 'ENOTFOUND a.example\n', [], undefined],
  ["macOS's certificate checker", 'tls: x509: OSStatus -26276\n', [], ['trustd']],
])('blames a closed host, or not, for %s', async (_, output, refusals, hosts) => {
  expect(await blamed(output, refusals)).toEqual(hosts);
});

it('names no host that is made of a secret', async () => {
  const redact = (text) => text.replace('stand-in-secret', '[redacted]');
  expect(await blamed('', ['stand-in-secret.a.example'], redact)).toBeUndefined();
});
