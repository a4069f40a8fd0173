// What a check imports as `$BLOOM_BROWSER`. Outside Bloom it needs the package playwright-core.
import { mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { chromium } from 'playwright-core';

const WAIT_MS = 10_000;

let pages = 0;

/** Opens `url` in a new Chromium, gives `use` its Playwright page, and keeps a screenshot of how that ends. */
export async function withPage(
  url,
  use,
  { viewport = { width: 1280, height: 800 }, ...options } = {},
) {
  const { BLOOM_CHROMIUM: executablePath, BLOOM_EVIDENCE: evidence } = process.env;
  const check = basename(process.argv[1] ?? 'page').replace(/\.\w+$/, '');
  const name = ++pages > 1 ? `${check}-${pages}.png` : `${check}.png`;
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage({ viewport, ...options });
    page.setDefaultTimeout(WAIT_MS);
    page.on('pageerror', (error) => console.log(`The page threw: ${error.message}`));
    try {
      await page.goto(url);
      return await use(page);
    } finally {
      if (evidence) {
        mkdirSync(evidence, { recursive: true });
        // A page that has crashed must not hide why the check failed.
        await page
          .screenshot({ path: join(evidence, name), fullPage: true })
          .catch((error) => console.log(`There is no screenshot: ${error.message}`));
      }
    }
  } finally {
    await browser.close();
  }
}
