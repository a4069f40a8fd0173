import type { Consumer, JsMsg } from '@nats-io/jetstream';

/** Time for the server's own word that the pull has expired. */
const GRACE_MS = 2000;

/**
 * One pull, which ends with what has come even if its server is gone. The client leaves expiry to
 * the server, and so would wait for as long as that is away.
 */
export async function* pullBatch(
  consumer: Consumer,
  options: { max_messages: number; expires: number },
): AsyncGenerator<JsMsg> {
  const messages = await consumer.fetch(options);
  const silence = setTimeout(() => messages.stop(), options.expires + GRACE_MS);
  try {
    for await (const message of messages) {
      silence.refresh();
      yield message;
    }
  } finally {
    clearTimeout(silence);
  }
}
