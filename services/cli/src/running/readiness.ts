import type { EventLog, Running } from '@bloom/event-log';
import type { ServiceName } from './services.ts';

/** Whether each service of a process can do its work now. */
export class Readiness {
  readonly #started = new Map<ServiceName, { log: EventLog; running: Running }>();

  constructor(private readonly stopping: AbortSignal) {}

  started(name: ServiceName, log: EventLog, running: Running): void {
    this.#started.set(name, { log, running });
  }

  /** Null when it is ready. */
  obstacleOf(name: ServiceName): string | null {
    const service = this.#started.get(name);
    if (this.stopping.aborted) return 'stopping';
    if (!service) return 'starting, or waiting for NATS';
    if (!service.log.connected) return 'NATS is away';
    return service.running.obstacle?.() ?? null;
  }
}
