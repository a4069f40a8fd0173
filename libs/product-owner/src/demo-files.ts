import { readFile } from 'node:fs/promises';

const folder = new URL('./assets/demo/', import.meta.url);

/** One of the demo's files, as a code block that the simulator will write out. */
export async function spellOut(path: string, version: 'final' | 'draft'): Promise<string> {
  const text = await readFile(new URL(`${version}/${path}`, folder), 'utf8');
  const fence = '````';
  return `${fence} ${version === 'final' ? 'file' : 'draft'}=${path}\n${text}${fence}`;
}
