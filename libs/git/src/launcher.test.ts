import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { scratchFolder } from '@bloom/testing';
import { build } from 'esbuild';
import { expect, it, onTestFinished } from 'vitest';
import { Launcher } from './launcher.ts';

async function built(name) {
  const outfile = join(scratchFolder(), `${name}.mjs`);
  const entryPoints = [fileURLToPath(new URL(`${name}.ts`, import.meta.url))];
  await build({ entryPoints, outfile, bundle: true, format: 'esm', platform: 'node' });
  return pathToFileURL(outfile);
}

const env = { PATH: process.env.PATH };
const alias = (script) => ({ args: ['-c', `alias.it=!${script}`, 'it'], env });

/** A run of a `git` that prints the pid of whoever started it. */
function printLauncher() {
  const PATH = scratchFolder();
  writeFileSync(join(PATH, 'git'), '#!/bin/sh\necho $PPID\n', { mode: 0o755 });
  return { args: [], env: { PATH } };
}

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function start() {
  const launcher = new Launcher(await built('launcher-main'));
  const asking = printLauncher();
  const pid = async () => Number((await launcher.run(asking)).stdout);
  onTestFinished(async () => void process.kill(await pid(), 'SIGKILL'));
  return { launcher, pid };
}

/** A run that goes on until git is ended, or the test is. */
async function underWay(launcher, signal?) {
  const file = join(scratchFolder(), 'git');
  const script = `exec >/dev/null 2>&1; echo $PPID >${file}; while [ -e ${file} ]; do sleep 0.1; done`;
  const ending = launcher.run(alias(script), signal).catch((error) => error);
  await expect.poll(() => existsSync(file) && readFileSync(file, 'utf8')).toMatch(/\n/);
  return { ending, git: Number(readFileSync(file, 'utf8')) };
}

it('gives each of many runs its own answer, from a process that is not this one', async () => {
  const { launcher, pid } = await start();
  const inputs = Array.from({ length: 20 }, (_, at) => `ünï ${at}\0\n`.repeat(at * 1000));
  const echo = alias('cat; echo done >&2; exit 3');
  const endings = await Promise.all(inputs.map((input) => launcher.run({ ...echo, input })));
  expect(endings).toEqual(
    inputs.map((stdout) => ({ exitCode: 3, signalCode: null, stdout, stderr: 'done\n' })),
  );
  expect(await pid()).not.toBe(process.pid);
});

it('says that git is missing', async () => {
  const { launcher } = await start();
  const run = { args: ['version'], env: { PATH: scratchFolder() } };
  await expect(launcher.run(run)).rejects.toThrow('git is not on PATH');
});

it('ends git when told to, and answers once it is gone', async () => {
  const { launcher } = await start();
  const stopping = new AbortController();
  const { ending, git } = await underWay(launcher, stopping.signal);
  stopping.abort();
  expect(await ending).toMatchObject({ exitCode: null, signalCode: 'SIGTERM' });
  expect(isAlive(git)).toBe(false);
});

it('outlasts Ctrl-C, fails what is under way if it is killed, and starts again', async () => {
  const { launcher, pid } = await start();
  const first = await pid();
  process.kill(first, 'SIGINT');
  expect(await pid()).toBe(first);

  const { ending } = await underWay(launcher);
  process.kill(first, 'SIGKILL');
  expect((await ending).message).toBe('The process that starts git has ended');
  expect(await pid()).not.toBe(first);
});

it.each([
  ['has nothing left to do', '', null],
  ['is killed', 'process.kill(process.pid, "SIGKILL");', 'SIGKILL'],
])('goes with a parent that %s', async (_, last, signal) => {
  const script = `const { Launcher } = await import(${JSON.stringify(await built('launcher'))});
    const launcher = new Launcher(new URL(${JSON.stringify(await built('launcher-main'))}));
    console.log((await launcher.run(${JSON.stringify(printLauncher())})).stdout); ${last}`;
  const parent = spawn(process.execPath, ['--input-type=module', '--eval', script]);
  const [[printed], [, endedBy]] = await Promise.all([
    once(parent.stdout, 'data'),
    once(parent, 'exit'),
  ]);
  expect(endedBy).toBe(signal);
  expect(Number(printed)).toBeGreaterThan(1);
  await expect.poll(() => isAlive(Number(printed))).toBe(false);
});
