import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, realpathSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import pg from 'pg';
import { onTestFinished } from 'vitest';
import { findProgram } from './programs.ts';
import { makeFolder, removeFolder } from './scratch.ts';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** PostgreSQL refuses to run as root. */
function unprivileged(folder) {
  if (process.getuid() !== 0) return {};
  const [uid, gid] = ['-u', '-g'].map((flag) => Number(execFileSync('id', [flag, 'nobody'])));
  chownSync(folder, uid, gid);
  return { uid, gid };
}

async function fromBinaries() {
  const initdb = realpathSync(findProgram('initdb'));
  const folder = makeFolder();
  const options = { ...unprivileged(folder), cwd: folder, env: { LC_ALL: 'C' } };
  const creating = ['-D', 'data', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-sync'];
  await execa(initdb, creating, { ...options, extendEnv: false });

  const port = await freePort();
  const serving = ['-D', 'data', '-h', '127.0.0.1', '-p', String(port), '-k', '', '-F'];
  const server = spawn(join(dirname(initdb), 'postgres'), serving, options);
  let said = '';
  await new Promise<void>((resolve, reject) => {
    server.on('error', reject).on('exit', () => reject(new Error(said)));
    server.stderr.on('data', (text) => (said += text).includes('ready to accept') && resolve());
  });
  async function stop() {
    if (server.kill('SIGQUIT')) await once(server, 'exit');
    removeFolder(folder);
  }
  return { url: `postgres://postgres@127.0.0.1:${port}/postgres`, stop };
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
export async function startPostgresServer() {
  const { url, stop } = await (dockerAnswers() ? fromContainer() : fromBinaries());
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
