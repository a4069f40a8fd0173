import type { Adviser } from './consult.ts';
import { fence } from './fence.ts';

/** For a model with tools, a short map of the job's repo. For one with none, `survey`. */
export async function describeRepo({ access }: Adviser, hasTools: boolean, survey?: string) {
  const [repo] = access?.repos ?? [];
  if (hasTools) return fence('map', (await repo?.describe('map')) ?? '');
  return fence('survey', survey ?? (await repo?.describe('survey')) ?? '');
}

interface Citing {
  id: string;
  instructions: string;
  existing: string[];
  paths: string[];
  repo?: string | null;
}

/** A file in a folder, in backticks. */
const MENTION = /`(\w[\w.-]*(?:\/[\w.@-]+)+\.\w+)`/g;

const topOf = (path: string) => path.replace(/\/.*/, '');

/**
 * Checks the paths that one job's tasks cite, since an agent that is sent to follow a file which is
 * not there makes one up. A path that is only mentioned may be an example, so that is asked about once.
 */
export function citationCheck({ access }: Adviser): (tasks: Citing[]) => Promise<string[]> {
  const readers = access?.repos ?? [];
  let wasAsked = false;

  return async (tasks) => {
    const asksOfMentions = !wasAsked;
    const problems = [];
    for (const reader of readers) {
      const own = tasks.filter(({ repo = readers[0]?.name }) => repo === reader.name);
      const planned = own.flatMap(({ paths }) => paths.map((path) => path.replace(/\/$/, '')));
      const mentionsOf = ({ instructions, existing }: Citing) =>
        [...new Set([...instructions.matchAll(MENTION)].map(([, path = '']) => path))].filter(
          (path) => asksOfMentions && !existing.includes(path) && !planned.includes(path),
        );
      const mentioned = own.flatMap(mentionsOf).flatMap((path) => [path, topOf(path)]);
      const cited = [...new Set([...own.flatMap(({ existing }) => existing), ...mentioned])];
      const missing = new Set(cited.length > 0 ? await reader.missing(cited) : []);
      for (const task of own) {
        for (const path of task.existing.filter((each) => missing.has(each))) {
          problems.push(
            `Task "${task.id}" calls "${path}" existing, but the repo has no such file or folder. Name the real one from the repo's top, or say in the instructions that it is new.`,
          );
        }
        // With no such folder at the top, it is most likely a package's file or a program's output.
        for (const path of mentionsOf(task)) {
          if (!missing.has(path) || missing.has(topOf(path))) continue;
          wasAsked = true;
          problems.push(
            `Task "${task.id}" names "${path}", which is not in the repo and is in no task's \`paths\`. Name the real file or, if it is to be made, add it to \`paths\`.`,
          );
        }
      }
    }
    return problems;
  };
}
