import { randomUUID } from 'node:crypto';
import { mkdir, readFile, realpath, rm } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import type { Scene } from '@bloom/contracts';
import { isWithin, Secrets } from '@bloom/sandbox';
import which from 'which';
import { BLENDER_SCRIPT } from '../../installation.ts';
import { readLines } from '../../output/lines.ts';
import type { Place } from '../../places/places.ts';
import { openSandbox } from '../../places/sandbox.ts';
import type { Runner } from '../../runner.ts';
import { completion } from '../../waiting.ts';
import { Watchdog } from '../../watchdog.ts';
import { isPng, surfaceFailure } from '../pictures.ts';

const OUTPUT_CHARACTERS = 400;

/** Without `--python-exit-code`, a script that crashes still exits with 0. */
const OPTIONS = ['-b', '--factory-startup', '-noaudio', '-Y', '--python-exit-code', '1'];

export async function findBlender({ env, host }: Runner): Promise<string> {
  const path = host.searchPath.join(delimiter);
  const found = await which(env.BLOOM_BLENDER, { path, nothrow: true });
  if (found) return realpath(found);
  throw surfaceFailure(
    'setup',
    `Blender was not found as "${env.BLOOM_BLENDER}". Install it, or set BLOOM_BLENDER to its path.`,
  );
}

/** The scene reaches Bloom's own script as data on stdin. Gives a PNG. */
export function renderScene(runner: Runner, blender: string, scene: Scene, signal: AbortSignal) {
  return runner.places.visit('.blender', signal, async (place) => {
    await mkdir(place.home, { recursive: true, mode: 0o700 });
    const file = join(place.home, `${randomUUID()}.png`);
    try {
      await run(runner, place, { blender, scene, file });
      const image = await readFile(file).catch(() => null);
      if (image && isPng(image)) return image;
      throw surfaceFailure('setup', 'Blender ended without writing a picture.');
    } finally {
      await rm(file, { force: true });
    }
  });
}

async function run(
  runner: Runner,
  place: Place,
  { blender, scene, file }: { blender: string; scene: Scene; file: string },
): Promise<void> {
  const sandbox = await openSandbox(runner, place, { path: place.home, readOnly: [] });
  // A Blender that was unpacked from its archive keeps its Python and libraries beside it.
  const beside = dirname(blender);
  const child = sandbox.launch({
    // Agents and checks come first.
    argv: ['nice', blender, ...OPTIONS, '-P', BLENDER_SCRIPT, '--', file],
    grants: { read: [isWithin(runner.host.ownerHome, beside) ? blender : beside] },
  });
  // If it ends before it has read the scene, its status says why.
  child.stdin.on('error', () => undefined).write(JSON.stringify(scene));

  let output = '';
  const { redact } = new Secrets(runner);
  for (const stream of [child.stdout, child.stderr]) {
    readLines(stream, redact, (text) => (output = (output + text).slice(-OUTPUT_CHARACTERS)));
  }
  const watchdog = new Watchdog({
    timeoutMinutes: runner.env.BLOOM_BLENDER_TIMEOUT_MINUTES,
    sandbox,
  });
  const stop = AbortSignal.any([place.signal, watchdog.signal]);
  const status = await completion(sandbox, child, stop).finally(() => watchdog.stop());
  place.signal.throwIfAborted();

  if (watchdog.isOverrun) throw surfaceFailure('setup', `Blender ${watchdog.verdict}.`);
  if (watchdog.verdict) {
    const message = `Blender ${watchdog.verdict}. BLOOM_BLENDER_TIMEOUT_MINUTES sets it.`;
    throw surfaceFailure('setup', message);
  }
  if (status !== 0) {
    const ending = status === null ? `was killed by ${child.signalCode}` : `exited with ${status}`;
    throw surfaceFailure('setup', `Blender ${ending}: ${output.replace(/\s+/g, ' ').trim()}`);
  }
}
