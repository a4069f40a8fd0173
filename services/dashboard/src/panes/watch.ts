import { pause } from '../api/stream.ts';

const WAIT_SECONDS = 20;
const REST_MS = 400;
const RETRY_MS = 3000;

/** Looks at a pane for as long as it is shown. `look` says whether it found anything new. */
export async function watch(
  { holds, signal }: { holds: boolean; signal: AbortSignal },
  look: (waitSeconds: number) => Promise<boolean>,
  report: (error: Error | null) => void,
): Promise<void> {
  while (!signal.aborted) {
    try {
      const asked = Date.now();
      const found = await look(holds ? WAIT_SECONDS : 0);
      report(null);
      if (!found) await pause(asked + REST_MS - Date.now());
    } catch (error) {
      if (!signal.aborted) report(error as Error);
      await pause(RETRY_MS);
    }
  }
}
