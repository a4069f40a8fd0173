import { MAX_IMPORT_DEPTH, MAX_IMPORT_LINES, MAX_TASKS } from '../limits.ts';
import { ImportError, overLimit, plainText } from './source-task.ts';

/** A task as it is written: `- [x] T012 [P] [US1] Create the model`, or a heading with an id. */
export interface Item {
  id: string;
  /** What is between the checkbox's brackets. Undefined where there is no checkbox. */
  mark: string | undefined;
  isStruckOut: boolean;
  /** The rest of its line. */
  text: string;
  /** The lines that belong to it. */
  lines: string[];
  items: Item[];
}

/** What lies between two headings. */
export interface Section {
  heading: string;
  items: Item[];
  /** The lines that belong to no task. */
  lines: string[];
  /** Those of them that are not code. */
  prose: string[];
}

/** A phase's first section is that of its own heading. */
export type Phase = [Section, ...Section[]];

export const TASK_ID = String.raw`T(?:ASK)?-?\d+[a-zA-Z]?(?:\.\d+)*(?:-[a-z]\b)?`;

const TASK = new RegExp(
  String.raw`^(?:(?:[-*+]|\d+[.)]) *)?(?:\[(?<mark>[^P]?)\] *)?(?<opening>[*~\x60[]{0,5})(?<id>${TASK_ID})\b(?<text>.*)`,
  's',
);
const HEADING = /^ {0,3}(#{1,6}) +(.*)/s;
export const PHASE = /^\W{0,8}Phase \d/i;
export const CHECKPOINT = /^\W{0,8}Checkpoint\b/i;

/** A task that later lines may still belong to. */
interface Open {
  item: Item;
  indent: number;
  /** Of its heading, if it is one. Such a task runs to the next heading that is not below it. */
  level?: number;
}

/** The phases of a tasks.md. It goes by lines, as models indent these files more freely than Markdown allows. */
export function outlineOf(text: string): Phase[] {
  let section: Section = { heading: '', items: [], lines: [], prose: [] };
  const phases: Phase[] = [[section]];
  let open: Open[] = [];
  let count = 0;
  let followsText = false;

  for (const { line, isCode, isFenceBody } of linesOf(text)) {
    const [, hashes, heading] = (!isCode && HEADING.exec(line)) || [];
    const [level, indent] = [hashes?.length, line.search(/\S/)];
    const item = isCode ? null : itemIn(heading ?? line.trim(), heading !== undefined);

    if (level !== undefined) open = open.filter((task) => (task.level ?? 7) < level);
    else if (!isCode && CHECKPOINT.test(line)) open = [];
    else if (indent !== -1 && !isFenceBody) {
      // Text straight after a task's line goes on from it, indented or not.
      const isWrapped = followsText && !item && !/^\s*(?:[-*+>]|\d+[.)]|---+)(?: |$)/.test(line);
      if (!isWrapped) open = open.filter((task) => task.level ?? task.indent < indent);
    }
    followsText = indent !== -1;

    const owner = open.at(-1);
    if (item) {
      if (++count > MAX_TASKS) throw overLimit(MAX_TASKS, 'tasks');
      if (open.length > MAX_IMPORT_DEPTH) {
        throw new ImportError(
          `${item.id} is over the limit of ${MAX_IMPORT_DEPTH} levels of subtasks. Indent it less.`,
        );
      }
      (owner?.item ?? section).items.push(item);
      open.push({ item, indent, level });
    } else if (owner) owner.item.lines.push(line);
    else if (heading === undefined) {
      section.lines.push(line);
      if (!isCode) section.prose.push(line);
    } else {
      section = { heading: heading.trim(), items: [], lines: [], prose: [] };
      if ((level ?? 0) <= 2 || PHASE.test(heading)) phases.push([section]);
      else phases.at(-1)?.push(section);
    }
  }
  return phases;
}

function itemIn(line: string, isHeading: boolean): Item | null {
  const { mark, opening = '', id, text = '' } = TASK.exec(line)?.groups ?? {};
  // A line with no checkbox only speaks of a task, and so does a heading such as "T001-T004".
  if (!id || (mark === undefined && (!isHeading || /^ ?[-–,] ?T?\d/.test(text)))) return null;
  const rest = text.replace(/^[*\x60\]:.]+/, '').trim();
  const isStruckOut = opening.includes('~~') || /^~~.*~~/.test(rest);
  return { id, mark, isStruckOut, text: rest, lines: [], items: [] };
}

/** The lines outside HTML comments, where Spec Kit's template keeps its advice. */
function* linesOf(text: string) {
  let fence: string | undefined;
  let inComment = false;
  const lines = plainText(text).split('\n', MAX_IMPORT_LINES + 1);
  if (lines.length > MAX_IMPORT_LINES) throw overLimit(MAX_IMPORT_LINES, 'lines');
  for (const written of lines) {
    const line = written.replace(/^\t+/, (tabs) => '    '.repeat(tabs.length)).trimEnd();
    const start = line.trimStart();
    if (fence !== undefined) {
      if (start.startsWith(fence) && /^(?:`+|~+)$/.test(start)) fence = undefined;
      yield { line, isCode: true, isFenceBody: true };
    } else if (inComment || start.startsWith('<!--')) inComment = !line.includes('-->');
    else {
      fence = /^(?:`{3,}(?=[^`]*$)|~{3,})/.exec(start)?.[0];
      yield {
        line: line.replaceAll('\u00A0', ' '),
        isCode: fence !== undefined,
        isFenceBody: false,
      };
    }
  }
  if (fence !== undefined || inComment) {
    const what = inComment ? 'A comment, <!--,' : `A code block, ${fence},`;
    throw new ImportError(
      `${what} is never closed, which would hide the tasks after it. Close it.`,
    );
  }
}
