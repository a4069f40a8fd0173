import type { Writable } from 'node:stream';
import type { EventLog } from '@bloom/event-log';
import { type BodyRecord, FORMAT, type Part } from './file/records.ts';
import { writeRecords } from './file/write.ts';
import { HomeCopy } from './home/copy.ts';
import { isRestoring, unfinishedRestore } from './restore.ts';
import { StreamCopy } from './streams/copy.ts';

const MOST_ROUNDS = 20;

export interface BackUpOptions {
  /** Null leaves the log out. */
  log: EventLog | null;
  home: string;
  withFiles: boolean;
  /** The version that writes it. */
  bloom: string;
  signal?: AbortSignal;
}

export interface BackedUp {
  parts: Part[];
  position: number;
  files: number;
  /** False if Bloom decided something during every round. */
  settled: boolean;
  unreadable: string[];
}

/** Copies in rounds until Bloom decides nothing during one, so that the backup is of one moment. */
export async function backUp(output: Writable, options: BackUpOptions): Promise<BackedUp> {
  const { log, home, withFiles, bloom, signal } = options;
  if (await isRestoring(log, home)) throw unfinishedRestore();
  const streams = log && new StreamCopy(log);
  const files = withFiles ? new HomeCopy(home) : null;
  let settled = false;

  async function* records(): AsyncGenerator<BodyRecord> {
    yield* streams?.begin() ?? [];
    for (let round = 0; !settled && round < MOST_ROUNDS; round++) {
      yield* streams?.round() ?? [];
      // After the log, so that a repo has every commit that the log names.
      yield* files?.round() ?? [];
      settled = (await streams?.stoodStill()) ?? true;
    }
    yield* streams?.end() ?? [];
  }

  const parts = [...(log ? (['log'] as const) : []), ...(files ? (['files'] as const) : [])];
  const time = new Date().toISOString();
  const header = { kind: 'bloom-backup', format: FORMAT, bloom, time, home, parts } as const;
  await writeRecords(output, header, records(), signal);
  return {
    parts,
    position: streams?.position ?? 0,
    files: files?.files ?? 0,
    settled,
    unreadable: [...(files?.unreadable ?? [])],
  };
}
