import { once } from 'node:events';
import { pathToFileURL } from 'node:url';

const { createApp } = await import(pathToFileURL('src/app.js'));

/** The API, with a note of Ada's for each of `notes`. Its clock moves only when a test moves it. */
export async function startApi(t, notes = []) {
  const clock = { now: Date.UTC(2026, 2, 1) };
  const server = createApp({ tokens: { ada: 'ada', bo: 'bo' }, now: () => clock.now });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());

  async function call(route, { body, user = 'ada', headers } = {}) {
    const [method, path] = route.split(' ');
    const response = await fetch(`http://127.0.0.1:${server.address().port}${path}`, {
      method,
      headers: { authorization: `Bearer ${user}`, ...headers },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    return {
      status: response.status,
      etag: response.headers.get('etag'),
      json: text && JSON.parse(text),
    };
  }
  for (const body of notes) await call('POST /notes', { body });
  const ids = async (route, options) => (await call(route, options)).json.notes.map(({ id }) => id);
  return { call, ids, clock };
}
