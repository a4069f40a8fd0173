/** JetStream's codes for a server, or an account, that has reached its limit of storage. */
const STORE_CODES: unknown[] = [10002, 10023, 10047];
/** As Node, git and Go put it. */
const DISK_WORDS =
  /\bENOSPC\b|\bEDQUOT\b|no space left on device|disk quota exceeded|out of diskspace/i;

const fullDisk = (disk: string) => `${disk} is full. Free some space there.`;

/** What ran out, and what to do about it. */
export const SHORTAGES = {
  store:
    "Bloom's store is full. Free disk space or, for a NATS of your own, raise `max_file_store`. Work already accepted goes on once there is room.",
  disk: fullDisk("A disk of Bloom's"),
};

/** What had no room, if that is behind this error or one of its causes. */
export function shortageBehind(error: unknown): keyof typeof SHORTAGES | undefined {
  if (!(error instanceof Error)) return;
  // As a peer passes it on.
  if (error.message === SHORTAGES.store) return 'store';
  if (error.message === SHORTAGES.disk) return 'disk';
  const saysFull = DISK_WORDS.test(error.message);
  if (error.name === 'JetStreamApiError') {
    return saysFull || ('code' in error && STORE_CODES.includes(error.code)) ? 'store' : undefined;
  }
  return shortageBehind(error.cause) ?? (saysFull ? 'disk' : undefined);
}

/** What to say of an error that is a shortage. `place` is where the bytes were going, if that is known. */
export function describeShortage(error: unknown, place?: string): string | undefined {
  const shortage = shortageBehind(error);
  if (shortage === 'disk' && place) return fullDisk(`The disk of ${place}`);
  return shortage && SHORTAGES[shortage];
}
