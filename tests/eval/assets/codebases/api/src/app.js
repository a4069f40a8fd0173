import { createServer } from 'node:http';
import { HttpError, readBody, send } from './http.js';
import { noteRoutes } from './notes.js';
import { Store } from './store.js';
import { tagRoutes } from './tags.js';

export function createApp({ tokens, now = Date.now }) {
  const store = new Store(now);
  const users = new Map(Object.entries(tokens).map(([token, user]) => [`Bearer ${token}`, user]));
  const routes = { ...noteRoutes, ...tagRoutes };

  async function answer(request) {
    const user = users.get(request.headers.authorization);
    if (!user) throw new HttpError(401, 'Send a token');
    const { pathname, searchParams: query } = new URL(request.url, 'http://localhost');
    const id = Number(/\/(\d+)/.exec(pathname)?.[1]);
    const route = routes[`${request.method} ${pathname.replace(/\/\d+/, '/:id')}`];
    if (!route) throw new HttpError(404, 'No such route');
    return route({ store, user, id, query, body: await readBody(request) });
  }

  return createServer((request, response) =>
    answer(request)
      .catch(({ status = 500, message }) => ({ status, json: { error: message } }))
      .then((reply) => send(response, reply)),
  );
}
