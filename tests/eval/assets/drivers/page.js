import assert from 'node:assert/strict';
import { once } from 'node:events';
import { after } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { chromium } from 'playwright-core';
import which from 'which';

const PATIENCE_MS = 10_000;

const { createSite } = await import(pathToFileURL('site.js'));
const server = createSite();
await once(server.listen(0, '127.0.0.1'), 'listening');
const browser = await chromium.launch({ executablePath: await which('chromium') });
const page = await browser.newPage();
page.setDefaultTimeout(PATIENCE_MS);
after(async () => {
  await browser.close();
  server.close().closeAllConnections();
});

/** The page, with a list as the untouched page stores it. Each item is `[quantity, name, bought]`. */
export async function openList(rows) {
  const items = rows.map(([quantity, name, bought = false]) => ({
    id: name,
    name,
    quantity,
    bought,
  }));
  await page.goto(`http://127.0.0.1:${server.address().port}`);
  await page.evaluate((stored) => {
    localStorage.clear();
    sessionStorage.clear();
    localStorage.setItem('shopping-list', stored);
  }, JSON.stringify(items));
  await page.reload();
  return page;
}

/** The page draws itself as it loads, so a control that is missing then is not waited for. */
export async function control(role, name) {
  const found = page.getByRole(role, { name, exact: true });
  assert.equal(await found.count(), 1, `The page should have one ${role} named "${name}"`);
  return found;
}

export const press = async (name) => (await control('button', name)).click();

export const type = async (name, text) => (await control('textbox', name)).fill(text);

export async function eventually(read, expected) {
  const end = Date.now() + PATIENCE_MS;
  while (!isDeepStrictEqual(await read(), expected) && Date.now() < end) await delay(20);
  assert.deepEqual(await read(), expected);
}

/** The rows in sight, such as `2 x Milk` and `1 x Bread, bought`. */
export const shows = (...expected) =>
  eventually(
    () =>
      page
        .getByRole('list', { name: 'To buy' })
        .getByRole('checkbox')
        .evaluateAll((boxes) =>
          boxes.map((box) => box.labels[0].textContent.trim() + (box.checked ? ', bought' : '')),
        ),
    expected,
  );
