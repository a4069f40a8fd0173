import { existsSync } from 'node:fs';
import { endNatsServer } from '@bloom/nats-server';
import { endProcess } from '@bloom/sandbox';
import { homeLayout, readEnvironment } from '@bloom/settings';
import { print, warn } from '../terminal/output.ts';
import { lockHolder, takeLock } from './home-lock.ts';
import { readServerFile, removeServerFile } from './server-file.ts';
import { endAbandonedProcesses, STOP_MS } from './services.ts';

export async function down(): Promise<void> {
  const env = readEnvironment();
  if (env.BLOOM_URL) warn(`This stops the Bloom in ${env.BLOOM_HOME}, whatever BLOOM_URL names.`);
  const stopped = await stopBloom(env.BLOOM_HOME);
  print({ stopped }, stopped ? 'Bloom has stopped.' : 'Bloom is not running.');
}

/** Stops the Bloom in `home`, and ends what a killed one left. False if none was running. */
export async function stopBloom(home: string): Promise<boolean> {
  if (!existsSync(home)) return false;
  const holder = lockHolder(home);
  if (holder) await endProcess(holder, STOP_MS + 5000);

  // If another Bloom has started meanwhile, what runs is its own.
  if (takeLock(home) === null) {
    await endNatsServer(homeLayout(home).nats);
    // A Bloom that stops in good order removes its file.
    if (readServerFile(home)) await endAbandonedProcesses(home);
    removeServerFile(home);
  }
  return holder !== null;
}
