import { aggregates, type Event, type PaneSite, panesOf, RefusalError } from '@bloom/contracts';
import { followLog } from '@bloom/event-log';
import { hostsOf } from '../places/networks.ts';
import type { Place } from '../places/places.ts';
import type { Runner } from '../runner.ts';

export interface PaneMaker<T> {
  /** In the plural. */
  name: string;
  /** On one host. */
  most: number;
  /** Its clean-up goes with `place`. It may `close` itself, and is made anew when next wanted. */
  make(site: PaneSite, place: Place, close: () => void): Promise<T>;
}

/** What runs behind the panes of one kind, each from its first use until the log says it closed. */
export class OpenPanes<T> {
  readonly #open = new Map<string, Promise<T>>();

  constructor(
    private readonly runner: Runner,
    private readonly stopping: AbortSignal,
    private readonly maker: PaneMaker<T>,
  ) {}

  async of(site: PaneSite): Promise<T> {
    this.stopping.throwIfAborted();
    const key = JSON.stringify([site.project, site.workspace.id, site.pane]);
    const known = this.#open.get(key);
    if (known) return known;

    const { most, name } = this.maker;
    if (this.#open.size >= most) {
      throw new RefusalError('conflict', `A host may have ${most} ${name} open. Close one.`);
    }
    const forget = () => this.#open.get(key) === made && this.#open.delete(key);
    const made: Promise<T> = this.#keep(site, forget);
    this.#open.set(key, made);
    return made;
  }

  #keep(site: PaneSite, forget: () => void): Promise<T> {
    const { places, logger } = this.runner;
    const closing = new AbortController();
    const close = () => closing.abort(new RefusalError('conflict', 'The pane has closed.'));

    return new Promise((resolve, reject) => {
      const visit = places.visit(site.workspace.id, closing.signal, async (place) => {
        place.signal.addEventListener('abort', forget);
        resolve(await this.maker.make(site, place, close));
        await this.#untilClosed(site, place).finally(close);
      });
      visit.catch((err: Error) => {
        forget();
        reject(err);
        if (!(err instanceof RefusalError)) logger.warn({ err, pane: site.pane }, 'A pane failed');
      });
    });
  }

  async #untilClosed(site: PaneSite, place: Place): Promise<void> {
    const { signal } = place;
    const from = { aggregate: aggregates.project(site.project), after: site.position, signal };
    for await (const { events } of followLog(this.runner.log, from)) {
      if (events.some((event) => closes(event, site))) return;
      const configured = events.findLast((event) => event.type === 'ProjectConfigured');
      const source = configured?.data.repos.find(({ name }) => name === site.repo.name);
      if (source) await place.regrant?.(hostsOf({ ...site.repo, grants: source.grants }));
    }
  }
}

function closes({ type, data }: Event, { workspace, pane }: PaneSite): boolean {
  switch (type) {
    case 'LayoutChanged':
      return data.workspace === workspace.id && !panesOf(data.layout).some(({ id }) => id === pane);
    case 'WorkspaceArchived':
    case 'WorkspaceLost':
      return data.workspace === workspace.id;
    default:
      return type === 'ProjectDeleted';
  }
}
