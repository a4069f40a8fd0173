import { EVERY_HOST, JobFailure, type Repo } from '@bloom/contracts';
import { messageOf } from '@bloom/event-log';
import { type Host, Network, proxyVariables, type Sandbox } from '@bloom/sandbox';
import type { Place } from './places.ts';
import { machinePortsFor } from './ports.ts';

export interface Joining {
  /** Hosts beyond the sandbox's own grants, as `grants.network` names them. */
  hosts?: readonly string[];
  /** Whose servers the owner may open: none of a check's, and a person's at their own numbers. */
  shows?: 'task' | 'person';
  /** Is told of each refusal, and of where a server can be opened. */
  notice?: (text: string) => void;
}

interface Shared {
  network: Promise<Network>;
  users: Set<Joining>;
}

/** Those of the project's settings, and those that the owner opened for every project on the repo. */
export const hostsOf = ({ grants, network = [] }: Repo) => [...(grants?.network ?? []), ...network];

export const refusalNotice = (destination: string) =>
  `Bloom's sandbox refused a connection to ${destination}. To open it, add it to the list with \`bloom config set grants.network\`.`;

const RESTART = `The grant of '*' has changed, and this shell keeps the network that it has. Start another.`;

/** One network for each workspace or checkout, which lasts while anything runs there. */
export class Networks {
  readonly #open = new Map<string, Shared>();

  /** Connects a sandbox until its place is released. */
  async join(host: Host, place: Place, sandbox: Sandbox, user: Joining): Promise<void> {
    const { notice } = user;
    const hosts = [...sandbox.grantedHosts, ...(user.hosts ?? [])];
    const isOpen = hosts.includes(EVERY_HOST);
    const confiner = isOpen ? null : sandbox.confiner;
    const key = JSON.stringify([place.home, confiner]);
    const shared = this.#open.get(key) ?? share(host, place, confiner, user);
    this.#open.set(key, shared);
    shared.users.add(user);
    place.beforeRelease(async () => {
      sandbox.connection?.leave();
      shared.users.delete(user);
      if (shared.users.size > 0) return;
      if (this.#open.get(key) === shared) this.#open.delete(key);
      (await shared.network.catch(() => null))?.close();
    });

    const network = await shared.network.catch((cause: unknown) => {
      if (this.#open.get(key) === shared) this.#open.delete(key);
      throw new JobFailure({ kind: 'environment', message: messageOf(cause) }, { cause });
    });
    const connection = await sandbox.connect(network, hosts);
    connection.onRefusal = (destination) => notice?.(refusalNotice(destination));
    place.regrant = async (granted) => {
      await connection.grant(granted);
      if (sandbox.confined && granted.includes(EVERY_HOST) !== isOpen) notice?.(RESTART);
    };
  }
}

function share(host: Host, { firstPort }: Place, confiner: string | null, first: Joining): Shared {
  const users = new Set([first]);
  const shown = () => [...users].flatMap(({ shows }) => shows ?? []);
  const told = new Set<string>();
  const network = Network.open({ confiner, env: confiner ? proxyVariables(host) : {} });
  const publishing = {
    isWanted: () => shown().length > 0,
    portsFor: (port: number) => machinePortsFor(port, firstPort, shown().includes('person')),
    moved(port: number, to: number) {
      const text = `The server on port ${port} of this workspace is at http://localhost:${to} on this machine.`;
      if (!told.has(text)) for (const { notice } of users) notice?.(text);
      told.add(text);
    },
  };
  return { users, network: network.then((opened) => (opened.publish(publishing), opened)) };
}
