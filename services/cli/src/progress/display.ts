import { shownStatus } from '@bloom/contracts';
import { tell } from '../terminal/output.ts';
import { clip, dollars, duration, oneLine } from '../terminal/text.ts';
import { board, groupOf, headline, sentenceOf, simulationNote, timeOf } from './board.ts';
import type { Snapshot } from './snapshot.ts';

/** Shows progress on stderr. */
export interface Display {
  update(snapshot: Snapshot): void;
  /** Text that stays. */
  say(text: string): void;
  /** A line on what is being done now. It is dropped while a prompt has the screen. */
  step(line: string): void;
  /** Leaves the screen to a prompt; what is said meanwhile is shown afterwards. */
  aside<T>(prompt: () => Promise<T>): Promise<T>;
  close(): void;
}

export const openDisplay = (): Display =>
  process.stderr.isTTY && process.env.TERM !== 'dumb' ? redrawn() : plain();

/** A board at the foot of the terminal. */
function redrawn(): Display {
  const since = Date.now();
  const screen = process.stderr;
  let latest: Snapshot | undefined;
  let drawn = 0;
  let held: string[] | null = null;

  const erase = () => (drawn > 0 ? `\r\x1b[${drawn}A\x1b[J` : '');
  function clear() {
    screen.write(erase());
    drawn = 0;
  }

  function draw() {
    if (!latest || held) return;
    // A line that wrapped, or scrolled out of sight, could not be erased.
    const [height, width] = [(screen.rows || 24) - 2, (screen.columns || 80) - 1];
    const lines = ['', ...board(latest, since, Date.now(), Math.max(height, 1))];
    screen.write(erase() + lines.map((line) => `${clip(line, width)}\n`).join(''));
    drawn = lines.length;
  }

  function say(text: string) {
    if (held) return void held.push(text);
    clear();
    tell(`\n${text}`);
    draw();
  }

  const clock = setInterval(draw, 1000).unref();
  return {
    say,
    step(line) {
      if (held) return;
      clear();
      tell(line);
      draw();
    },
    update(snapshot) {
      latest = snapshot;
      draw();
    },
    async aside(prompt) {
      clear();
      const said: string[] = (held = []);
      try {
        return await prompt();
      } finally {
        held = null;
        said.forEach(say);
      }
    },
    close() {
      clearInterval(clock);
      draw();
    },
  };
}

/** A line for each change, for logs and pipes. */
function plain(): Display {
  const since = Date.now();
  const told = new Map<string, string | null>();
  let latest: Snapshot | undefined;

  function tellChange(subject: string, state: string | null, figures = '') {
    if (state && told.get(subject) !== state) {
      tell(`[${duration(Date.now() - since)}] ${oneLine(state + figures)}`);
    }
    told.set(subject, state);
  }

  return {
    say: tell,
    step: tell,
    aside: (prompt) => prompt(),
    update(snapshot) {
      const { project, tasks } = (latest = snapshot);
      tellChange(':simulated', simulationNote(project));
      tellChange(':waiting', project.waitingFor);
      for (const task of tasks) {
        const name = [groupOf(task, project), task.id].filter(Boolean).join(' / ');
        const state = `${name}: ${sentenceOf(task)}`;
        const time = shownStatus(task) === 'done' && timeOf(task, Date.now());
        tellChange(task.id, state, time ? ` in ${time}, ${dollars(task.spentUsd)}` : '');
      }
    },
    close() {
      if (latest) tell(headline(latest, Date.now() - since));
    },
  };
}
