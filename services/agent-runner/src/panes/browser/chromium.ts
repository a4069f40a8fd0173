import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { RefusalError } from '@bloom/contracts';
import { messageOf } from '@bloom/event-log';
import type { BrowserContext } from 'playwright-core';
import which from 'which';
import type { Place } from '../../places/places.ts';
import { sandboxRequired } from '../../places/sandbox.ts';
import type { Runner } from '../../runner.ts';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];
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

/**
 * A Chromium with an empty profile, which goes with `place`. It is driven through a pipe, so it has
 * no port for an agent to find, and exits by itself if the runner dies.
 */
export async function startChromium(runner: Runner, place: Place): Promise<BrowserContext> {
  const { host, logger } = runner;
  const PATH = host.searchPath.join(delimiter);
  const found = NAMES.map((name) => which.sync(name, { path: host.env.PATH, nothrow: true }));
  const executablePath = found.find((file) => file !== null);
  if (!executablePath) {
    const message = `The browser needs Chromium, and Bloom's PATH has none of ${NAMES.join(', ')}. Install it, as with \`sudo apt install chromium\`.`;
    throw new RefusalError('conflict', message);
  }
  const chromiumSandbox = await canSandboxItself(runner);

  // Not the workspace's HOME, where an agent could leave settings for it.
  const home = join(place.folder, 'chromium');
  const profile = join(home, 'profile');
  await mkdir(join(profile, 'Default'), { recursive: true });
  await writeFile(join(profile, 'Default', 'Preferences'), JSON.stringify(PREFERENCES));
  const { chromium } = await import('playwright-core');
  const starting = chromium.launchPersistentContext(profile, {
    executablePath,
    chromiumSandbox,
    env: { ...host.variables, HOME: home, PATH },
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
    const message = `${executablePath} did not start, and Bloom's log has its output. ${reasonOf(err)}`;
    throw new RefusalError('conflict', message);
  });
  // One that has crashed refuses to close, and its profile must go all the same.
  place.beforeRelease(() => context.close().catch(() => undefined));
  return context;
}

/** Chromium's sandbox needs of Linux what bubblewrap does, and refuses root. */
async function canSandboxItself(runner: Runner): Promise<boolean> {
  const support = await runner.sandboxSupport();
  if (support?.problem && runner.env.BLOOM_SANDBOX === 'required') {
    throw new RefusalError('conflict', sandboxRequired(support.problem));
  }
  return process.platform !== 'linux' || (support?.available === true && process.getuid?.() !== 0);
}

/** Playwright's message, without the name of its method or its log. */
export const reasonOf = (error: unknown) =>
  (messageOf(error).split('\n')[0] ?? '').replace(/^\w+\.\w+: (Error: )?/, '');
