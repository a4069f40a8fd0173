import { randomBytes } from 'node:crypto';
import { existsSync, lstatSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { PassThrough, type Writable } from 'node:stream';
import { type BackedUp, backUp, DeletedMeanwhile, type Part, ROOTS } from '@bloom/backup';
import { describeShortage } from '@bloom/contracts';
import { type Environment, homeLayout, readEnvironment } from '@bloom/settings';
import { CliError, EXIT, UsageError } from '../terminal/errors.ts';
import { isJson, print, tell, warn } from '../terminal/output.ts';
import { describeContents } from './describe.ts';
import { requireDirectAccess, withStore } from './store.ts';

/** Written in by the build. */
declare const BLOOM_VERSION: string;

const MOST_TRIES = 3;

type Write = (output: Writable) => Promise<BackedUp>;

export async function backup(name: string, { only }: { only?: Part }): Promise<void> {
  const env = readEnvironment();
  const home = env.BLOOM_HOME;
  const file = name === '-' ? null : resolve(name);
  if (file) checkDestination(file, home);
  else if (isJson() || process.stdout.isTTY) {
    throw new UsageError('With -, the backup goes to stdout: redirect it, and leave out --json.');
  }
  requireSource(env, only);

  const result = await withStore(env, { isLocked: false }, async ({ connect, signal }) => {
    const log = only === 'files' ? null : await connect();
    const options = { log, home, withFiles: only !== 'log', bloom: BLOOM_VERSION, signal };
    const write: Write = (output) => backUp(output, options);
    if (!file) return writeStdout(write);
    return writeFile(file, write).catch((error: unknown) => {
      const shortage = describeShortage(error, dirname(file));
      throw shortage ? new CliError(`No backup was made. ${shortage}`) : error;
    });
  });

  for (const path of result.unreadable) warn(`Left out ${join(home, path)}: it may not be read.`);
  if (!result.settled) {
    warn(
      'Bloom was never still, so a job that ended in the last moments may run again on restore.',
    );
  }
  const lines = [
    `Backed up ${describeContents(result)}${file ? ` to ${file}` : ''}.`,
    "It is not encrypted. It holds Bloom's secrets and your code: keep it as you would a key.",
    ...(env.BLOOM_SECRET_KEY ? ['BLOOM_SECRET_KEY is not in it, and credentials need that.'] : []),
  ];
  if (file) print({ file, bytes: statSync(file).size, ...result }, lines.join('\n'));
  else tell(lines.join('\n'));
}

function requireSource(env: Environment, only?: Part): void {
  if (only !== 'files') requireDirectAccess(env);
  const home = env.BLOOM_HOME;
  const isThere =
    only === 'files' ? existsSync(home) : env.BLOOM_NATS_URL || existsSync(homeLayout(home).nats);
  if (isThere) return;
  throw new CliError(`No Bloom has run in ${home}. Check BLOOM_HOME, or set BLOOM_NATS_URL.`);
}

function requireNew(file: string): void {
  if (!lstatSync(file, { throwIfNoEntry: false })) return;
  throw new CliError(`${file} exists, and a backup replaces nothing. Name a new file.`);
}

function checkDestination(file: string, home: string): void {
  const folder = dirname(file);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`There is no folder ${folder}. Make it first.`);
  }
  requireNew(file);
  const roots = ROOTS.map((root) => join(home, root)).filter(existsSync);
  const around = roots.find((root) =>
    `${realpathSync(folder)}/`.startsWith(`${realpathSync(root)}/`),
  );
  if (around) throw new UsageError(`${around} is itself backed up. Name a file outside it.`);
}

/** The file gets its name only once it is whole and on the disk. */
async function writeFile(file: string, write: Write): Promise<BackedUp> {
  for (let tries = 1; ; tries++) {
    const draft = `${file}.${randomBytes(4).toString('hex')}.part`;
    const handle = await open(draft, 'wx', 0o600);
    try {
      const result = await write(handle.createWriteStream({ flush: true }));
      requireNew(file);
      renameSync(draft, file);
      return result;
    } catch (error) {
      if (!(error instanceof DeletedMeanwhile) || tries === MOST_TRIES) throw error;
    } finally {
      await handle.close();
      rmSync(draft, { force: true });
    }
  }
}

async function writeStdout(write: Write): Promise<BackedUp> {
  // A reader that goes away ends the process quietly, which here is a failure.
  process.exitCode = EXIT.failed;
  // In between, so that a failure does not destroy stdout.
  const output = new PassThrough();
  output.pipe(process.stdout);
  const result = await write(output);
  process.exitCode = EXIT.done;
  return result;
}
