import { randomUUID } from 'node:crypto';
import { TranscriptEntry } from '@bloom/contracts';
import type { EventLog } from './connection.ts';
import { follow, type FollowOptions, lastSequence } from './follow.ts';
import { subjects } from './topology.ts';

const MAX_ENTRY_CHARACTERS = 64_000;

export interface TranscriptName {
  project: string;
  task: string;
}

const subjectOf = ({ project, task }: TranscriptName) => subjects.transcript(project, task);

/** The caller redacts first. A very long entry keeps its beginning and its end, and says what was left out. */
export async function appendTranscript(
  log: EventLog,
  name: TranscriptName,
  entry: TranscriptEntry,
): Promise<void> {
  const over = entry.text.length - MAX_ENTRY_CHARACTERS;
  const half = MAX_ENTRY_CHARACTERS / 2;
  const text =
    over > 0
      ? `${entry.text.slice(0, half)}\n[${over} characters left out]\n${entry.text.slice(-half)}`
      : entry.text;
  // The id lets it be sent again when a leader dies with the answer.
  await log.streams.publish(subjectOf(name), JSON.stringify({ ...entry, text }), {
    msgID: randomUUID(),
  });
}

export async function* followTranscript(
  log: EventLog,
  name: TranscriptName,
  options: FollowOptions,
): AsyncGenerator<{ sequence: number; entry: TranscriptEntry }> {
  for await (const message of follow(log, 'TRANSCRIPT', subjectOf(name), options)) {
    yield { sequence: message.seq, entry: TranscriptEntry.parse(message.json()) };
  }
}

/** The sequence of the transcript's last entry, or 0. */
export const transcriptEnd = (log: EventLog, name: TranscriptName) =>
  lastSequence(log, 'TRANSCRIPT', subjectOf(name));
