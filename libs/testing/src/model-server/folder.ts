import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';

/** The server's files. The `*.request.md` at its top are exactly those that a client waits on. */
export class RequestFolder {
  #last = 0;

  constructor(readonly path: string) {}

  /** Makes the folder, or takes it over from an earlier server. Returns its unanswered requests. */
  open() {
    for (const name of ['answered', 'abandoned', 'bodies']) {
      mkdirSync(join(this.path, name), { recursive: true });
    }
    const numbers = readdirSync(join(this.path, 'bodies')).flatMap(
      (name) => /^(\d+)\.json$/.exec(name)?.[1] ?? [],
    );
    this.#last = Math.max(0, ...numbers.map(Number));
    return numbers
      .filter((number) => !existsSync(this.file(number, 'reply.json', 'answered')))
      .map((number) => {
        this.putAway(number, 'abandoned');
        return { number, request: JSON.parse(readFileSync(this.bodyFile(number), 'utf8')) };
      });
  }

  file = (number, ending, below = '') => join(this.path, below, `${number}.${ending}`);

  bodyFile = (number) => this.file(number, 'json', 'bodies');

  /** Keeps a request as it was sent, and returns its number. */
  add(request) {
    const number = String(++this.#last).padStart(4, '0');
    this.#write(this.bodyFile(number), JSON.stringify(request, null, 2));
    return number;
  }

  /** Saves an image or a PDF, and returns its path. */
  attach({ media_type: type, data }) {
    const name = createHash('sha256').update(data).digest('hex').slice(0, 16);
    const file = join(this.path, 'bodies', `${name}.${/\w+$/.exec(type)?.[0]}`);
    writeFileSync(file, data, 'base64');
    return file;
  }

  /** Returns the file to read first. The request's own comes last, as readers wait for it. */
  show(number, { whole, added }) {
    for (const ending of ['new.md', 'request.md']) {
      rmSync(this.file(number, ending, 'abandoned'), { force: true });
    }
    if (added) this.#write(this.file(number, 'new.md'), added);
    this.#write(this.file(number, 'request.md'), whole);
    return this.file(number, added ? 'new.md' : 'request.md');
  }

  reply(number) {
    try {
      return readFileSync(this.file(number, 'reply.json'));
    } catch (error) {
      // An editor that saves by renaming leaves no file for a moment.
      if (error.code === 'ENOENT') return undefined;
      throw error;
    }
  }

  reportProblem(number, problem) {
    const advice = 'Nothing was sent. Correct the reply, and it is read again.';
    this.#write(this.file(number, 'problem.txt'), `${problem}\n${advice}\n`);
  }

  clearProblem(number) {
    rmSync(this.file(number, 'problem.txt'), { force: true });
  }

  /** The reply to an abandoned request stays where it is, for the client's retry. */
  putAway(number, below: 'answered' | 'abandoned') {
    this.clearProblem(number);
    for (const ending of [
      'new.md',
      'request.md',
      ...(below === 'answered' ? ['reply.json'] : []),
    ]) {
      const file = this.file(number, ending);
      if (existsSync(file)) renameSync(file, this.file(number, ending, below));
    }
  }

  /** By a rename, so that nobody reads half of it. */
  #write(file, text) {
    const draft = join(this.path, '.writing');
    writeFileSync(draft, text);
    renameSync(draft, file);
  }
}
