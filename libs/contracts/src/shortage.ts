/** JetStream's codes for a server, or an account, that has reached its limit of storage. */
const STORE_CODES: unknown[] = [10002, 10023, 10047];
/** As Node, git and Go put it. */
const DISK_WORDS = /\bENOSPC\b|\bEDQUOT\b|no space left on device|disk quota exceeded/i;

/** What ran out, and what to do about it. */
export const SHORTAGES = {
  store:
    "Bloom's store is full. Free disk space or, for a NATS of your own, raise `max_file_store`. Work already accepted goes on once there is room.",
  disk: "A disk of Bloom's is full. Free some space there.",
};

/** What had no room, if that is behind this error or one of its causes. */
export function shortageBehind(error: unknown): keyof typeof SHORTAGES | undefined {
  if (!(error instanceof Error)) return;
  // As a peer passes it on.
  if (error.message === SHORTAGES.store) return 'store';
  const saysFull = DISK_WORDS.test(error.message);
  if (error.name === 'JetStreamApiError') {
    return saysFull || ('code' in error && STORE_CODES.includes(error.code)) ? 'store' : undefined;
  }
  return shortageBehind(error.cause) ?? (saysFull ? 'disk' : undefined);
}
