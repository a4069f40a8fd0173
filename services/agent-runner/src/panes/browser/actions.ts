import type { BrowserAction } from '@bloom/contracts';
import type { Page } from 'playwright-core';
import type { Pages } from './pages.ts';

const LOAD_MS = 20_000;
const ERROR_PAGE_MS = 5000;
const SCROLL_MS = 500;

const side = (pixels: number) => Math.min(Math.max(pixels, 200), 3840);

export async function perform(pages: Pages, act: BrowserAction): Promise<void> {
  const page = pages.top;
  const commit = { waitUntil: 'commit' } as const;
  switch (act.action) {
    case 'go':
      return navigate(page, () => page.goto(act.url, commit));
    case 'reload':
      return navigate(page, () => page.reload(commit));
    case 'back':
      return navigate(page, () => pages.back());
    case 'forward':
      return navigate(page, () => page.goForward(commit));
    case 'resize':
      return page.setViewportSize({ width: side(act.width), height: side(act.height) });
    case 'scroll':
      await page.mouse.wheel(act.x, act.y);
      return drawn(page);
    case 'click':
      return page.mouse.click(act.x, act.y);
    case 'type':
      // One character is a key, which the page may listen for. More is a paste.
      return act.text.length > 1
        ? page.keyboard.insertText(act.text)
        : page.keyboard.type(act.text);
    case 'press':
      return page.keyboard.press(act.key);
  }
}

async function navigate(page: Page, start: () => Promise<unknown>): Promise<void> {
  let arrive = () => {};
  const arrived = new Promise<void>((resolve) => (arrive = resolve));
  page.once('domcontentloaded', arrive);
  try {
    await start();
    // A page that is slow to finish is still there to be seen.
    await page.waitForLoadState('domcontentloaded', { timeout: LOAD_MS }).catch(() => undefined);
  } catch (error) {
    // Chromium's error page comes after the failure, and would cut the next navigation short.
    if (/net::ERR_(?!ABORTED)/.test(String(error))) await atMost(ERROR_PAGE_MS, arrived);
    throw error;
  } finally {
    page.off('domcontentloaded', arrive);
  }
}

/** A wheel's turn takes effect with the next frames. */
function drawn(page: Page): Promise<void> {
  const frames = 'new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))';
  return atMost(SCROLL_MS, page.evaluate(frames));
}

function atMost(ms: number, work: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      resolve();
    };
    const timer = setTimeout(done, ms);
    work.then(done, done);
  });
}
