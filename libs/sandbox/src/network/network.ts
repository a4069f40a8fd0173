import { setMaxListeners } from 'node:events';
import type { Server as WebServer } from 'node:http';
import { isIP } from 'node:net';
import { CERTIFICATE_CHECKER, parseDestination } from '@bloom/contracts';
import type { Reach } from '../command.ts';
import { isSeatbelt } from '../confine.ts';
import type { Variables } from '../environment.ts';
import { LoopbackPorts } from '../seatbelt/ports.ts';
import { Forwarding, RESOLVER_FILES } from './forwarding.ts';
import { Gateway, ownersProxy } from './gateway.ts';
import { type Namespace, openNamespace } from './namespace.ts';
import { type Publishing, publishServers } from './publishing.ts';
import { portsOf, type Rule, ruleFor, USUAL_RULES } from './rules.ts';
import { type Served, serve } from './sockets.ts';
import { BACKGROUND_HOST } from './usual-hosts.ts';

/** Java otherwise reaches 127.0.0.1 by an IPv6 address that Seatbelt does not take for loopback. */
const JAVA_ON_IPV4 = '-Djava.net.preferIPv4Stack=true';

/** One sandbox's part in a network: what it was granted, and who hears of a refusal. */
export interface Member {
  rules: Rule[];
  /** Its living processes, whose servers stay open to the network's other programs. */
  pids(): Promise<number[]>;
  refused(destination: string): void;
}

export interface NetworkOptions {
  /** As in `SandboxOptions`. Null leaves programs the machine's network, whole. */
  confiner: string | null;
  /** The variables that name the owner's proxy. */
  env: NodeJS.ProcessEnv;
}

/**
 * What the programs of one workspace can reach: the usual hosts, and what its members were granted.
 * On Linux it is a network of its own. On macOS it is the machine's loopback, with a proxy there.
 */
export class Network {
  readonly #members = new Set<Member>();
  readonly #closing = new AbortController();
  readonly #ownPorts = new Set<number>();
  readonly #gateway: Gateway;
  readonly #forwarding: Forwarding | undefined;
  readonly #needsProxy: boolean;
  #proxy: Promise<void> | undefined;
  #proxyPort: number | undefined;
  /** For where it has no namespace. */
  readonly #loopback = new LoopbackPorts();

  private constructor(
    /** Nothing is closed: there is no sandbox, or the owner granted every host. */
    readonly isOpen: boolean,
    private readonly namespace: Namespace | undefined,
    env: NodeJS.ProcessEnv,
  ) {
    const [parent, { signal }] = [ownersProxy(env), this.#closing];
    setMaxListeners(0, signal);
    this.#gateway = new Gateway(this.#rules, this.#refused, parent);
    this.#forwarding = namespace && new Forwarding(namespace, this.#gateway, signal);
    // Proxy variables change how test suites behave, so they are set only where they must be.
    this.#needsProxy = !namespace || parent !== undefined;
  }

  static async open({ confiner, env }: NetworkOptions): Promise<Network> {
    if (!confiner) return new Network(true, undefined, {});
    const namespace = isSeatbelt(confiner) ? undefined : await openNamespace(confiner);
    const network = new Network(false, namespace, env);
    await network.#forwarding
      ?.resolveNames(network.#rules, network.#refused)
      .catch((error: unknown) => {
        network.close();
        throw error;
      });
    return network;
  }

  /** Whether its programs have the machine's ports, and so can be in each other's way. */
  get sharesPorts(): boolean {
    return !this.namespace;
  }

  /** Call it again when the member's rules have grown. */
  async admit(member: Member): Promise<void> {
    if (this.isOpen) return;
    this.#members.add(member);
    const pids = async () =>
      (await Promise.all([...this.#members].map((one) => one.pids()))).flat();
    if (!this.namespace) await this.#loopback.look(pids);
    await this.#forwarding?.openMachinePorts(member.rules);
    // An address needs no name looked up, so only a proxy can lead to it.
    const byAddress = member.rules.some(({ host }) => isIP(host) && !host.startsWith('127.'));
    if (this.#needsProxy || byAddress) await (this.#proxy ??= this.#startProxy());
  }

  dismiss(member: Member): void {
    this.#members.delete(member);
  }

  reachesMachinePort(port: number): boolean {
    const { reach } = this;
    if (reach.kind === 'loopback') return !reach.closedPorts.includes(port);
    return reach.kind === 'all' || ruleFor(this.#rules(), 'localhost', port) !== undefined;
  }

  get reach(): Reach {
    if (this.isOpen) return { kind: 'all' };
    if (this.namespace) return { kind: 'own', enter: this.namespace.enter, files: RESOLVER_FILES };
    const granted = this.#rules().flatMap((rule) =>
      rule.host === 'localhost' ? portsOf(rule) : [],
    );
    const closedPorts = this.#loopback.closed.filter((port) => !granted.includes(port));
    const checksCertificates = this.#rules().some(({ host }) => host === CERTIFICATE_CHECKER);
    return { kind: 'loopback', closedPorts, checksCertificates };
  }

  /** These take the place of the owner's proxy variables. */
  get variables(): Variables {
    if (!this.#proxyPort) return {};
    const [url, direct] = [`http://127.0.0.1:${this.#proxyPort}`, 'localhost,127.0.0.1,::1'];
    const ofJava = ['http', 'https'].map(
      (scheme) => `-D${scheme}.proxyHost=127.0.0.1 -D${scheme}.proxyPort=${this.#proxyPort}`,
    );
    return {
      ...{ HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: direct },
      ...{ http_proxy: url, https_proxy: url, no_proxy: direct },
      // These follow no proxy unless told to. On Linux they need none.
      ...(!this.namespace && {
        ...{ NODE_USE_ENV_PROXY: '1', YARN_HTTP_PROXY: url, YARN_HTTPS_PROXY: url },
        JAVA_TOOL_OPTIONS: `${ofJava.join(' ')} -Daether.connector.http.useSystemProperties=true ${JAVA_ON_IPV4}`,
      }),
    };
  }

  /** Serves on a free port of 127.0.0.1, as this network's programs see it. */
  async serve(web: WebServer): Promise<Served> {
    const listening = this.namespace?.open('listen', '127.0.0.1', 0) ?? this.#loopback.listen();
    const served = serve(await listening, (client) => web.emit('connection', client));
    this.#ownPorts.add(served.port);
    this.#closing.signal.addEventListener('abort', () => served.close());
    return served;
  }

  /** Lets the owner open this network's servers from their own browser, until it closes. */
  publish(publishing: Publishing): void {
    if (!this.namespace) return;
    const isBlooms = (port: number) => this.#ownPorts.has(port) || this.#forwarding?.forwards(port);
    const portsFor = (port: number) => (isBlooms(port) ? [] : publishing.portsFor(port));
    void publishServers(this.namespace, { ...publishing, portsFor }, this.#closing.signal);
  }

  close(): void {
    this.#closing.abort();
    this.namespace?.close();
    this.#loopback.release();
  }

  async #startProxy(): Promise<void> {
    this.#proxyPort = (await this.serve(await this.#gateway.proxy())).port;
  }

  #rules = (): Rule[] => [...[...this.#members].flatMap(({ rules }) => rules), ...USUAL_RULES];

  /** A program chose these words, so only a plain host is passed on. */
  #refused = (destination: string): void => {
    if (!/^[\w.:[\]-]+$/.test(destination) || !parseDestination(destination)) return;
    if (BACKGROUND_HOST.test(destination)) return;
    for (const member of this.#members) member.refused(destination.toLowerCase());
  };
}
