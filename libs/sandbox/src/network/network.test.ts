import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTcpServer } from 'node:net';
import { describeWith } from '@bloom/testing';
import { expect, it, onTestFinished } from 'vitest';
import { makeOwner } from '../fixtures/owner.ts';

/** A web server on loopback that answers "ok", and notes what it is asked. As a proxy it does the same. */
async function aServer() {
  const heard = [];
  const server = createServer(({ url, headers }, response) => {
    heard.push({ url, headers });
    response.end('ok');
  });
  server.on('connect', ({ url, headers }, client) => {
    heard.push({ url, headers });
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    server.emit('connection', client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address();
  return { port, heard, url: `http://127.0.0.1:${port}`, urls: () => heard.map(({ url }) => url) };
}

const get = (url, flags = '') => `curl -sf ${flags} ${url} || echo refused`;
const SERVE = (port, then) =>
  `node -e "require('http').createServer((_, r) => r.end('mine')).listen(${port}, ${then})"`;

describeWith('sandbox', "a workspace's network", (bubblewrap) => {
  it("reaches a port of the machine only where it is granted, by each of loopback's names", async () => {
    const [granted, other] = [await aServer(), await aServer()];
    const grants = { network: [`localhost:${granted.port}`] };
    const { run } = makeOwner().workspace(bubblewrap, { grants });

    expect(await run(get(granted.url))).toBe('ok');
    expect(await run(get(`http://localhost:${granted.port}`))).toBe('ok');
    expect(await run(get(other.url))).toBe('refused');
    expect(other.heard).toEqual([]);
  });

  it('carries a protocol in which the server speaks first, and the client stops sending early', async () => {
    const server = createTcpServer({ allowHalfOpen: true }, (client) => {
      let said = '';
      client.write('hello ');
      client.on('data', (data) => (said += data)).on('end', () => client.end(said));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const { port } = server.address();
    const { run } = makeOwner().workspace(bubblewrap, {
      grants: { network: [`localhost:${port}`] },
    });

    const client = `require('net').connect(${port}, '127.0.0.1').end('world').pipe(process.stdout)`;
    expect(await run(`node -e "${client}"`)).toBe('hello world');
  });

  it("gives Bloom's own scripts no network, granted or not", async () => {
    const server = await aServer();
    const grants = { network: [`localhost:${server.port}`] };
    const { run } = makeOwner().workspace(bubblewrap, { grants });

    expect(await run(get(server.url), { isBlooms: true })).toBe('refused');
    expect(server.heard).toEqual([]);
  });

  it("uses a proxy that only npm's settings name, and does not open it", async () => {
    const proxy = await aServer();
    const npmrc = `https-proxy=${proxy.url}\nregistry=http://packages.invalid/\n`;
    const { run } = makeOwner({ '.npmrc': npmrc }).workspace(bubblewrap);

    expect(await run(get('http://packages.invalid/left-pad'))).toBe('ok');
    expect(await run(get('http://other.invalid/', `-x ${proxy.url}`))).toBe('refused');
    expect(proxy.urls()).toEqual(['http://packages.invalid/left-pad']);
    expect(await run('cat ~/.npmrc')).not.toContain('proxy');
  });

  it('refuses a host that was not granted, and records it', async () => {
    const { run, connected } = makeOwner().workspace(bubblewrap);

    expect(await run(get('http://collector.invalid/'))).toBe('refused');
    expect((await connected).refusals).toEqual(['collector.invalid']);
  });

  it("opens nothing that only the repo's own files name", async () => {
    const server = await aServer();
    const owner = makeOwner({ 'code/shop/.npmrc': `registry=${server.url}\n` });

    expect(await owner.workspace(bubblewrap).run(get(server.url))).toBe('refused');
  });

  it('adds a key on the way out, and closes the way when the sandbox leaves', async () => {
    const provider = await aServer();
    const { run, connected } = makeOwner().workspace(bubblewrap);
    const connection = await connected;
    const url = await connection.relay({
      to: `${provider.url}/v1/`,
      headers: ({ headers, url }) => (url === '/keys' ? null : { ...headers, 'x-key': 'real' }),
    });

    expect(await run(get(`${url}/messages?beta=1`, "-H 'x-key: stand-in'"))).toBe('ok');
    expect(await run(get(`${url}/keys`))).toBe('refused');
    connection.leave();
    expect(await run(get(`${url}/messages`))).toBe('refused');
    expect(provider.heard).toMatchObject([
      { url: '/v1/messages?beta=1', headers: { 'x-key': 'real' } },
    ]);
  });
});

describeWith('bwrap', "a workspace's network on Linux", (bubblewrap) => {
  it('resolves no name that was not granted, and records it', async () => {
    const { run, connected } = makeOwner().workspace(bubblewrap);

    expect(await run('curl -s http://collector.invalid/ || echo $?')).toBe('6');
    expect((await connected).refusals).toEqual(['collector.invalid']);
  });

  it('sets no proxy variable where the owner has none', async () => {
    const { run } = makeOwner().workspace(bubblewrap);
    expect(await run('env | grep -ci _proxy || true')).toBe('0');
  });

  it("goes through the owner's proxy, whose address and password no program gets", async () => {
    const proxy = await aServer();
    const address = proxy.url.replace('//', '//owner:proxy-password@');
    const owner = makeOwner({}, { env: { HTTP_PROXY: address, HTTPS_PROXY: address } });
    const { run, connected } = owner.workspace(bubblewrap, {
      grants: { network: ['api.invalid', '*.shop.invalid'] },
    });

    expect(await run(get('http://api.invalid/by-proxy'))).toBe('ok');
    // As a program does that knows of no proxy.
    expect(await run(get('http://eu.shop.invalid/direct', "--noproxy '*'"))).toBe('ok');
    expect(await run(get('http://other.invalid:8080/'))).toBe('refused');
    expect(await run(get('http://other.invalid/', `-x ${proxy.url}`))).toBe('refused');
    expect(await run(get(proxy.url, "--noproxy ''"))).toBe('refused');

    expect(proxy.urls()).toEqual(['http://api.invalid/by-proxy', 'eu.shop.invalid:80', '/direct']);
    expect(proxy.heard[0].headers['proxy-authorization']).toBe(
      `Basic ${btoa('owner:proxy-password')}`,
    );
    expect((await connected).refusals).toEqual(['other.invalid:8080', `127.0.0.1:${proxy.port}`]);
    expect(await run('env')).not.toContain('proxy-password');
  });

  it('lets two workspaces bind one port, and the programs of one reach each other', async () => {
    const [first, second] = [makeOwner(), makeOwner()].map((it) => it.workspace(bubblewrap));
    await first.connected;
    const argv = ['sh', '-c', SERVE(3000, "() => console.log('up')")];
    const server = first.sandbox.launch({ argv });
    onTestFinished(() => first.sandbox.endProcesses());
    await once(server.stdout, 'data');

    expect(await first.run(get('http://localhost:3000'))).toBe('mine');
    expect(await second.run(get('http://localhost:3000'))).toBe('refused');
    expect(await second.run(SERVE(3000, '() => process.exit(0)'))).toBe('');
  });
});
