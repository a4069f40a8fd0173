import { imageMeta } from 'image-meta';
import { expect, it } from 'vitest';
import { drawWireframe } from './wireframes.ts';

const svg = (box, content = '<rect width="9" height="9"/>') =>
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${box}">${content}</svg>`;

it.each([
  ['0 0 400 300', 818],
  ['0 0 1 9000', 2104],
  ['-5 -5 1e+21 1', 304],
])('draws the box %s as a PNG that Telegram takes for a photo', async (box, height) => {
  const picture = await drawWireframe('A: <Tea & cake>\0', svg(box));
  expect(imageMeta(picture)).toMatchObject({ type: 'png', width: 1000, height });
});

it('draws words, in whatever font they ask for', async () => {
  const draw = (words) =>
    drawWireframe('A', svg('0 0 99 40', `<text y="20" font-family="No Such">${words}</text>`));
  // A font that lacked them would draw one and the same box for each.
  const pictures = await Promise.all(['', 'a', 'ж', '→', '✓'].map(draw));
  expect(new Set(pictures.map((each) => each.toString('hex'))).size).toBe(5);
});
