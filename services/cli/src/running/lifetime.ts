import { isRestoring, unfinishedRestore } from '@bloom/backup';
import {
  connectLog,
  type EventLog,
  onNewerLog,
  persist,
  requireKnownLog,
  type Running,
} from '@bloom/event-log';
import { proxyProblems, routeThroughProxies } from '@bloom/network';
import { type Environment, natsAccess } from '@bloom/settings';
import type { Logger } from 'pino';
import { CliError, EXIT } from '../terminal/errors.ts';
import { Readiness } from './readiness.ts';
import { type ServiceName, services, STOP_MS } from './services.ts';

/** The life of a server process: what it has started, and how all of that ends. */
export class Lifetime {
  readonly #stops: (() => unknown)[] = [];
  readonly #asked = new AbortController();
  /** Aborts when the process is asked to stop. */
  readonly signal = this.#asked.signal;
  readonly readiness = new Readiness(this.signal);
  readonly #ended = new Promise((resolve) => this.signal.addEventListener('abort', resolve));
  /** Why the process stops, where nobody asked it to. */
  #failure?: Error;

  /** `drainMs` is how long the operator lets work go on, beyond the usual time to stop. */
  constructor(
    readonly logger: Logger,
    private readonly drainMs = 0,
  ) {
    for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => this.#ask(name));
    // A warning of Node's or a library's may meet a full disk there.
    process.stderr.on('error', () => undefined);
    // What was acknowledged is in the log, so ending is safer than going on in an unknown state.
    process.on('uncaughtException', (err) => this.#abandon('Crashed', err));
  }

  /** Things are stopped in the reverse of the order in which they were added. */
  onStop(stop: () => unknown): void {
    this.#stops.push(stop);
  }

  /** Starts a service on a connection of its own. */
  async startService(name: ServiceName, env: Environment, url: string) {
    const logger = this.logger.child({ service: name });
    const [service, log] = await Promise.all([
      services[name](),
      connectLog({ ...natsAccess(env, url), name, logger, signal: this.signal }),
    ]);
    this.onStop(() => log.close());
    await this.#checkStore(log, env);
    const running: Running & { url?: string } = await service
      .start({ env, log, logger })
      .catch((error: unknown) => Promise.reject(explained(error)));
    this.onStop(() => running.stop());
    this.readiness.started(name, log, running);
    return { log, url: running.url };
  }

  /** Starts, stays until a signal comes, stops what was started, and exits. */
  async run(start: () => Promise<void>): Promise<never> {
    try {
      for (const problem of proxyProblems()) this.logger.warn(problem);
      await routeThroughProxies();
      await start();
      await this.#ended;
    } catch (err) {
      if (!this.signal.aborted) {
        this.logger.error({ err }, 'Could not start');
        await this.#stop();
        throw err;
      }
    }
    await this.#stop();
    if (this.#failure) throw this.#failure;
    this.logger.info('Stopped');
    process.exit(EXIT.done);
  }

  /** No service runs on half a restore, nor goes on with a log that it would misread. */
  async #checkStore(log: EventLog, env: Environment): Promise<void> {
    onNewerLog(log, (error) => {
      if (this.signal.aborted) return;
      this.#failure = error;
      this.logger.fatal(error.message);
      this.#ask(error.name);
    });
    const trying = { logger: log.logger, signal: this.signal, doing: 'check the log' };
    if (await persist(trying, () => isRestoring(log, env.BLOOM_HOME))) throw unfinishedRestore();
    await persist(trying, () => requireKnownLog(log));
  }

  #ask(signal: string): void {
    if (this.signal.aborted) {
      if (signal === 'SIGINT') this.#abandon('Interrupted again; not waiting for the services');
      return;
    }
    this.logger.info({ signal }, 'Stopping');
    this.#asked.abort();
    setTimeout(
      () => this.#abandon('The services did not stop in time'),
      STOP_MS + this.drainMs,
    ).unref();
  }

  async #stop(): Promise<void> {
    for (const stop of this.#stops.splice(0).reverse()) {
      try {
        await stop();
      } catch (err) {
        this.logger.error({ err }, 'Something did not stop cleanly');
      }
    }
  }

  #abandon(why: string, err?: Error): never {
    this.logger.fatal({ err }, why);
    process.exit(EXIT.failed);
  }
}

function explained(cause: unknown): Error {
  const { code, syscall, address, port } = cause as Record<string, string | undefined>;
  const another =
    'Choose another with `bloom up --port N`, or with BLOOM_PORT; 0 picks a free one.';
  const advice: Record<string, string> = {
    EADDRINUSE: `Port ${port} of ${address} is taken by another program. ${another}`,
    EACCES: `This user may not listen on port ${port}. ${another}`,
    EADDRNOTAVAIL: `${address} is not an address of this machine. Mend or unset BLOOM_HOST.`,
  };
  const message = syscall === 'listen' && advice[code ?? ''];
  return message ? new CliError(message, EXIT.failed, { cause }) : (cause as Error);
}
