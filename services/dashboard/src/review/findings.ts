// What the reviewer and the specialists found, at the lines that they name.
import type { Task } from '../api/resources.ts';
import { inWords } from '../controls/wording.ts';
import type { Place } from './comments.ts';

export interface Finding extends Place {
  by: string;
  text: string;
}

/** As in `src/tax.js:12`, "src/tax.js, line 12" or "tax.js#L12". */
const MENTION = /([^\s`'"(),:#]+)[`'"]?(?:(?::|#L|,? \(?(?:at |on )?lines? )(\d+))?/g;

const at = (file: string, number: number | undefined): Place =>
  number ? { file, line: { side: 'after', number } } : { file };

/** The first of `paths` that a sentence names with a line, or else the first that it names at all. */
export function placeIn(text: string, paths: string[]): Place | undefined {
  const named = [...text.matchAll(MENTION)].flatMap(([, word = '', number]) => {
    const name = word.replace(/^\.\/|\.$/g, '');
    const ending = paths.filter((path) => name.includes('.') && path.endsWith(`/${name}`));
    const file = paths.includes(name) ? name : ending.length === 1 ? ending[0] : undefined;
    return file ? [at(file, Number(number))] : [];
  });
  return named.find(({ line }) => line) ?? named[0];
}

/** Those that name no changed file are read with the rest of the review, beside the diff. */
export function findingsOf({ reviews, specialists, work }: Task, paths: string[]): Finding[] {
  const ofReviewer = (reviews.at(-1)?.findings ?? []).flatMap((text) => {
    const place = placeIn(text, paths);
    if (!place) return [];
    // The lines have other numbers by now.
    if (!work?.reviewed) return { file: place.file, by: 'Reviewer, of an earlier version', text };
    return { ...place, by: 'Reviewer', text };
  });
  const ofSpecialists = specialists.flatMap(({ role, findings }) =>
    findings.flatMap(({ path, line, text }) =>
      path && paths.includes(path) ? { ...at(path, line), by: inWords(role), text } : [],
    ),
  );
  return [...ofReviewer, ...ofSpecialists];
}
