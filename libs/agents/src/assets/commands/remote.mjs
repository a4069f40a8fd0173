// Reaches a repo's remote MCP server, or its HTTP hook, from the commands' sandbox. Were Claude Code
// to connect, it would fill the headers from its own variables, and add the operator's MCP sign-ins.
import { text } from 'node:stream/consumers';
import { EnvHttpProxyAgent, setGlobalDispatcher } from 'undici';

const [kind] = process.argv.slice(2);
const { BLOOM_REMOTE_URL, BLOOM_REMOTE_HEADERS, BLOOM_REMOTE_MORE_HEADERS } = process.env;

const url = new URL(BLOOM_REMOTE_URL);
const headers = {
  ...Object.fromEntries(
    [...BLOOM_REMOTE_HEADERS.matchAll(/^([^:\n]+): (.*)$/gm)].map((it) => it.slice(1)),
  ),
  ...JSON.parse(BLOOM_REMOTE_MORE_HEADERS || '{}'),
};
// A server may be silent for as long as it likes. Claude Code has its own time limits.
setGlobalDispatcher(new EnvHttpProxyAgent({ bodyTimeout: 0, headersTimeout: 0 }));

function fail(error) {
  console.error(`${url.origin}: ${error.cause?.message ?? error.message}`);
  process.exit(1);
}

async function callHook() {
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: await text(process.stdin),
  });
  if (!response.ok) throw new Error(`It answered with status ${response.status}.`);
  process.stdout.write(await response.text());
}

async function relayServer() {
  const sdk = (path) => import(`@modelcontextprotocol/sdk/${path}.js`);
  const Transport =
    kind === 'sse'
      ? (await sdk('client/sse')).SSEClientTransport
      : (await sdk('client/streamableHttp')).StreamableHTTPClientTransport;
  const remote = new Transport(url, { requestInit: { headers } });
  const local = new (await sdk('server/stdio')).StdioServerTransport();

  remote.onmessage = (message) => {
    if (message.result?.protocolVersion) remote.setProtocolVersion(message.result.protocolVersion);
    local.send(message);
  };
  local.onmessage = (message) =>
    remote.send(message).catch((error) => {
      if (!message.method || message.id === undefined) return;
      const said = `${url.origin}: ${error.cause?.message ?? error.message}`;
      local.send({ jsonrpc: '2.0', id: message.id, error: { code: -32603, message: said } });
    });
  process.stdin.on('end', () => process.exit());
  await remote.start();
  await local.start();
}

await (kind === 'hook' ? callHook() : relayServer()).catch(fail);
