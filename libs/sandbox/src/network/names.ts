import type { Socket } from 'node:dgram';
import { hostname } from 'node:os';
import dns from 'dns-packet';
import { readText } from '../files.ts';

const NO_SUCH_NAME = 3;

/** The names that mean loopback on this machine, and so mean a workspace's own in its network. */
export function loopbackNames(): Set<string> {
  const hosts = (readText('/etc/hosts') ?? '').toLowerCase().replace(/#.*/g, '');
  const lines = [...hosts.matchAll(/^[ \t]*(?:127\.[\d.]+|::1)[ \t]+(.*)/gm)];
  const names = lines.flatMap(([, named = '']) => named.match(/\S+/g) ?? []);
  return new Set(['localhost', hostname().toLowerCase(), ...names]);
}

/**
 * Answers a network's DNS queries with what `addressOf` gives. No query is passed on, since a name
 * alone can carry a secret out.
 */
export function answerNames(socket: Socket, addressOf: (name: string) => Promise<string | null>) {
  async function reply(message: Buffer): Promise<Buffer> {
    const { id, questions = [] } = dns.decode(message);
    const [{ name, type } = { name: '', type: 'A' }] = questions;
    const data = await addressOf(name.toLowerCase());
    const flags = dns.AUTHORITATIVE_ANSWER | dns.RECURSION_DESIRED | dns.RECURSION_AVAILABLE;
    return dns.encode({
      ...{ type: 'response', id, questions: questions.slice(0, 1) },
      flags: flags | (data ? 0 : NO_SUCH_NAME),
      answers: data && type === 'A' ? [{ type, name, data }] : [],
    });
  }
  socket.on('error', () => undefined);
  socket.on('message', (message, { port, address }) => {
    reply(message)
      .then((answer) => socket.send(answer, port, address))
      // It was no query, or the network has closed.
      .catch(() => undefined);
  });
}
