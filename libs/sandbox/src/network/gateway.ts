import { lookup } from 'node:dns';
import type { Server as WebServer } from 'node:http';
import type { LookupFunction, Socket } from 'node:net';
import {
  connectViaParentProxy,
  dialDirect,
  type ResolvedParentProxy,
  resolveParentProxy,
  selectParentProxyUrl,
  shouldBypassParentProxy,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js';
import { asGrant, guardOf, type Rule, ruleFor, WEB_PORTS } from './rules.ts';

const LOOPBACK = [
  { address: '127.0.0.1', family: 4 },
  { address: '::1', family: 6 },
];

/** The owner's proxy, as the variables of a shell name it. */
export function ownersProxy(env: NodeJS.ProcessEnv): ResolvedParentProxy | undefined {
  const read = (name: string) => env[name] || env[name.toUpperCase()] || '';
  const [http, https] = [read('http_proxy'), read('https_proxy')];
  return resolveParentProxy({ http, https, noProxy: read('no_proxy') });
}

/** The one way out of a workspace's network. It connects to what the rules allow, and reports the rest. */
export class Gateway {
  constructor(
    private readonly rules: () => readonly Rule[],
    private readonly refused: (destination: string) => void,
    private readonly parentProxy: ResolvedParentProxy | undefined,
  ) {}

  async connect(host: string, port: number): Promise<Socket> {
    if (!this.#admits(host, port)) throw new Error(`${asGrant(host, port)} is not granted.`);
    const parent = this.parentProxy;
    // Proxies carry the web. A database's client, in the owner's shell too, goes around them.
    const isProxied = parent && WEB_PORTS.includes(port) && !shouldBypassParentProxy(parent, host);
    const proxy = isProxied && selectParentProxyUrl(parent, { isHttps: port === 443 });
    return proxy
      ? connectViaParentProxy(proxy, host, port)
      : dialDirect(host, port, this.#lookupFor(port));
  }

  /** An HTTP proxy under the same rules. It does not listen: hand it connections. */
  async proxy(): Promise<WebServer> {
    // Slow to load, and most workspaces on Linux need none.
    const { createHttpProxyServer } =
      await import('@anthropic-ai/sandbox-runtime/dist/sandbox/http-proxy.js');
    return createHttpProxyServer({
      filter: (port, host) => this.#admits(host, port),
      lookupFor: (port) => this.#lookupFor(port),
      parentProxy: this.parentProxy,
    });
  }

  #admits(host: string, port: number): boolean {
    const rule = ruleFor(this.rules(), host, port);
    if (!rule) this.refused(asGrant(host, port));
    return rule !== undefined;
  }

  #lookupFor(port: number): LookupFunction {
    return (host, options, answer) => {
      // Some systems name only one of loopback's two addresses, and a server may have the other.
      if (host === 'localhost') return answer(null, LOOPBACK);
      const rule = ruleFor(this.rules(), host, port);
      const guard = guardOf(rule ?? { host, isUsual: true });
      (guard?.lookupFor(port) ?? lookup)(host, options, (error, ...found) => {
        if (error?.code === 'ERR_SRT_RESOLVED_ADDRESS_DENIED') this.refused(asGrant(host, port));
        answer(error, ...found);
      });
    };
  }
}
