import { networkAsset } from '../assets.ts';
import type { Gateway } from './gateway.ts';
import { answerNames, loopbackNames } from './names.ts';
import type { Namespace } from './namespace.ts';
import { covers, portsOf, type Rule } from './rules.ts';
import { forward, serve } from './sockets.ts';

/** Only a wildcard's names can come near it. */
const MAX_NAMES = 1000;

/** What programs in such a network see in place of the machine's files. */
export const RESOLVER_FILES = {
  '/etc/hosts': networkAsset('hosts'),
  '/etc/resolv.conf': networkAsset('resolv.conf'),
};

/**
 * Makes the allowed hosts appear in an empty network, so that a program needs to know of no proxy.
 * Each name resolves to a loopback address of its own, where Bloom listens and forwards.
 */
export class Forwarding {
  readonly #addresses = new Map<string, string>();
  readonly #forwards = new Map<string, Promise<void>>();
  readonly #loopback = loopbackNames();

  constructor(
    private readonly namespace: Namespace,
    private readonly gateway: Gateway,
    private readonly signal: AbortSignal,
  ) {}

  async resolveNames(rules: () => readonly Rule[], refused: (name: string) => void) {
    const socket = await this.namespace.open('bind', '127.0.0.1', 53);
    this.#atEnd(() => socket.close());
    answerNames(socket, async (name) => {
      if (this.#isLoopback(name)) return '127.0.0.1';
      const ports = rules().flatMap((rule) => (covers(rule, name) ? portsOf(rule) : []));
      const address = ports.length > 0 ? this.#addressOf(name) : undefined;
      if (!address) refused(name);
      else await Promise.all(ports.map((port) => this.#forward(address, name, port)));
      return address ?? null;
    });
  }

  /** No name is looked up before a program connects to loopback, so these ports open at once. */
  async openMachinePorts(rules: readonly Rule[]): Promise<void> {
    const forwards = rules
      .filter(({ host }) => this.#isLoopback(host) || /^127(\.\d+){3}$/.test(host))
      .flatMap((rule) => portsOf(rule).map((port) => ({ host: rule.host, port })))
      .flatMap(({ host, port }) =>
        (this.#isLoopback(host) ? ['127.0.0.1', '::1'] : [host]).map((address) =>
          this.#forward(address, host, port),
        ),
      );
    await Promise.all(forwards);
  }

  forwards = (port: number) => this.#forwards.has(`127.0.0.1 ${port}`);

  #isLoopback = (name: string) => this.#loopback.has(name) || name.endsWith('.localhost');

  #addressOf(name: string): string | undefined {
    const count = this.#addresses.size;
    if (!this.#addresses.has(name) && count < MAX_NAMES)
      this.#addresses.set(name, `127.77.${Math.floor(count / 250)}.${(count % 250) + 1}`);
    return this.#addresses.get(name);
  }

  #forward(address: string, host: string, port: number): Promise<void> {
    const key = `${address} ${port}`;
    const opened =
      this.#forwards.get(key) ??
      this.namespace.open('listen', address, port).then(
        (server) => {
          const served = serve(server, (client) =>
            forward(client, this.gateway.connect(host, port)),
          );
          this.#atEnd(() => served.close());
        },
        // A program of the workspace has that port, or the machine has no IPv6.
        () => void this.#forwards.delete(key),
      );
    this.#forwards.set(key, opened);
    return opened;
  }

  #atEnd(close: () => void): void {
    if (this.signal.aborted) close();
    else this.signal.addEventListener('abort', close);
  }
}
