import { type ChildProcess, fork } from 'node:child_process';
import { addAbortListener } from 'node:events';
import type { Ending, Run } from './child.ts';

export interface Request {
  id: number;
  run: Run | 'end';
}

export interface Answer {
  id: number;
  outcome: Ending | Error;
}

/**
 * Has a small process start git. Node starts a program by forking, which blocks its thread for
 * longer the more memory it has, and a task runs git dozens of times. The process starts when it is
 * first needed, again if it dies, and ends when this one does.
 */
export class Launcher {
  readonly #waiting = new Map<number, (outcome: Answer['outcome']) => void>();
  #process: ChildProcess | undefined;
  #lastId = 0;

  /** `program` is the built `launcher-main.ts`. */
  constructor(private readonly program: URL) {}

  /** As `runChild`. */
  async run(run: Run, signal?: AbortSignal): Promise<Ending> {
    const launcher = (this.#process ??= this.#start());
    const id = ++this.#lastId;
    // A send fails only to a process that has died, which its listeners report.
    const send = (request: Request) => launcher.send(request, () => undefined);
    const answered = new Promise<Answer['outcome']>((settle) => this.#waiting.set(id, settle));
    launcher.ref();
    send({ id, run });
    const aborting = signal && addAbortListener(signal, () => send({ id, run: 'end' }));
    const outcome = await answered;
    aborting?.[Symbol.dispose]();
    this.#waiting.delete(id);
    if (this.#waiting.size === 0) launcher.unref();
    if (outcome instanceof Error) throw outcome;
    return outcome;
  }

  #start(): ChildProcess {
    const launcher = fork(this.program, {
      cwd: '/',
      execArgv: ['--max-semi-space-size=1'],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const lose = (cause?: Error) => {
      if (this.#process !== launcher) return;
      this.#process = undefined;
      const error = new Error('The process that starts git has ended', { cause });
      for (const settle of this.#waiting.values()) settle(error);
    };
    launcher.on('message', ({ id, outcome }: Answer) => this.#waiting.get(id)?.(outcome));
    launcher.on('error', lose).on('exit', () => lose());
    launcher.channel?.unref();
    return launcher;
  }
}
