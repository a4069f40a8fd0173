import { type ChildProcess, spawn } from 'node:child_process';
import type { Logger } from 'pino';

const WHY = 'A project is at work';

/**
 * Each holds off idle sleep, and no other, while `cat` runs. `cat` reads a pipe from Bloom, and so
 * ends with Bloom, however that ends. GNOME keeps an idle timer of its own.
 */
const INHIBITORS = {
  caffeinate: ['-i', 'cat'],
  'systemd-inhibit': ['--what=idle', '--who=Bloom', `--why=${WHY}`, 'cat'],
  'gnome-session-inhibit': ['--inhibit', 'suspend', '--app-id', 'Bloom', '--reason', WHY, 'cat'],
};

/** A machine that has long been idle sleeps at once, and the last messages have yet to be sent. */
const LINGER_MS = 15_000;

/** Keeps this machine from idle sleep while any project is at work. */
export class KeepAwake {
  readonly #working = new Set<string>();
  #inhibitors: ChildProcess[] = [];
  #linger: NodeJS.Timeout | undefined;

  constructor(private readonly logger: Logger) {}

  note(project: string, isAtWork: boolean): void {
    if (isAtWork) {
      this.#working.add(project);
      clearTimeout(this.#linger);
      if (this.#inhibitors.length === 0) this.#hold();
    } else if (this.#working.delete(project) && this.#working.size === 0) {
      this.#linger = setTimeout(() => this.release(), LINGER_MS);
    }
  }

  release(): void {
    clearTimeout(this.#linger);
    for (const { stdin } of this.#inhibitors.splice(0)) stdin?.destroy();
  }

  /** A machine has only some of these programs, and may refuse them. The work goes on either way. */
  #hold(): void {
    this.#inhibitors = Object.entries(INHIBITORS).map(([program, args]) => {
      const note = (reason: unknown) => this.logger.debug({ program, reason }, 'No inhibitor');
      return spawn(program, args, { cwd: '/', stdio: ['pipe', 'ignore', 'ignore'] })
        .on('error', ({ message }) => note(message))
        .on('exit', (status) => status && note(`It exited ${status}`));
    });
  }
}
