/** What a request under a repo's URL asks of Git LFS's batch API or basic transfers, if anything. */
export function lfsRequest(method, path, body) {
  const [, name] = /^\/info\/lfs\/objects\/(\w+)$/.exec(path) ?? [];
  if (name === 'batch') return JSON.parse(body);
  return name && { operation: method === 'PUT' ? 'upload' : 'download', oid: name, body };
}

export function serveLfs({ lfs }, { operation, objects, oid, body }, { headers, url }, response) {
  if (oid) {
    if (operation === 'upload') lfs.set(oid, body);
    return response.writeHead(lfs.has(oid) ? 200 : 404).end(lfs.get(oid));
  }
  const answers = objects.map(({ oid, size }) => {
    const href = new URL(oid, `http://${headers.host}${url}`).href;
    const transfer = { oid, size, actions: { [operation]: { href } } };
    if (operation === 'upload') return lfs.has(oid) ? { oid, size } : transfer;
    return lfs.has(oid) ? transfer : { oid, size, error: { code: 404, message: 'No such object' } };
  });
  response.writeHead(200, { 'content-type': 'application/vnd.git-lfs+json' });
  response.end(JSON.stringify({ objects: answers }));
}
