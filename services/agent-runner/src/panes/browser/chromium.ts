import { realpathSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { JobFailure, RefusalError, type Repo } from '@bloom/contracts';
import { messageOf } from '@bloom/event-log';
import { type Connection, type Sandbox, shellWord } from '@bloom/sandbox';
import type { BrowserContext } from 'playwright-core';
import which from 'which';
import { hostsOf } from '../../places/networks.ts';
import type { Place } from '../../places/places.ts';
import { openSandbox } from '../../places/sandbox.ts';
import type { Runner } from '../../runner.ts';

const NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  // macOS puts no application on PATH.
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
];
const START_MS = 60_000;

/**
 * Without this list Chromium hands a `mailto:` link to a program of the host's, unasked. Beside
 * the web it allows only what a page makes its own frames of.
 */
const PREFERENCES = {
  policy: {
    url_blocklist: ['*'],
    url_allowlist: ['http://*', 'https://*', 'about:*', 'data:*', 'blob:*'],
  },
};

export const findChromium = ({ host }: Runner) =>
  NAMES.map((name) => which.sync(name, { path: host.env.PATH, nothrow: true })).find(
    (file) => file !== null,
  );

/**
 * A Chromium with an empty profile, which goes with `place`. It is driven through a pipe, so it has
 * no port for an agent to find, and exits by itself if the runner dies.
 */
export async function startChromium(
  runner: Runner,
  place: Place,
  repo: Repo,
): Promise<{ context: BrowserContext; connection: Connection | undefined }> {
  const { logger } = runner;
  const program = findChromium(runner);
  if (!program) {
    const message = `The browser needs Chromium, and Bloom finds none of ${NAMES.join(', ')}. Install it, as with \`sudo apt install chromium\`.`;
    throw new RefusalError('conflict', message);
  }

  // Not the workspace's HOME, where an agent could leave settings for it.
  const home = join(place.folder, 'chromium');
  const profile = join(home, 'profile');
  await mkdir(join(profile, 'Default'), { recursive: true });
  await writeFile(join(profile, 'Default', 'Preferences'), JSON.stringify(PREFERENCES));
  // It sees no file of the workspace, and has the workspace's network.
  const network = { hosts: hostsOf(repo) };
  const sandbox = await openSandbox(runner, place, {
    path: home,
    readOnly: [],
    home,
    network,
  }).catch((error: unknown) => {
    throw error instanceof JobFailure ? new RefusalError('conflict', error.message) : error;
  });
  const { argv, env } = sandbox.prepare({
    argv: [program],
    grants: { read: [installationOf(program)] },
  });
  // Playwright starts the program itself, and adds Chromium's arguments.
  const executablePath = join(place.folder, 'start-chromium');
  const script = `#!/bin/sh\nexec ${argv.map(shellWord).join(' ')} "$@"\n`;
  await writeFile(executablePath, script, { mode: 0o700 });
  const { chromium } = await import('playwright-core');
  const starting = chromium.launchPersistentContext(profile, {
    executablePath,
    chromiumSandbox: canSandboxItself(sandbox),
    env,
    // Chromium follows the variable on Linux alone.
    ...(env.HTTPS_PROXY && sandbox.confined && { args: [`--proxy-server=${env.HTTPS_PROXY}`] }),
    viewport: { width: 1280, height: 800 },
    acceptDownloads: false,
    artifactsDir: join(home, 'artifacts'),
    timeout: START_MS,
    // The runner decides how to stop.
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  });
  const context = await starting.catch((err: unknown) => {
    logger.warn({ err }, 'Chromium did not start');
    const message = `${program} did not start, and Bloom's log has its output. ${reasonOf(err)}`;
    throw new RefusalError('conflict', message);
  });
  // One that has crashed refuses to close, and its profile must go all the same.
  place.beforeRelease(() => context.close().catch(() => undefined));
  return { context, connection: sandbox.connection };
}

/** Google's builds keep their libraries beside the program, in /opt or in an application's bundle. */
export function installationOf(program: string): string {
  const real = realpathSync(program);
  return /^\/opt\/[^/]+\/[^/]+|^.*?\.app(?=\/)/.exec(real)?.[0] ?? real;
}

/** Chromium's own sandbox refuses root, needs what bubblewrap does, and cannot nest in macOS's. */
const canSandboxItself = ({ confined }: Sandbox) =>
  process.platform === 'linux' ? confined && process.getuid?.() !== 0 : !confined;

/** Playwright's message, without the name of its method or its log. */
export const reasonOf = (error: unknown) =>
  (messageOf(error).split('\n')[0] ?? '').replace(/^\w+\.\w+: (Error: )?/, '');
