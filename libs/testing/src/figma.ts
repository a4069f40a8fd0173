import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** One pixel. */
export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==',
  'base64',
);

/**
 * A stand-in for the three calls that Bloom makes of Figma. `files` gives each file's frames, as
 * `{Key1: {'1:2': PNG}}`. A status put in `faults` answers the next call.
 */
export async function startFigma(files) {
  const token = 'a-token-for-figma';
  const [comments, faults, downloads] = [[], [], []];

  async function answer(request) {
    const { pathname, searchParams } = new URL(request.url, url);
    const [, top, kind, key] = pathname.split('/');
    const given = request.headers['x-figma-token'];
    if (top === 'exports') {
      downloads.push({ token: given });
      return files[kind][key];
    }
    if (faults.length > 0) return { status: faults.shift(), err: `Trouble with ${given}` };
    if (given !== token) return { status: 403, err: 'Invalid token' };
    if (!files[key]) return { status: 404, err: 'Not found' };
    if (kind === 'images') {
      const link = (id) => (files[key][id] ? `${url}/exports/${key}/${id}` : null);
      const ids = searchParams.get('ids').split(',');
      return { err: null, images: Object.fromEntries(ids.map((id) => [id, link(id)])) };
    }
    if (request.method === 'GET') return { comments: comments.filter((c) => c.file_key === key) };
    comments.push({ file_key: key, ...(await json(request)) });
    return comments.at(-1);
  }

  const server = createServer(async (request, response) => {
    const reply = await answer(request);
    response
      .writeHead(reply.status ?? 200)
      .end(Buffer.isBuffer(reply) ? reply : JSON.stringify(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  const env = { BLOOM_FIGMA_API_URL: url, BLOOM_FIGMA_TOKEN: token };
  return { env, comments, faults, downloads };
}
