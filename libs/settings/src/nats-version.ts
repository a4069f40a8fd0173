/** An older server acknowledges a write before it is on the disk, and cannot be told otherwise. */
export const OLDEST_NATS = '2.10';

/** Takes a version as the server gives it, such as `2.9.10` or `2.12.0-RC.1`. */
export const isNatsTooOld = (version: string, oldest = OLDEST_NATS) =>
  version.localeCompare(oldest, 'en', { numeric: true }) < 0;
