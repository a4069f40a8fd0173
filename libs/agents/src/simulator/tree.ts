import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { buffer, text } from 'node:stream/consumers';
import type { Turn } from '../engineer.ts';

const NAME = 'Bloom simulator';
const EMAIL = 'simulator@bloom.invalid';
const GIT_ENV = {
  GIT_AUTHOR_NAME: NAME,
  GIT_AUTHOR_EMAIL: EMAIL,
  GIT_COMMITTER_NAME: NAME,
  GIT_COMMITTER_EMAIL: EMAIL,
  GIT_LITERAL_PATHSPECS: '1',
};

/**
 * The turn's files. Even reading and writing go through `launch`: done from the runner's own
 * process, they would follow a repo's symbolic links out of the sandbox.
 */
export class Tree {
  constructor(private readonly turn: Turn) {}

  async read(path: string): Promise<Buffer | null> {
    const { ok, output } = await this.#try(['cat', '--', `./${path}`]);
    return ok ? output : null;
  }

  async write(path: string, content: string | Buffer): Promise<void> {
    // Renamed into place, so that a crash leaves no half of a file.
    const script = 'mkdir -p "${1%/*}" && cat > "$1.simulated" && mv -f "$1.simulated" "$1"';
    await this.#call('write', path, ['sh', '-c', script, 'sh', `./${path}`], content);
  }

  async remove(path: string): Promise<void> {
    await this.#call('remove', path, ['rm', '-f', '--', `./${path}`]);
  }

  /** Also concludes a merge. Does nothing where all is committed already. */
  async commit(paths: string[], message: string): Promise<void> {
    await this.#run(['git', 'add', '--all', '--force', '--', ...paths]);
    const same = await this.#try(['git', 'diff', '--cached', '--quiet']);
    if (same.ok && !(await this.#try(['git', 'rev-parse', '--verify', 'MERGE_HEAD'])).ok) return;
    const argv = ['git', 'commit', '--no-verify', '--no-gpg-sign', '--file=-'];
    await this.#call('commit', message.trim(), argv, message);
  }

  async #call(tool: string, text: string, argv: string[], input?: string | Buffer): Promise<void> {
    const call = randomUUID();
    this.turn.say({ kind: 'tool_call', tool, call, text });
    await this.#run(argv, input);
    this.turn.say({ kind: 'tool_result', tool, call, text: 'Done.' });
  }

  async #run(argv: string[], input?: string | Buffer): Promise<void> {
    const { ok, errors } = await this.#try(argv, input);
    if (!ok) throw new Error(`The simulator could not run ${argv.join(' ')}: ${errors.trim()}`);
  }

  async #try(argv: string[], input?: string | Buffer) {
    const { launch, signal } = this.turn;
    signal.throwIfAborted();
    const child = launch({ argv, env: GIT_ENV });
    // A program that ends without reading its input says why through its exit status.
    child.stdin.on('error', () => {}).end(input);
    const [output, errors] = await Promise.all([
      buffer(child.stdout),
      text(child.stderr),
      once(child, 'close', { signal }),
    ]);
    return { ok: child.exitCode === 0, output, errors };
  }
}
