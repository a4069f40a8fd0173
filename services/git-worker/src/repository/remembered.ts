import { statSync } from 'node:fs';
import { LRUCache } from 'lru-cache';

/** Some disks date a file only to the second or two, so a change that soon after another may not show. */
const SETTLED_MS = 2000;
/** In case an answer rests on a file that was not named. */
const LONGEST_MS = 10 * 60_000;

function statOf(file: string) {
  try {
    return statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** `stamp` differs once any of the files is written, replaced, made or removed. */
export function stampOf(files: readonly string[]) {
  const found = files.map(statOf);
  return {
    stamp: found.map((stats) => `${stats?.ino} ${stats?.ctimeMs}`).join(),
    changedAt: Math.max(...found.map((stats) => stats?.ctimeMs ?? 0)),
  };
}

/** Keeps what git answered for as long as the files that the answer rests on stay as they are. */
export class Remembered<Answer> {
  readonly #known = new LRUCache<string, { answer: Answer; stamp: string }>({
    max: 1000,
    ttl: LONGEST_MS,
  });

  async get(key: string, read: () => Promise<Answer>, filesOf: (answer: Answer) => string[]) {
    const known = this.#known.get(key);
    if (known && known.stamp === stampOf(filesOf(known.answer)).stamp) return known.answer;
    const began = Date.now();
    const answer = await read();
    const { stamp, changedAt } = stampOf(filesOf(answer));
    if (changedAt < began - SETTLED_MS) this.#known.set(key, { answer, stamp });
    return answer;
  }
}
