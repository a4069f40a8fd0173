export class HttpError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export async function readBody(request) {
  let text = '';
  for await (const chunk of request.setEncoding('utf8')) {
    text += chunk;
    if (text.length > 100_000) throw new HttpError(413, 'The body is too large');
  }
  try {
    return JSON.parse(text || '{}') ?? {};
  } catch {
    throw new HttpError(400, 'The body is not JSON');
  }
}

export function send(response, { status = 200, json }) {
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify(json));
}
