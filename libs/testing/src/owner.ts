/** The owner's calls to the API. `server` gives `{url, token}`, which a restart changes. */
export function ownerAt(server) {
  /** Calls Bloom as its owner, and gives the response. Cheaper than a command, so polls use it. */
  function http(path, body = undefined, method = body ? 'POST' : 'GET') {
    const { url, token } = server();
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    return fetch(url + path, { method, headers, body: JSON.stringify(body) });
  }

  /** The text of a call that must succeed. */
  async function text(path, body = undefined, method = undefined) {
    const response = await http(path, body, method);
    if (response.ok) return response.text();
    throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
  }

  const api = async (...call) => JSON.parse(await text(...call));

  return { server, http, text, api };
}
