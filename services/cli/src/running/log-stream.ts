import { destination } from 'pino';

const BACKLOG_BYTES = 4 * 2 ** 20;
const RETRY_MS = 1000;

/**
 * Writes lines to a descriptor, and never throws. While it cannot write, as on a full disk, it keeps
 * lines for later. Once it can again, `onLoss` is told how many it had no room to keep.
 */
export function logStream(fd: number, onLoss: (lines: number) => void) {
  const to = destination({ fd, sync: true, maxLength: BACKLOG_BYTES });
  let retry: NodeJS.Timeout | undefined;
  let lost = 0;

  function flush(): void {
    retry = undefined;
    to.write('');
    if (retry !== undefined || lost === 0) return;
    const lines = lost;
    lost = 0;
    onLoss(lines);
  }
  const flushLater = () => (retry ??= setTimeout(flush, RETRY_MS).unref());
  to.on('error', flushLater).on('drop', () => {
    lost++;
    flushLater();
  });

  // Without the stream's `flushSync`, which pino calls after `fatal` and which waits until there is room.
  return { write: (line: string) => void to.write(line) };
}
