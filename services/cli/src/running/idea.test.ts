import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { readIdea } from './idea.ts';

function folderWith(files) {
  const folder = scratchFolder();
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
  return folder;
}

it('reads a document however it was saved, by --from or as the whole idea', async () => {
  const cwd = folderWith({ 'my spec': '\uFEFF# Café\r\n\r\nIt opens.\r\n' });
  const document = { name: 'my spec', text: '# Café\n\nIt opens.\n' };
  expect(await readIdea('my spec', undefined, cwd)).toEqual({ document });
  expect(await readIdea('Only part one', 'my spec', cwd)).toEqual({
    message: 'Only part one',
    document,
  });
  expect(await readIdea('mend my spec', undefined, cwd)).toEqual({ message: 'mend my spec' });
});

it('takes 500 kB and no more', async () => {
  const cwd = folderWith({ 'full.md': 'x'.repeat(500_000), 'over.md': 'é'.repeat(250_001) });
  expect((await readIdea('full.md', undefined, cwd)).document.text).toHaveLength(500_000);
  await expect(readIdea('over.md', undefined, cwd)).rejects.toThrow('500 kB');
});

it.each([
  ['PRD.md', 'There is no file at'],
  ['empty.md', 'The document is empty'],
  ['wide.md', 'not UTF-8'],
  ['latin.md', 'not UTF-8'],
  ['spec.rtf', 'It is RTF'],
  ['spec.pdf', 'It is PDF'],
  ['x'.repeat(100_001), 'with --from'],
  [undefined, 'Say what to build'],
])('refuses what it cannot start from (%#)', async (idea, message) => {
  const cwd = folderWith({
    'empty.md': ' \n',
    'spec.rtf': '{\\rtf1\\ansi A shop}',
    'spec.pdf': '%PDF-1.4\n',
    'wide.md': Buffer.from('# Shop', 'utf16le'),
    'latin.md': Buffer.from('# Café', 'latin1'),
  });
  await expect(readIdea(idea, undefined, cwd)).rejects.toMatchObject({
    exitCode: 2,
    message: expect.stringContaining(message),
  });
});

it('says that a folder is one', async () => {
  await expect(readIdea(undefined, '.', scratchFolder())).rejects.toThrow('is a folder');
});
