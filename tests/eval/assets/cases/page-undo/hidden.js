import { test } from 'node:test';
import { control, eventually, openList, press, shows, type } from '../../drivers/page.js';

const LIST = [
  [2, 'Milk', true],
  [1, 'Bread'],
  [6, 'Eggs', true],
];
const ALL = ['2 x Milk, bought', '1 x Bread', '6 x Eggs, bought'];

async function open(list = LIST) {
  const page = await openList(list);
  return { page, undo: await control('button', 'Undo') };
}

test('R1: is enabled only while there is something to bring back', async () => {
  const { undo } = await open([[1, 'Bread']]);
  await press('Clear bought');
  await eventually(() => undo.isDisabled(), true);
  await press('Remove Bread');
  await undo.click();
  await eventually(() => undo.isDisabled(), true);
});

test('R2: brings items back to their places, the last one first', async () => {
  const { undo } = await open();
  await press('Remove Milk');
  await press('Remove Bread');
  await undo.click();
  await shows(...ALL.slice(1));
  await undo.click();
  await shows(...ALL);
});

test('R3: undoes the clearing of bought items in one press', async () => {
  const { undo } = await open();
  await press('Clear bought');
  await undo.click();
  await shows(...ALL);
});

test('R4: keeps later changes', async () => {
  const { undo } = await open();
  await press('Remove Milk');
  await type('Item', 'Jam');
  await press('Add');
  await (await control('checkbox', '1 x Bread')).click();
  await undo.click();
  await shows('2 x Milk, bought', '1 x Bread, bought', '6 x Eggs, bought', '1 x Jam');
});

test('R5: saves what it brought back', async () => {
  const { page, undo } = await open();
  await press('Remove Bread');
  await undo.click();
  await shows(...ALL);
  await page.reload();
  await shows(...ALL);
});
