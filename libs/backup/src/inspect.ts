import type { Readable } from 'node:stream';
import { readRecords } from './file/read.ts';
import { type Header, isFileRecord } from './file/records.ts';
import { HomeCheck } from './home/check.ts';
import { REPOS, WORKSPACES } from './home/paths.ts';
import { StreamCheck } from './streams/check.ts';

/** A backup that has been read to its end, and found fit to restore. */
export interface Inspected extends Header {
  read: () => Readable;
  sha256: string;
  position: number;
  files: number;
  roots: string[];
  /** It holds repos or workspaces, which the log knows by their full paths. */
  isTiedToHome: boolean;
}

/** Changes nothing. `read` opens the file from its start, each time that it is called. */
export async function inspect(read: () => Readable): Promise<Inspected> {
  const [streams, home] = [new StreamCheck(), new HomeCheck()];
  const { header, sha256 } = await readRecords(read(), (record) =>
    isFileRecord(record) ? home.take(record) : streams.take(record),
  );
  return {
    ...header,
    read,
    sha256,
    position: streams.position,
    files: home.files,
    roots: home.roots,
    isTiedToHome: home.holdsAnyIn(REPOS) || home.holdsAnyIn(WORKSPACES),
  };
}
