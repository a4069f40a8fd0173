import type { BrowserContext, Page } from 'playwright-core';

const MOST_POPUPS = 4;

const BLANK = 'about:blank';
const ERROR_PAGE = 'chrome-error://chromewebdata/';

const isAllowed = (url: string) => /^https?:\/\//.test(url) || [BLANK, ERROR_PAGE].includes(url);

/** A pane's page, with the popups that cover it until they close. Each is kept to the web. */
export class Pages {
  readonly #popups: Page[] = [];
  /** What each was last asked to load, which an error page does not tell. */
  readonly #asked = new WeakMap<Page, string>();

  constructor(
    context: BrowserContext,
    private readonly first: Page,
    private readonly changed: () => void,
  ) {
    this.#watch(first);
    context.on('page', (popup) => {
      if (this.#popups.length >= MOST_POPUPS || !isAllowed(popup.url())) return dismiss(popup);
      this.#popups.push(popup);
      popup.once('close', () => {
        this.#popups.splice(this.#popups.indexOf(popup), 1);
        changed();
      });
      this.#watch(popup);
      changed();
    });
  }

  get top(): Page {
    return this.#popups.at(-1) ?? this.first;
  }

  addressOf(page: Page): string {
    return page.url() === ERROR_PAGE ? (this.#asked.get(page) ?? BLANK) : page.url();
  }

  /** Back from where a popup began is the page that opened it. */
  async back(): Promise<void> {
    const { top } = this;
    const from = top.url();
    const loaded = await top.goBack({ waitUntil: 'commit' });
    if (top !== this.first && !loaded && top.url() === from) await top.close();
  }

  #watch(page: Page): void {
    page.on('request', (request) => {
      if (!request.isNavigationRequest() || !isAllowed(request.url())) return;
      if (request.frame() === page.mainFrame()) this.#asked.set(page, request.url());
    });
    // Chromium keeps the web from its own pages and from files, but not from a `blob:` address.
    page.on('framenavigated', () => {
      if (isAllowed(page.url())) return this.changed();
      if (page === this.first) page.goto(BLANK).catch(() => undefined);
      else dismiss(page);
    });
    page.on('load', this.changed);
    // Listening is what keeps Chromium from offering the host's files.
    page.on('filechooser', () => undefined);
  }
}

const dismiss = (page: Page) => void page.close().catch(() => undefined);
