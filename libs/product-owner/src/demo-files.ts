import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const folder = new URL('./assets/demo/', import.meta.url);

/** The review sends a `draft` back. A `faulty` file passes its tests and the review, and fails a check. */
type Version = 'final' | 'draft' | 'faulty';

/** One of the demo's files, as a code block that the simulator will write out. */
export async function spellOut(path: string, version: Version): Promise<string> {
  const text = await readFile(new URL(`${version}/${path}`, folder), 'utf8');
  const fence = '````';
  return `${fence} ${version === 'draft' ? 'draft' : 'file'}=${path}\n${text}${fence}`;
}

/** The text of each of the demo's files, in every version. */
export async function demoFiles(): Promise<string[]> {
  const entries = await readdir(fileURLToPath(folder), { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile());
  return Promise.all(files.map(({ parentPath, name }) => readFile(join(parentPath, name), 'utf8')));
}
