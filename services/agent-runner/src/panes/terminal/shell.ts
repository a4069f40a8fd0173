import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { delimiter } from 'node:path';
import { RefusalError, type TerminalKey } from '@bloom/contracts';
import { authorName, BLOOM_EMAIL } from '@bloom/git';
import type { Host, Sandbox } from '@bloom/sandbox';
import which from 'which';
import { PTY_PROGRAM } from '../../installation.ts';
import { sequenceOf } from './keys.ts';
import { type Screen, type Size, withoutQuestions } from './screen.ts';
import { Scrollback } from './scrollback.ts';

const MAX_UNREAD_BYTES = 2 ** 20;

export interface Typing {
  data: string;
  size?: Size;
  key?: TerminalKey;
  agent?: string;
}

/** One run of the owner's shell in a sandbox, with what it has printed. */
export class Shell {
  readonly scrollback = new Scrollback();
  running = true;
  exitCode: number | null = null;
  /** Changes with each line that is entered. */
  version = randomUUID();
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #program: string;

  constructor(
    private readonly sandbox: Sandbox,
    host: Host,
    readonly screen: Screen,
    private readonly changed: () => void,
  ) {
    this.#program = shellOf(host);
    this.#child = sandbox.launch({
      argv: [process.execPath, PTY_PROGRAM, this.#program, `${screen.cols}`, `${screen.rows}`],
      env: {
        TERM: 'xterm-256color',
        COLORTERM: 'truecolor',
        // With no locale, a shell garbles whatever is typed beyond ASCII.
        LANG: host.variables.LANG ?? 'C.UTF-8',
      },
    });
    for (const output of [this.#child.stdout, this.#child.stderr]) {
      output.setEncoding('utf8').on('data', (text: string) => {
        // A program that prints faster than the screen can follow is made to wait.
        output.pause();
        screen.write(text, () => output.resume());
        this.#print(withoutQuestions(text));
      });
    }
    screen.onData((data) => this.#isClogged() || this.#send({ data }));
    this.#child.on('error', ({ message }) => this.#print(message));
    this.#child.once('close', (status) => {
      this.running = false;
      this.exitCode = status;
      this.#print(`\r\n[The shell ended${status ? ` with status ${status}` : ''}]\r\n`);
    });
  }

  type({ data, size, key, agent }: Typing): void {
    if (this.#isClogged()) {
      const message = 'The terminal has not read what was typed before. Wait, or close the pane.';
      throw new RefusalError('conflict', message);
    }
    if (size) this.screen.resize(size.columns, size.rows);
    const pressed = key ? sequenceOf(key, this.screen.modes.applicationCursorKeysMode) : '';
    const typed = data + pressed;
    if (/[\r\n]/.test(typed)) this.version = randomUUID();
    this.#send({ data: typed, size, ...(typed && { gitConfig: identityOf(agent) }) });
  }

  /** Prints a line of Bloom's own. */
  notice(text: string): void {
    const line = `\r\n[${text}]\r\n`;
    this.screen.write(line);
    this.#print(line);
  }

  /** The command line of the oldest program that the shell is running, if there is one. */
  async command(): Promise<string | undefined> {
    return (await this.sandbox.commands()).find(
      (line) => line !== '' && line !== this.#program && !line.includes(PTY_PROGRAM),
    );
  }

  #isClogged(): boolean {
    return this.#child.stdin.writableLength > MAX_UNREAD_BYTES;
  }

  #send(typing: Typing & { gitConfig?: string }): void {
    // A line reader may take these two for the end of a line.
    const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16)}`;
    this.#child.stdin.write(`${JSON.stringify(typing).replace(/[\u2028\u2029]/g, escape)}\n`);
  }

  #print(text: string): void {
    this.scrollback.add(text);
    this.changed();
  }
}

/** Git's settings for whoever typed last. A person needs none: the workspace's own name them. */
const identityOf = (agent: string | undefined) =>
  agent ? `[user]\nname = ${JSON.stringify(authorName(agent))}\nemail = ${BLOOM_EMAIL}\n` : '';

function shellOf({ variables: { SHELL = '' }, searchPath }: Host): string {
  const path = searchPath.join(delimiter);
  // A service's account often has a shell that only refuses.
  const own = /^$|\/(nologin|false)$/.test(SHELL) ? [] : [SHELL];
  const found = [...own, 'bash'].map((name) => which.sync(name, { path, nothrow: true }));
  return found.find((file) => file !== null) ?? '/bin/sh';
}
