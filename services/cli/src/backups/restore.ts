import { createReadStream, createWriteStream, mkdirSync, rmSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { inspect, type Inspected, type Part, restore as restoreInto } from '@bloom/backup';
import { describeShortage } from '@bloom/contracts';
import { type Environment, readEnvironment } from '@bloom/settings';
import { takeLock } from '../running/home-lock.ts';
import { CliError, UsageError } from '../terminal/errors.ts';
import { print, warn } from '../terminal/output.ts';
import { describeContents } from './describe.ts';
import { requireDirectAccess, withStore } from './store.ts';

interface Options {
  only?: Part;
  check?: boolean;
  elsewhere?: boolean;
}

export async function restore(name: string, options: Options): Promise<void> {
  const env = readEnvironment();
  try {
    await restoreFrom(name, env, options);
  } catch (error) {
    const shortage = describeShortage(error, env.BLOOM_HOME);
    throw shortage ? new CliError(`${shortage}\nThe restore did not finish: run it again.`) : error;
  }
}

async function restoreFrom(name: string, env: Environment, options: Options): Promise<void> {
  if (!options.check && options.only !== 'files') requireDirectAccess(env);
  const backup = await inspect(name === '-' ? await spool(env.BLOOM_HOME) : reader(resolve(name)));
  const parts = backup.parts.filter((part) => part === (options.only ?? part));
  if (parts.length === 0) throw new UsageError(`This backup was made without its ${options.only}.`);

  const { time, bloom, home, position, files } = backup;
  const result = { parts, position, files, time, bloom, home, restored: !options.check };
  const contents = `${describeContents(result)}, as of ${time}`;
  if (options.check) return print(result, `The backup is whole: ${contents}, from ${home}.`);

  if (parts.includes('files')) checkHome(backup, env, options);
  await fill(backup, parts, env);
  const next = env.BLOOM_NATS_URL ? 'Start the services' : 'Run `bloom up`';
  print(result, `Restored ${contents}.\n${next}, and unfinished work goes on.`);
}

async function fill(backup: Inspected, parts: Part[], env: Environment): Promise<void> {
  const home = parts.includes('files') ? env.BLOOM_HOME : null;
  const isLocked = home !== null || !env.BLOOM_NATS_URL;
  const holder = isLocked && takeLock(env.BLOOM_HOME);
  if (holder) {
    throw new CliError(
      `Bloom is running in ${env.BLOOM_HOME} (pid ${holder.pid}). Stop it with \`bloom down\` first.`,
    );
  }
  await withStore(env, { isLocked }, ({ connect, signal }) =>
    restoreInto(backup, { connect: parts.includes('log') ? connect : null, home, signal }),
  );
}

function checkHome({ home, isTiedToHome }: Inspected, env: Environment, { elsewhere }: Options) {
  if (!isTiedToHome || home === env.BLOOM_HOME) return;
  const why = `The log knows this backup's repos and workspaces by their paths in ${home}`;
  if (elsewhere) return warn(`${why}, so projects that use them cannot go on from here.`);
  throw new CliError(
    `${why}. Set BLOOM_HOME to that path, which may be a link to another folder. ` +
      'To get at the history and the files only, add --elsewhere.',
  );
}

function reader(file: string): () => Readable {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`There is no file ${file}.`);
  if (!stats.isFile()) throw new UsageError(`${file} is not a file. To read a pipe, name -.`);
  return () => createReadStream(file);
}

/** A backup is read twice, so stdin is kept in a file. It has no name, and so ends with the process. */
async function spool(home: string): Promise<() => Readable> {
  if (process.stdin.isTTY) throw new UsageError('With -, pipe the backup in.');
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const path = join(home, `stdin.${process.pid}`);
  const handle = await open(path, 'wx+', 0o600);
  rmSync(path);
  await pipeline(process.stdin, createWriteStream('', { fd: handle.fd, autoClose: false }));
  return () =>
    Readable.from(
      (async function* () {
        for (let position = 0; ;) {
          const { buffer, bytesRead } = await handle.read({ position });
          if (bytesRead === 0) return;
          position += bytesRead;
          yield buffer.subarray(0, bytesRead);
        }
      })(),
    );
}
