import { test } from 'node:test';
import { control, eventually, openList, press, shows, type } from '../../drivers/page.js';

async function searchFor(text) {
  const page = await openList([
    [2, 'Crème fraîche', true],
    [1, 'Milk (oat)'],
    [6, 'Eggs', true],
    [1, 'Jam'],
  ]);
  const search = await control('searchbox', 'Search');
  await search.fill(text);
  const says = (words) => eventually(() => page.getByText(words).first().isVisible(), true);
  return { page, search, says };
}

test('R1: ignores case, accents and spaces', async () => {
  await searchFor(' CREME ');
  await shows('2 x Crème fraîche, bought');
});

test('R1: searches names alone, as plain text', async () => {
  const { search } = await searchFor('(');
  await shows('1 x Milk (oat)');
  await search.fill('6');
  await shows();
});

test('R2: clears only the bought items that are in sight', async () => {
  const { page } = await searchFor('egg');
  await shows('6 x Eggs, bought');
  await press('Clear bought');
  await shows();
  await page.reload();
  await shows('2 x Crème fraîche, bought', '1 x Milk (oat)', '1 x Jam');
});

test('R3: counts the whole list', async () => {
  const { says } = await searchFor('jam');
  await shows('1 x Jam');
  await says('2 left to buy');
});

test('R4: shows what was typed as text', async () => {
  const { says } = await searchFor('<b>tea</b>');
  await says('Nothing matches "<b>tea</b>"');
});

test('R5: empties the search for a typed item and for a pasted one', async () => {
  const { search } = await searchFor('egg');
  await type('Item', 'Tea');
  await press('Add');
  await eventually(() => search.inputValue(), '');
  await search.fill('egg');
  await type('Paste a list', '3 x Pears');
  await press('Add all');
  await shows(
    '2 x Crème fraîche, bought',
    '1 x Milk (oat)',
    '6 x Eggs, bought',
    '1 x Jam',
    '1 x Tea',
    '3 x Pears',
  );
});
