import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { obtainNatsServer } from '@bloom/nats-server';
import { sandboxSupport } from '@bloom/sandbox';

export default async function setup({ config, provide }) {
  const builds = join(config.root, '.build');
  const nats = await obtainNatsServer({
    named: process.env.BLOOM_NATS_SERVER || undefined,
    cache: join(builds, 'programs'),
    tell: console.error,
  });
  provide('natsServer', nats.path);

  // Bloom runs nothing where it has no sandbox, so there the tests turn it off, as an owner would.
  const { problem } = await sandboxSupport();
  if (problem) console.error(`Tests run with BLOOM_SANDBOX=off, unless they set it. ${problem}`);
  provide('sandbox', problem ? 'off' : undefined);

  // A folder for each run, so that runs side by side do not collide.
  mkdirSync(builds, { recursive: true });
  const folder = mkdtempSync(join(builds, 'run-'));
  provide('buildFolder', folder);

  // A command that a test runs in its own process must not reach the tester's Bloom, or make one.
  process.env.BLOOM_HOME = join(folder, 'home');
  delete process.env.BLOOM_URL;
  delete process.env.BLOOM_TOKEN;
  return () => rmSync(folder, { recursive: true, force: true });
}
