import type { Server } from 'node:net';
import { execa } from 'execa';
import { machinePorts } from '../network/listeners.ts';
import { listenOnMachine } from '../network/sockets.ts';

/**
 * Where Bloom's proxies and relays listen: above the workspaces' ranges, and below the ports that the
 * system picks. A running program's profile cannot change, so it closes these before they are in use.
 */
const BLOOMS_PORTS = Array.from({ length: 512 }, (_, at) => 32_000 + at);

/** A port stays with a network until that closes, since its programs may have been let through. */
const holders = new Map<number, LoopbackPorts>();

/** Which ports of the machine's loopback are one network's own, and which are other programs'. */
export class LoopbackPorts {
  #others: number[] = [];

  /** For one of this network's proxies or relays. */
  async listen(): Promise<Server> {
    const heldBy = (holder?: LoopbackPorts) =>
      BLOOMS_PORTS.filter((port) => holders.get(port) === holder);
    const own = heldBy(this);
    for (const port of [...own, ...heldBy(undefined)]) {
      if ((holders.get(port) ?? this) !== this) continue;
      const isNew = !holders.has(port);
      holders.set(port, this);
      const server = await listenOnMachine('127.0.0.1', port).catch(() => null);
      if (server) return server;
      if (isNew) holders.delete(port);
    }
    throw new Error(
      `Bloom's ports from ${BLOOMS_PORTS[0]} to ${BLOOMS_PORTS.at(-1)} are all in use.`,
    );
  }

  /** Finds what others listen on now. `pids` are the processes of this network. */
  async look(pids: () => Promise<number[]>): Promise<void> {
    const others = await machinePorts();
    // One socket for one, so that a program cannot open the owner's port by listening beside it.
    for (const port of await portsOf(await pids())) {
      if (others.includes(port)) others.splice(others.indexOf(port), 1);
    }
    this.#others = others;
  }

  get closed(): number[] {
    return [...new Set([...this.#others, ...BLOOMS_PORTS])].filter(
      (port) => holders.get(port) !== this,
    );
  }

  release(): void {
    for (const [port, holder] of holders) if (holder === this) holders.delete(port);
  }
}

/** The port of each socket that these processes listen on, however many of them share it. */
export async function portsOf(pids: number[]): Promise<number[]> {
  if (pids.length === 0) return [];
  const args = ['-nP', '-a', '-p', pids.join(','), '-iTCP', '-sTCP:LISTEN', '-Ftn'];
  // It fails when it finds none.
  const { stdout } = await execa('lsof', args, {
    reject: false,
    env: { PATH: '/usr/sbin:/usr/bin' },
  });
  const sockets = new Set(String(stdout).match(/^t.+\nn.*:\d+$/gm));
  return [...sockets].map((socket) => Number(socket.slice(socket.lastIndexOf(':') + 1)));
}
