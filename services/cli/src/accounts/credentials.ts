import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { connect, findProject } from '../client/index.ts';
import { CliError, counted, print, table, tell, UsageError } from '../terminal/index.ts';

interface Options {
  project?: string;
}

const USES = { github: 'GitHub', model: 'the model', agents: 'agents, setup and verify' };

async function openStore({ project }: Options) {
  const client = await connect();
  const found = project === undefined ? undefined : await findProject(client, { project });
  return { client, id: found?.id, whose: found ? found.name : 'all your projects' };
}

/** Reads a line without showing it. */
function askUnseen(label: string): Promise<string> {
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const reader = createInterface({ input: process.stdin, output, terminal: true });
  process.stderr.write(label);
  const lines: string[] = [];
  // The other lines of a paste follow at once, and must not be left for the shell to run.
  const pause = () => setTimeout(() => (lines.push(reader.line), reader.close()), 50);
  reader.on('line', (line) => lines.push(line)).once('line', pause);
  return new Promise((resolve) =>
    reader.once('close', () => (tell(''), resolve(lines.join('\n')))),
  );
}

export async function set(name: string, options: Options, command: Command): Promise<void> {
  if (command.args.length > 1 || name.includes('=')) {
    const why = "A command line stays in the shell's history.";
    throw new UsageError(`Give only the name, then type the value or pipe it in. ${why}`);
  }
  const { client, id, whose } = await openStore(options);
  const value = await (process.stdin.isTTY
    ? askUnseen('Value (not shown): ')
    : text(process.stdin));
  if (value.trim() === '') throw new UsageError('No value was given, so nothing was stored.');
  const body = { value };
  const stored = await (id
    ? client.call('setProjectCredential', { id, name, body })
    : client.call('setCredential', { name, body }));
  print(stored, `Stored ${name} for ${whose}. It goes to ${USES[stored.use]}.`);
}

export async function list(options: Options): Promise<void> {
  const { client, id } = await openStore(options);
  const held = await (id
    ? client.all('listProjectCredentials', { id })
    : client.all('listCredentials', {}));
  const rows = held.map((each) => [
    each.name,
    each.scope,
    USES[each.use],
    each.updatedAt.slice(0, 10),
  ]);
  const none = 'No credential is stored. `bloom credential set NAME` stores one.';
  print(held, rows.length ? table([['NAME', 'STORE', 'FOR', 'SET'], ...rows]) : none);
}

export async function remove(name: string, options: Options): Promise<void> {
  const { client, id } = await openStore(options);
  await (id
    ? client.call('removeProjectCredential', { id, name })
    : client.call('removeCredential', { name }));
  print({ name, removed: true }, `Removed ${name}.`);
}

export async function rotateKey(): Promise<void> {
  const rotated = await (await connect()).call('rotateSecretKey', {});
  const key =
    rotated.keptIn === 'file'
      ? 'a new key, which is in the file secret-key in BLOOM_HOME'
      : 'the first key of BLOOM_SECRET_KEY';
  print(rotated, `Encrypted ${counted(rotated.credentials, 'stored secret')} with ${key}.`);
  if (rotated.unreadable === 0) return;
  throw new CliError(
    `Credentials that no key opens: ${rotated.unreadable}. Put their key back and rotate again, or store them anew.`,
  );
}
