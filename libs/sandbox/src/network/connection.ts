import { machinePorts } from './listeners.ts';
import type { Member, Network } from './network.ts';
import { type Relay, relayServer } from './relay.ts';
import { loopbackPortsIn, rulesFrom } from './rules.ts';
import type { Served } from './sockets.ts';

/** More than any build asks for. Further ones are refused all the same, and not listed. */
const MAX_REFUSALS = 20;

/** One sandbox's use of a network. What it opened there closes when it leaves. */
export class Connection {
  /** What programs tried to reach and could not, as `grants.network` would name it. */
  readonly refusals: string[] = [];
  /** Hears of each refusal once. */
  onRefusal: ((destination: string) => void) | undefined;
  readonly #allowed: string[] = [];
  #granted: readonly string[] = [];
  readonly #relays: Served[] = [];
  readonly #member: Member = {
    rules: [],
    pids: () => this.pids(),
    refused: (destination) => {
      if (this.refusals.includes(destination) || this.refusals.length >= MAX_REFUSALS) return;
      this.refusals.push(destination);
      this.onRefusal?.(destination);
    },
  };

  constructor(
    readonly network: Network,
    private readonly pids: () => Promise<number[]> = () => Promise.resolve([]),
  ) {}

  /** Opens hosts, named as in `grants.network`. */
  allow(destinations: readonly string[]): Promise<void> {
    this.#allowed.push(...destinations);
    return this.grant(this.#granted);
  }

  /** Opens the hosts of the owner's grants, in place of those that it was given before. */
  grant(destinations: readonly string[]): Promise<void> {
    this.#granted = destinations;
    this.#member.rules = rulesFrom([...this.#allowed, ...destinations]);
    const closed = this.refusals.filter((host) => !destinations.includes(host));
    this.refusals.splice(0, Infinity, ...closed);
    return this.network.admit(this.#member);
  }

  /**
   * The machine's own servers that a text names, and that are closed here. A program that tries
   * one is refused by the system, so Bloom learns of it only from what the program prints.
   */
  async closedPortsIn(text: string): Promise<string[]> {
    const named = this.network.isOpen ? [] : loopbackPortsIn(text);
    const listening = named.length > 0 ? await machinePorts() : [];
    return named
      .filter((port) => listening.includes(port) && !this.network.reachesMachinePort(port))
      .map((port) => `localhost:${port}`);
  }

  /** The address at which programs reach `relay.to`. */
  async relay(relay: Relay): Promise<string> {
    const served = await this.network.serve(await relayServer(relay));
    this.#relays.push(served);
    return `http://127.0.0.1:${served.port}`;
  }

  leave(): void {
    for (const served of this.#relays) served.close();
    this.network.dismiss(this.#member);
  }
}
