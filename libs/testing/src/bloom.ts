import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa, execaSync } from 'execa';
import { afterAll, inject, onTestFinished } from 'vitest';
import { natsProgram } from './nats.ts';
import { ownerAt } from './owner.ts';
import { makeFolder, removeFolder } from './scratch.ts';

const buildScript = fileURLToPath(new URL('../../../scripts/build.js', import.meta.url));

/** The path of `bloom.js`, built the first time that a run asks for it. */
export function builtBloom() {
  const dist = join(inject('buildFolder'), 'dist');
  if (!existsSync(dist)) {
    const draft = `${dist}-${process.pid}`;
    execaSync(process.execPath, [buildScript, draft]);
    try {
      renameSync(draft, dist);
    } catch (error) {
      // Another worker's build got there first.
      if (!existsSync(dist)) throw error;
    }
  }
  return join(dist, 'bloom.js');
}

/**
 * The built CLI, with a clean environment and a `HOME` of its own. Nothing runs until a command
 * needs it; whatever does is stopped when the test ends. `home` is `BLOOM_HOME`, and `cwd` is an
 * empty folder, where commands run unless they are told otherwise.
 */
export function bloomHome(options = {}) {
  const { close, ...bloom } = openHome(options);
  onTestFinished(({ task }) => close(task));
  return bloom;
}

/** As `bloomHome`, but for a whole file: call it at the top. */
export function sharedBloom(options = {}) {
  const { close, ...bloom } = openHome(options);
  afterAll(() => close());
  return bloom;
}

function openHome({ env: extra = {}, program = builtBloom() }) {
  const top = makeFolder();
  const [home, user, cwd] = ['bloom', 'user', 'work'].map((name) => join(top, name));
  for (const folder of [home, user, cwd]) mkdirSync(folder);
  const env = {
    PATH: process.env.PATH,
    HOME: user,
    GIT_CONFIG_NOSYSTEM: '1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    BLOOM_HOME: home,
    BLOOM_PORT: '0',
    BLOOM_NATS_SERVER: natsProgram(),
    ...(inject('sandbox') && { BLOOM_SANDBOX: inject('sandbox') }),
    ...extra,
  };
  const children = new Set();

  /** An execa subprocess: await it for `{exitCode, stdout, stderr}`, or kill it. Never rejects. */
  function run(args, options = {}) {
    const child = execa(process.execPath, [program, ...args], {
      cwd,
      reject: false,
      extendEnv: false,
      ...(options.input === undefined && { stdin: 'ignore' }),
      ...options,
      env: { ...env, ...options.env },
    });
    children.add(child);
    return child;
  }

  /** Runs a command that must succeed. */
  async function ok(args, options = {}) {
    const result = await run(args, options);
    if (result.exitCode === 0) return result;
    const { exitCode, stderr, stdout } = result;
    throw new Error(`bloom ${args.join(' ')} exited ${exitCode}\n${stderr}\n${stdout}`);
  }

  const json = async (args, options = {}) =>
    JSON.parse((await ok([...args, '--json'], options)).stdout);

  /** The log so far: one project's events, or everyone's. */
  async function events(project = undefined) {
    const { stdout } = await ok(['events', ...(project ? [project] : []), '--json']);
    return stdout.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
  }

  /** `{url, token, pid}` of the running Bloom. */
  const server = () => JSON.parse(readFileSync(join(home, 'server.json'), 'utf8'));

  function logs() {
    const file = join(home, 'logs', 'bloom.log');
    return existsSync(file) ? readFileSync(file, 'utf8') : '';
  }

  async function close(task = undefined) {
    if (task?.result?.state === 'fail') console.error(`Bloom's log:\n${logs().slice(-6000)}`);
    for (const child of children) child.kill();
    await Promise.all(children);
    await run(['down'], { env: { BLOOM_URL: '' } });
    removeFolder(top);
  }

  return { home, cwd, env, program, run, ok, json, events, ...ownerAt(server), logs, close };
}

/** As `bloomHome`, with Bloom up. */
export async function startBloom(options = {}) {
  const bloom = bloomHome(options);
  await bloom.ok(['up', '--detach']);
  return bloom;
}
