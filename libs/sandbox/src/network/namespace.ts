import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket as Datagrams } from 'node:dgram';
import { once } from 'node:events';
import { closeSync, openSync, readlinkSync } from 'node:fs';
import type { Server, Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import which from 'which';
import { networkAsset } from '../assets.ts';
import { type Listener, listenersIn } from './listeners.ts';

interface Opened {
  listen: Server;
  bind: Datagrams;
  connect: Socket;
}

type Waiting = (error: string | undefined, socket: unknown) => void;

/** A Linux network with nothing in it but its own loopback. Bloom reaches into it by sockets. */
export class Namespace {
  /** The words that start a program in this network. */
  readonly enter: string[];
  readonly #held: number[];
  readonly #waiting = new Map<number, Waiting>();
  #lastId = 0;

  constructor(
    private readonly holder: ChildProcess,
    private readonly pid: number,
    nsenter: string,
  ) {
    // Root makes the network without a user namespace. Anyone else enters both.
    const isOwn = (kind: string) =>
      readlinkSync(`/proc/${pid}/ns/${kind}`) !== readlinkSync(`/proc/self/ns/${kind}`);
    const kinds = ['user', 'net'].filter(isOwn);
    // Entered by descriptor, since a dead holder's pid may come to mean the machine's network.
    this.#held = kinds.map((kind) => openSync(`/proc/${pid}/ns/${kind}`, 'r'));
    const flags = kinds.map((kind, at) => `--${kind}=/proc/${process.pid}/fd/${this.#held[at]}`);
    this.enter = [nsenter, ...flags, '--preserve-credentials', '--'];

    holder.on('message', ({ id, error }: { id: number; error?: string }, socket) =>
      this.#waiting.get(id)?.(error, socket),
    );
    holder.once('disconnect', () => this.#waiting.forEach((answer) => answer(GONE, undefined)));
  }

  open<Kind extends keyof Opened>(open: Kind, host: string, port: number): Promise<Opened[Kind]> {
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      const answer: Waiting = (error, socket) => {
        this.#waiting.delete(id);
        if (socket) resolve(socket as Opened[Kind]);
        else reject(new Error(error ?? GONE));
      };
      this.#waiting.set(id, answer);
      this.holder.send({ id, open, host, port }, (error) => error && answer(GONE, undefined));
    });
  }

  listeners = (): Promise<Listener[]> => listenersIn(`/proc/${this.pid}/net`);

  close(): void {
    if (this.holder.connected) this.holder.disconnect();
    for (const descriptor of this.#held.splice(0)) closeSync(descriptor);
  }
}

const GONE = "The sandbox's network has closed.";

/** The kernel's error for a limit on namespaces is that of a full disk, which Bloom would wait out. */
export const reasonOf = (message: string) =>
  message
    .trim()
    .replace(/\s*\n\s*/g, ' ')
    .replace(/ \(ENOSPC\)/g, '')
    .replace(/No space left on device/g, 'a limit was reached');

export async function openNamespace(bubblewrap: string): Promise<Namespace> {
  // Found here, on Bloom's own PATH: a program's PATH leads into its workspace.
  const nsenter = await which('nsenter');
  const holder = spawn(
    bubblewrap,
    [
      ...['--unshare-net', '--die-with-parent', '--ro-bind', '/', '/'],
      // For ports 53, 80 and 443, in that network alone.
      ...['--cap-drop', 'ALL', '--cap-add', 'CAP_NET_BIND_SERVICE'],
      ...['--', process.execPath, networkAsset('sockets.js')],
    ],
    // A session of its own keeps it from Ctrl-C in the owner's terminal.
    { cwd: '/', env: {}, stdio: ['ignore', 'ignore', 'pipe', 'ipc'], detached: true },
  );
  const failure = (holder.stderr ? text(holder.stderr) : Promise.resolve('')).then((said) => {
    throw new Error(`The sandbox could not have a network of its own. ${reasonOf(said)}`.trim());
  });
  const [{ pid }] = (await Promise.race([once(holder, 'message'), failure])) as [{ pid: number }];
  return new Namespace(holder, pid, nsenter);
}
