import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { IMAGES, scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { readFiles } from './files.ts';

async function withDesigns(designs) {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'designs'));
  for (const [name, bytes] of Object.entries(designs)) {
    writeFileSync(join(folder, 'designs', name), bytes);
  }
  const { files, leftOut } = await readFiles(join(folder, 'tasks.yaml'));
  return { ...files, leftOut: leftOut.map((line) => line.replace('designs/', '')) };
}
const padded = (size) => Buffer.concat([IMAGES.png], size);

it('knows images by their content, and says why each other file is left out', async () => {
  const { images, references, leftOut } = await withDesigns({
    'a.PNG': IMAGES.png,
    'b.png': IMAGES.jpeg,
    'c 画面': IMAGES.gif,
    'd.txt': IMAGES.webp,
    'cut.png': IMAGES.png.subarray(0, 18),
    'gifs.md': 'GIF89a is the format to use.',
    'heavy.png': padded(3_700_001),
    'home.fig': 'fig-kiwi\0',
    'wide.png': IMAGES.tooWide,
  });
  expect(images.map(({ path, base64 }) => [path, Buffer.from(base64, 'base64')])).toEqual([
    ['designs/a.PNG', IMAGES.png],
    ['designs/b.png', IMAGES.jpeg],
    ['designs/c 画面', IMAGES.gif],
    ['designs/d.txt', IMAGES.webp],
  ]);
  expect(references.map(({ path }) => path)).toEqual(['designs/gifs.md']);
  expect(leftOut).toEqual([
    expect.stringMatching(/^cut.png is left out/),
    'heavy.png is left out: it is over the limit of 3.7 MB for an image.',
    'home.fig is left out: it is neither UTF-8 text nor a PNG, JPEG, GIF or WebP image.',
    'wide.png is left out: it is 8001 × 1 pixels, and the limit is 8000 a side.',
  ]);
});

it('takes at most 20 images and 15 MB, and still takes a small one after a large one', async () => {
  const numbered = (list) => Object.fromEntries(list.map((bytes, n) => [`${10 + n}.png`, bytes]));
  const { images, leftOut } = await withDesigns(
    numbered([...Array(5).fill(padded(3_700_000)), ...Array(17).fill(IMAGES.png)]),
  );
  expect(images).toHaveLength(20);
  expect(Math.max(...images.map(({ base64 }) => base64.length))).toBeLessThan(5_000_000);
  expect(leftOut).toEqual([
    '14.png is left out: the images together are over the limit of 15 MB.',
    '31.png is left out: at most 20 images are read.',
  ]);
});
