import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import pg from 'pg';
import { onTestFinished } from 'vitest';
import { freePort } from './ports.ts';
import { findProgram } from './programs.ts';
import { makeFolder, removeFolder } from './scratch.ts';

/** PostgreSQL refuses to run as root. */
function unprivileged(folder) {
  if (process.getuid() !== 0) return {};
  const [uid, gid] = ['-u', '-g'].map((flag) => Number(execFileSync('id', [flag, 'nobody'])));
  chownSync(folder, uid, gid);
  return { uid, gid };
}

async function fromBinaries({ synced = false } = {}) {
  const initdb = realpathSync(findProgram('initdb'));
  const folder = makeFolder();
  const options = { ...unprivileged(folder), cwd: folder, env: { LC_ALL: 'C' } };
  const creating = ['-D', 'data', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-sync'];
  await execa(initdb, creating, { ...options, extendEnv: false });

  const port = await freePort();
  const serving = ['-D', 'data', '-h', '127.0.0.1', '-p', String(port), '-k', ''];
  if (!synced) serving.push('-F');
  let server;
  async function start() {
    server = spawn(join(dirname(initdb), 'postgres'), serving, options);
    let said = '';
    await new Promise<void>((resolve, reject) => {
      server.on('error', reject).on('exit', () => reject(new Error(said)));
      server.stderr.on('data', (text) => (said += text).includes('ready to accept') && resolve());
    });
  }
  /** With no clean shutdown, so the next start is a recovery. */
  async function halt() {
    if (server.kill('SIGQUIT')) await once(server, 'exit');
  }
  await start();
  const stop = () => halt().then(() => removeFolder(folder));
  return { url: `postgres://postgres@127.0.0.1:${port}/postgres`, start, halt, stop };
}

function dockerAnswers() {
  const docker = findProgram('docker');
  return docker !== null && spawnSync(docker, ['info'], { timeout: 10_000 }).status === 0;
}

async function fromContainer() {
  const { GenericContainer, Wait } = await import('testcontainers');
  const container = await new GenericContainer('postgres:17-alpine')
    .withEnvironment({ POSTGRES_HOST_AUTH_METHOD: 'trust' })
    .withExposedPorts(5432)
    // The image starts the server once to set it up, and then again.
    .withWaitStrategy(Wait.forLogMessage(/ready to accept connections/, 2))
    .start();
  const url = `postgres://postgres@${container.getHost()}:${container.getMappedPort(5432)}/postgres`;
  return { url, stop: () => container.stop() };
}

/** A server for a whole suite, whose tests each take an empty database. The caller stops it. */
export async function startPostgresServer({ synced = false } = {}) {
  const { url, stop } = await (dockerAnswers() ? fromContainer() : fromBinaries({ synced }));
  async function createDatabase() {
    const name = `bloom_${randomUUID().replaceAll('-', '')}`;
    const client = new pg.Client(url);
    await client.connect();
    await client.query(`create database ${name}`).finally(() => client.end());
    return url.replace(/postgres$/, name);
  }
  return { url, createDatabase, stop };
}

/** A real PostgreSQL, ended with the test. Use it within `describeWith('PostgreSQL', ...)`. */
export async function startPostgres() {
  const { url, stop } = await startPostgresServer();
  onTestFinished(stop);
  return { url };
}

/** As `startPostgres`, from this machine's programs, so it can `halt` and `start` on the same port. */
export async function startLocalPostgres() {
  const { stop, ...server } = await fromBinaries();
  onTestFinished(stop);
  return server;
}
