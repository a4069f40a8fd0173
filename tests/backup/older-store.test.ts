import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { connectLog } from '@bloom/event-log';
import { findNatsServer, superviseNatsServer } from '@bloom/nats-server';
import { bloomHome, describeWith, natsProgram, scratchFolder, testLogger } from '@bloom/testing';
import { describe, expect, it, onTestFinished } from 'vitest';
import { storedIn } from './fixtures/stored.ts';

const fixture = (name) => fileURLToPath(new URL(`fixtures/nats-2.9/${name}`, import.meta.url));
const held = JSON.parse(`${gunzipSync(readFileSync(fixture('held.json.gz')))}`);
const unpack = (how, home) => execFileSync('tar', ['-xzf', fixture(`${how}.tar.gz`), '-C', home]);

function opensWhole(program) {
  it.each(['stopped', 'killed'])(
    'has every message and consumer, where 2.9 was %s',
    async (how) => {
      const home = scratchFolder();
      unpack(how, home);
      const found = await findNatsServer({ named: program(), cache: home });
      const server = await superviseNatsServer(found, join(home, 'nats'), testLogger());
      onTestFinished(() => server.stop());
      const log = await connectLog({ url: server.url, name: 'test', logger: testLogger() });
      onTestFinished(() => log.close());

      expect(await storedIn(log.manager)).toEqual(held.streams);
    },
  );
}

describe('a store that nats-server 2.9.10 wrote', () => {
  opensWhole(natsProgram);
  describeWith('the newest nats-server', 'on the newest', (path) => opensWhole(() => path));

  it('serves its history to the same token, repeats nothing, and takes new commands', async () => {
    const bloom = bloomHome();
    unpack('killed', bloom.home);
    const token = readFileSync(join(bloom.home, 'owner-token'), 'utf8').trim();
    await bloom.ok(['up', '--detach']);
    expect(bloom.server().token).toBe(token);
    const events = async () => (await bloom.events()).map(({ id, type }) => `${id} ${type}`);
    expect(await events()).toEqual(held.events);
    expect((await bloom.ok(['logs', 'phase', '--project', 'demo'])).stdout).toContain('phase.js');

    await bloom.ok(['budget', 'demo', '7']);
    expect((await events()).slice(held.events.length)).toEqual([expect.stringContaining('Budget')]);
  });
});
