import { JobFailure } from '@bloom/contracts';
import { messageOf } from '@bloom/event-log';
import type { Redact } from '@bloom/sandbox';
import { z } from 'zod';
import { isPng, MAX_PICTURE_BYTES, surfaceFailure } from '../pictures.ts';

const PATIENCE_MS = 60_000;

const Exports = z.object({
  images: z.record(z.string(), z.url({ protocol: /^https?$/ }).nullable()),
});
const Comments = z.object({ comments: z.array(z.object({ message: z.string() })) });
const Refusal = z.object({ err: z.string().nullish(), message: z.string().nullish() });

const REFUSED_TOKEN =
  'Check that BLOOM_FIGMA_TOKEN has not expired, and has the scopes file_content:read, file_comments:read and file_comments:write.';
const ADVICE: Record<number, string> = {
  400: 'Check the link in the task.',
  401: REFUSED_TOKEN,
  403: REFUSED_TOKEN,
  404: "Check the link in the task, and that the token's account can open it.",
};

interface Access {
  url: string;
  token: string;
  redact: Redact;
  signal: AbortSignal;
}

/** The calls that Bloom makes of Figma's REST API. Whatever goes wrong is a `JobFailure`. */
export class Figma {
  constructor(private readonly access: Access) {}

  /** Where each frame's PNG is, or null for one that Figma could not render. */
  async exportFrames(file: string, frames: string[]) {
    const query = new URLSearchParams({ ids: frames.join(), format: 'png' }).toString();
    return (await this.#call(`images/${file}?${query}`, Exports)).images;
  }

  async comments(file: string): Promise<string[]> {
    const { comments } = await this.#call(`files/${file}/comments`, Comments);
    return comments.map(({ message }) => message);
  }

  async comment(file: string, message: string, frame: string | undefined): Promise<void> {
    const pin = frame && { client_meta: { node_id: frame, node_offset: { x: 0, y: 0 } } };
    await this.#call(`files/${file}/comments`, z.object({}), { message, ...pin });
  }

  /** Exports lie on another host, which must not see the token. */
  async download(url: string): Promise<Buffer> {
    const { response, bytes } = await this.#fetch(url, {});
    if (response.ok && isPng(bytes)) return bytes;
    const instead = response.ok ? 'is not a PNG' : `was answered with ${response.status}`;
    throw surfaceFailure('environment', `The download ${instead}.`);
  }

  async #call<T>(path: string, schema: z.ZodType<T>, body?: object): Promise<T> {
    const { url, token, redact } = this.access;
    const { response, bytes } = await this.#fetch(`${url.replace(/\/+$/, '')}/v1/${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { 'x-figma-token': token, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
      // A redirect would carry the token along.
      redirect: 'error',
    });
    const json: unknown = await new Response(bytes.toString()).json().catch(() => null);
    if (response.ok) {
      const parsed = schema.safeParse(json);
      if (parsed.success) return parsed.data;
      throw surfaceFailure('setup', "The answer is not Figma's. Check BLOOM_FIGMA_API_URL.");
    }
    const refusal = Refusal.safeParse(json).data;
    const said = redact(refusal?.err ?? refusal?.message ?? response.statusText).slice(0, 200);
    const advice = ADVICE[response.status];
    const message = `Figma answered ${response.status} (${said}). ${advice ?? ''}`.trim();
    throw surfaceFailure(advice ? 'setup' : 'environment', message);
  }

  async #fetch(url: string, init: RequestInit) {
    const signal = AbortSignal.any([this.access.signal, AbortSignal.timeout(PATIENCE_MS)]);
    try {
      const response = await fetch(url, { ...init, signal });
      return { response, bytes: await readWithinLimit(response) };
    } catch (error) {
      this.access.signal.throwIfAborted();
      if (error instanceof JobFailure) throw error;
      const reason = messageOf((error as Error).cause ?? error);
      throw surfaceFailure('environment', `${new URL(url).host} did not answer: ${reason}.`);
    }
  }
}

async function readWithinLimit({ body }: Response): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > MAX_PICTURE_BYTES) {
      throw surfaceFailure('setup', `It is over the limit of ${MAX_PICTURE_BYTES / 1e6} MB.`);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
