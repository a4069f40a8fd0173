import type { Sandbox } from '@bloom/sandbox';
import { unlessAborted } from '../waiting.ts';

/** `alone` is a check that waits until no other runs, and holds back those that come after it. */
export type PortUser = 'turn' | 'check' | 'alone';

export interface PortUse {
  /** Another check or turn had the same ports for some of the time. */
  hadCompany: boolean;
  end(): void;
}

/**
 * Who is using the machine's own ports, where two suites that bind a fixed one fail each other.
 * A turn may take hours, so it waits for nobody, and nobody waits for it.
 */
export class SharedPorts {
  readonly #running = new Set<PortUse>();
  /** The checks that run or wait, in the order in which they came. */
  readonly #checks = new Set<{ user: PortUser; ended: Promise<void> }>();

  /** Resolves when it may start. One with a network of its own is in nobody's way. */
  async use(
    sandbox: Pick<Sandbox, 'connection'>,
    user: PortUser,
    signal: AbortSignal,
  ): Promise<PortUse> {
    const use: PortUse = { hadCompany: false, end: () => undefined };
    if (!sandbox.connection?.network.sharesPorts) return use;

    const ahead = [...this.#checks].filter((other) => user === 'alone' || other.user === 'alone');
    const ended = new Promise<void>((resolve) => {
      use.end = () => {
        this.#running.delete(use);
        this.#checks.delete(check);
        resolve();
      };
    });
    const check = { user, ended };
    if (user !== 'turn') {
      this.#checks.add(check);
      await unlessAborted(Promise.all(ahead.map((other) => other.ended)), signal).catch(
        (error: unknown) => {
          use.end();
          throw error;
        },
      );
    }
    for (const other of this.#running) other.hadCompany = use.hadCompany = true;
    this.#running.add(use);
    return use;
  }
}
