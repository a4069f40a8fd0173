import { createHash } from 'node:crypto';
import {
  type BrowserAction,
  type HostResult,
  type PaneSite,
  RefusalError,
  WebAddress,
} from '@bloom/contracts';
import type { Connection, Secrets } from '@bloom/sandbox';
import pLimit from 'p-limit';
import type { Page } from 'playwright-core';
import { z } from 'zod';
import { refusalNotice } from '../../places/networks.ts';
import type { Place } from '../../places/places.ts';
import type { Runner } from '../../runner.ts';
import { unlessAborted } from '../../waiting.ts';
import { accessTo } from '../access.ts';
import { Changes } from '../changes.ts';
import { perform } from './actions.ts';
import { reasonOf, startChromium } from './chromium.ts';
import { Pages } from './pages.ts';

const IDLE_MS = 30 * 60_000;
const STEP_MS = 25_000;
/** Longer than any step may take, so only a page that is stuck reaches it. */
const STUCK_MS = 50_000;
const MAX_WAITING_ACTIONS = 100;
const MAX_TEXT_CHARACTERS = 50_000;
const MAX_LABEL_CHARACTERS = 4000;
/** A still page is looked at less and less often. */
const LOOK_MS = { first: 100, last: 1000 };

/** Twice the limit is read, so that a secret across the limit is still known for one. */
const READ_TEXT = `String(document.body?.innerText ?? document.documentElement?.textContent ?? '').trim().slice(0, ${2 * MAX_TEXT_CHARACTERS})`;

/** A browser pane: a Chromium of its own, which closes when it is idle, stuck or has crashed. */
export class Browser {
  readonly #withLock = pLimit(1);
  readonly #idle: NodeJS.Timeout;
  #arrival: Promise<void> | undefined;

  private constructor(
    private readonly pages: Pages,
    private readonly changes: Changes,
    private readonly secrets: Secrets,
    private readonly connection: Connection | undefined,
    private readonly signal: AbortSignal,
    private readonly close: () => void,
    /** Where it opens, unless the first thing asked of it is to go elsewhere. */
    private opensAt: string | undefined,
  ) {
    this.#idle = setTimeout(close, IDLE_MS).unref();
    signal.addEventListener('abort', () => clearTimeout(this.#idle));
  }

  static async open(host: Runner, site: PaneSite, place: Place, close: () => void) {
    const { runner, secrets } = await accessTo(host, site);
    const { context, connection } = await startChromium(runner, place, site.repo);
    context.setDefaultTimeout(STEP_MS);
    const page = context.pages()[0] ?? (await context.newPage());
    page.once('crash', close).once('close', close);
    const changes = new Changes(place.signal);
    const pages = new Pages(context, page, () => changes.announce());
    const url = WebAddress.safeParse(site.url).data;
    return new Browser(pages, changes, secrets, connection, place.signal, close, url);
  }

  async drive(act: BrowserAction | undefined): Promise<HostResult<'DriveBrowser'>> {
    if (act?.action === 'go') this.opensAt = undefined;
    await this.#arrive();
    if (act) await this.#perform(act);
    return this.#look((page) => this.#stateOf(page));
  }

  async view(seen: string | undefined, waitSeconds: number): Promise<HostResult<'ViewBrowser'>> {
    await this.#arrive();
    const deadline = performance.now() + waitSeconds * 1000;
    for (let pause = LOOK_MS.first; ;) {
      const view = await this.#look((page) => this.#viewOf(page));
      if (view.version !== seen) return view;
      const left = deadline - performance.now();
      if (left <= 0) return { ...view, picture: null };
      const changed = await this.changes.within(Math.min(pause, left));
      pause = changed ? LOOK_MS.first : Math.min(pause * 2, LOOK_MS.last);
    }
  }

  async text({ workspace, repo }: PaneSite): Promise<HostResult<'ReadPageText'>> {
    await Promise.all([this.#arrive(), this.secrets.addWorkspace(workspace, repo)]);
    return this.#look(async (page) => {
      const read = z.string().parse(await page.evaluate(READ_TEXT));
      const text = this.secrets.redact(read);
      const cut = Math.max(read.length, text.length) > MAX_TEXT_CHARACTERS;
      return { ...(await this.#stateOf(page)), text: text.slice(0, MAX_TEXT_CHARACTERS), cut };
    });
  }

  /** A server that is not up yet is no failure here: the pane shows Chromium's word for it. */
  #arrive(): Promise<void> {
    const url = this.opensAt;
    this.#arrival ??= url
      ? this.#perform({ action: 'go', url }).catch(() => undefined)
      : Promise.resolve();
    return this.#arrival;
  }

  async #perform(act: BrowserAction): Promise<void> {
    if (this.#withLock.pendingCount >= MAX_WAITING_ACTIONS) {
      throw new RefusalError('conflict', 'The browser is still busy with earlier actions. Wait.');
    }
    const doing = act.action === 'go' ? 'load that address' : `do "${act.action}"`;
    const work = () =>
      perform(this.pages, act).catch(async (error: unknown) => {
        const [host] = act.action === 'go' ? await this.#closedHostsIn(act.url) : [];
        throw host ? new Error(`${reasonOf(error)}. ${refusalNotice(host)}`) : error;
      });
    await this.#withLock(() => this.#attempt(doing, work)).finally(() => this.changes.announce());
  }

  async #closedHostsIn(url: string): Promise<string[]> {
    const { hostname } = new URL(url);
    const refused = this.connection?.refusals.filter((host) => host.split(':')[0] === hostname);
    return [...(refused ?? []), ...((await this.connection?.closedPortsIn(url)) ?? [])];
  }

  /** A look that a navigation or a popup's end cuts short is taken again, at what is there now. */
  #look<T>(look: (page: Page) => Promise<T>): Promise<T> {
    const once = async () => {
      const page = this.pages.top;
      const url = page.url();
      const seen = await look(page);
      if (page.url() !== url) throw new Error('It keeps changing its address.');
      return seen;
    };
    const again = () => this.changes.within(LOOK_MS.first).then(once);
    return this.#attempt('read the page', () => once().catch(again).catch(again));
  }

  async #attempt<T>(doing: string, work: () => Promise<T>): Promise<T> {
    this.signal.throwIfAborted();
    this.#idle.refresh();
    let stuck = false;
    const timer = setTimeout(() => {
      stuck = true;
      this.close();
    }, STUCK_MS);
    try {
      return await unlessAborted(work(), this.signal);
    } catch (error) {
      const reason = stuck ? 'The page stopped answering, and was closed.' : reasonOf(error);
      const message = this.secrets.redact(`The browser could not ${doing}. ${reason}`);
      throw new RefusalError('conflict', message);
    } finally {
      clearTimeout(timer);
    }
  }

  async #stateOf(page: Page) {
    const label = (text: string) => this.secrets.redact(text).slice(0, MAX_LABEL_CHARACTERS);
    const title = await page.title();
    return { url: label(this.pages.addressOf(page)), title: label(title) };
  }

  async #viewOf(page: Page) {
    const bytes = await page.screenshot({ type: 'jpeg', quality: 80, caret: 'initial' });
    const closedHosts = (this.connection?.refusals ?? []).map(this.secrets.redact);
    const state = { ...(await this.#stateOf(page)), closedHosts };
    const version = createHash('sha256').update(JSON.stringify(state)).update(bytes).digest('hex');
    return { ...state, version, picture: { type: 'image/jpeg', base64: bytes.toString('base64') } };
  }
}
