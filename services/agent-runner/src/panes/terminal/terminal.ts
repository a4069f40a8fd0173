import { type HostInput, type HostResult, type PaneSite, RefusalError } from '@bloom/contracts';
import type { Sandbox, Secrets } from '@bloom/sandbox';
import pLimit from 'p-limit';
import { readRules } from '../../git/rules.ts';
import { WorkspaceGit } from '../../git/workspace-git.ts';
import type { Activity, Place } from '../../places/places.ts';
import { openSandbox } from '../../places/sandbox.ts';
import type { Runner } from '../../runner.ts';
import { accessTo } from '../access.ts';
import { Changes } from '../changes.ts';
import { openScreen, textOf } from './screen.ts';
import { Shell, type Typing } from './shell.ts';

/** Text is read once output has paused for this long, or at the latest after the second. */
const PAUSE_MS = 300;
const LONGEST_SETTLING_MS = 3000;
const MAX_TEXT_CHARACTERS = 100_000;
const MAX_COMMAND_CHARACTERS = 200;

/** A terminal pane. It has one shell at a time, whose output stays until the next starts. */
export class Terminal {
  readonly #changes: Changes;
  readonly #withLock = pLimit(1);
  #run: { shell: Shell; sandbox: Sandbox; secrets: Secrets } | undefined;

  constructor(
    private readonly runner: Runner,
    private readonly place: Place,
  ) {
    this.#changes = new Changes(place.signal);
    place.activity = () => this.#activity();
  }

  start({ columns = 120, rows = 32, ...site }: HostInput<'StartTerminal'>): Promise<void> {
    return this.#withLock(async () => {
      if (this.#run?.shell.running) return;
      const { runner, secrets } = await accessTo(this.runner, site);
      const screen = await openScreen({ columns, rows });
      this.place.check();
      const notice = (text: string) => this.#run?.shell.notice(text);
      const network = { shows: 'person', notice } as const;
      const earlier = this.#run?.sandbox;
      const sandbox = await openSandbox(runner, this.place, { ...site, network });
      earlier?.connection?.leave();
      await this.#readyGit(sandbox, site, secrets);
      const shell = new Shell(sandbox, runner.host, screen, () => this.#changes.announce());
      this.#run = { shell, sandbox, secrets };
      this.#changes.announce();
    });
  }

  write(typing: Typing): Promise<void> {
    return this.#withLock(() => {
      const shell = this.#run?.shell;
      if (shell?.running) return shell.type(typing);
      // A window may change its size at any time.
      if (typing.data === '' && !typing.key) return;
      throw new RefusalError('conflict', "The terminal's shell is not running. Start it first.");
    });
  }

  async read(from: number, waitSeconds: number): Promise<HostResult<'ReadTerminal'>> {
    if (from === (this.#run?.shell.scrollback.end ?? 0)) {
      await this.#changes.within(waitSeconds * 1000);
    }
    const output = this.#run?.shell.scrollback.since(from);
    return { ...(output ?? { data: '', next: 0, reset: from !== 0 }), ...this.#state() };
  }

  async text(site: PaneSite, lines: number): Promise<HostResult<'ReadTerminalText'>> {
    if (!this.#run) return { text: '', ...this.#state() };
    const { shell, secrets } = this.#run;
    const deadline = performance.now() + LONGEST_SETTLING_MS;
    // A shell that has not even shown its prompt has not paused.
    const patience = () => (shell.scrollback.since(0).data === '' ? Infinity : PAUSE_MS);
    for (let printing = true; printing && shell.running;) {
      printing = await this.#changes.within(Math.min(patience(), deadline - performance.now()));
    }

    await secrets.addWorkspace(site.workspace, site.repo);
    await new Promise<void>((drawn) => shell.screen.write('', drawn));
    const last = secrets.redact(textOf(shell.screen)).split('\n').slice(-lines);
    return { text: last.join('\n').slice(-MAX_TEXT_CHARACTERS), ...this.#state() };
  }

  /** The command line of what the shell is running, if anything. */
  async program(): Promise<string | undefined> {
    if (!this.#run?.shell.running) return;
    const { shell, secrets } = this.#run;
    const command = await shell.command();
    return command && secrets.redact(command).slice(0, MAX_COMMAND_CHARACTERS);
  }

  async #activity(): Promise<Activity | undefined> {
    const shell = this.#run?.shell;
    if (!shell?.running) return;
    const { version } = shell;
    return { text: (await this.program()) ?? 'a shell, with no program running', version };
  }

  /** A terminal is where a person mends a workspace, so it opens even if git cannot work there. */
  async #readyGit(
    sandbox: Sandbox,
    site: HostInput<'StartTerminal'>,
    secrets: Secrets,
  ): Promise<void> {
    const { runner, place } = this;
    try {
      const rules = await readRules(runner, site, { signal: place.signal });
      const signature = { message: '', rules, author: site.author };
      await new WorkspaceGit(sandbox, place, site.workspace, secrets, signature).readyForPerson();
    } catch (err) {
      place.check();
      runner.logger.warn({ err }, "Could not bring a workspace's target up to date");
    }
  }

  #state() {
    const { running = false, exitCode = null } = this.#run?.shell ?? {};
    return { running, exitCode };
  }
}
