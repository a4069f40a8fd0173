import { execFileSync, spawn } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connectLog } from '@bloom/event-log';
import { identify, isRunning } from '@bloom/sandbox';
import { natsProgram, scratchFolder, testLogger } from '@bloom/testing';
import { describe, expect, it, onTestFinished } from 'vitest';
import { findNatsServer } from './find.ts';
import { endNatsServer, runningNatsUrl, superviseNatsServer } from './supervise.ts';

const recorded = (folder) => JSON.parse(readFileSync(join(folder, 'process.json'), 'utf8')).process;

async function supervise(path, folder = join(scratchFolder(), 'a "store" $HOME')) {
  const program = await findNatsServer({ named: path, cache: folder });
  const server = await superviseNatsServer(program, folder, testLogger());
  onTestFinished(() => server.stop());
  return { ...server, folder };
}

async function connect(url) {
  const log = await connectLog({ url, name: 'test', logger: testLogger() });
  onTestFinished(() => log.close());
  return log;
}

describe('a supervised server', () => {
  it('lets in only those who have a password that is on no command line', async () => {
    const { url, folder } = await supervise(natsProgram());
    const { password, host, hostname } = new URL(url);
    expect(hostname).toBe('127.0.0.1');
    await expect(connect(`nats://${host}`)).rejects.toThrow(/authoriz/i);
    expect((await connect(url)).connected).toBe(true);

    const line = execFileSync('ps', ['-ww', '-o', 'args=', '-p', `${recorded(folder).pid}`]);
    expect(`${line}`).toContain('--store_dir');
    expect(`${line}`).not.toContain(password);
    const config = join(folder, 'server.conf');
    expect(statSync(config).mode & 0o777).toBe(0o600);
    expect(readFileSync(config, 'utf8')).toContain('sync_interval: always');
  });

  it('brings a killed server back where its clients look for it, with its data', async () => {
    const { url, folder, stop } = await supervise(natsProgram());
    const log = await connect(url);
    await log.streams.publish('log.project.a', 'kept');
    const back = new Promise((resolve) => log.onReconnect(resolve));
    process.kill(recorded(folder).pid, 'SIGKILL');
    await back;
    const read = () => log.manager.streams.getMessage('LOG', { seq: 1 }).then((m) => m.string());
    await expect.poll(read).toBe('kept');

    const second = recorded(folder);
    await stop();
    expect(isRunning(second)).toBe(false);
    expect(runningNatsUrl(folder)).toBeNull();
  });
});

it('ends a server that an earlier Bloom left running, before it opens the store', async () => {
  const folder = scratchFolder();
  const left = spawn(natsProgram(), ['-js', '-sd', folder, '-a', '127.0.0.1', '-p', '-1']);
  onTestFinished(() => void left.kill());
  const earlier = identify(left.pid);
  writeFileSync(join(folder, 'process.json'), JSON.stringify({ process: earlier }));
  await supervise(natsProgram(), folder);
  expect(isRunning(earlier)).toBe(false);
});

it('leaves alone a process that only has the pid of an earlier server', async () => {
  const folder = scratchFolder();
  const earlier = { pid: process.pid, startedAt: 'another time' };
  writeFileSync(join(folder, 'process.json'), JSON.stringify({ process: earlier }));
  await endNatsServer(folder);
  expect(identify(process.pid)).not.toBeNull();
});

it('says why a server did not start', async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'jetstream'), 'in the way');
  await expect(supervise(natsProgram(), folder)).rejects.toThrow(/did not start: .*JetStream/);
});
