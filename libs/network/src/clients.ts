// Node 20 follows no proxy variable, and later versions do so only when asked and only in part.
// The libraries load on demand, so that those with no proxy pay nothing.
import type { Agent, ClientRequest, RequestOptions } from 'node:http';
import type { HttpsProxyAgent as Tunneller } from 'https-proxy-agent';
import type { Dispatcher } from 'undici';
import { proxyRefusal } from './advice.ts';
import { namesProxy, proxyFor } from './proxies.ts';

type Connecting = Parameters<Tunneller<string>['connect']>;

async function tunnelling(): Promise<(proxy: URL) => Agent> {
  const { HttpsProxyAgent } = await import('https-proxy-agent');
  /** Its parent passes a refusal off as the server's answer, so a 403 would blame the token. */
  class Tunnel extends HttpsProxyAgent<string> {
    override async connect(...[request, options]: Connecting) {
      let status = 0;
      request.once(
        'proxyConnect',
        (answer: { statusCode: number }) => (status = answer.statusCode),
      );
      const socket = await super.connect(request, options);
      if (status !== 200) throw new Error(proxyRefusal(status));
      return socket;
    }
  }
  return (proxy) => new Tunnel(proxy, { keepAlive: true });
}

/** For a client that is built on `node:http`. Undefined where it is to connect directly. */
export async function agentFor(url: string | URL): Promise<Agent | undefined> {
  const proxy = proxyFor(url);
  return proxy ? (await tunnelling())(proxy) : undefined;
}

/** For a client that is built on undici. Undefined where no proxy is set. */
export async function proxyDispatcher(): Promise<Dispatcher | undefined> {
  if (!namesProxy()) return undefined;
  const { Agent, Pool, ProxyAgent } = await import('undici');
  return new Agent({
    factory(origin, options) {
      const proxy = proxyFor(origin);
      if (!proxy) return new Pool(origin, options);
      // Proxies commonly allow a tunnel to port 443 alone, so plain HTTP is not put through one.
      return new ProxyAgent({ uri: proxy.href, proxyTunnel: false });
    },
  });
}

/**
 * Discord's client takes no agent, and `ws` passes over Node's global one. The only way in is the
 * request by which `ws` opens a connection.
 */
async function routeWebSockets(): Promise<void> {
  const [{ default: https }, through] = await Promise.all([import('node:https'), tunnelling()]);
  const request = https.request as (...args: unknown[]) => ClientRequest;
  https.request = (first: unknown, ...rest: unknown[]) => {
    const { agent, headers = {}, host, port } = first as RequestOptions;
    const opensSocket = !agent && 'Sec-WebSocket-Key' in headers && !host?.includes(':');
    const proxy = opensSocket && proxyFor(`wss://${host}:${port}`);
    const options = proxy ? { ...(first as object), agent: through(proxy) } : first;
    return request(options, ...rest);
  };
}

async function route(): Promise<void> {
  const dispatcher = await proxyDispatcher();
  if (!dispatcher) return;
  (await import('undici')).setGlobalDispatcher(dispatcher);
  await routeWebSockets();
}

let routed: Promise<void> | undefined;

/** Has `fetch` and WebSockets, in all of this process, follow the proxy variables. */
export const routeThroughProxies = () => (routed ??= route());
