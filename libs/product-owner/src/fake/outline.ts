import { excerpt, labelled } from './label.ts';

/** The five steps of every fake plan. The three in the middle can run at once. */
export const OUTLINE = [
  { id: 'groundwork', verb: 'Lay the groundwork for', kind: 'chore', dependsOn: [] },
  { id: 'main-case', verb: 'Build the main case of', kind: 'feature', dependsOn: ['groundwork'] },
  { id: 'bad-input', verb: 'Handle bad input to', kind: 'feature', dependsOn: ['groundwork'] },
  { id: 'tests', verb: 'Test', kind: 'test', dependsOn: ['groundwork'] },
  { id: 'docs', verb: 'Document', kind: 'docs', dependsOn: ['main-case', 'bad-input', 'tests'] },
] as const;

/** A task that any engineer can finish in any repo, as the fake cannot know what is there. */
export function placeholder(verb: string, subject: string) {
  return {
    title: `${verb} “${excerpt(subject, 40)}”`,
    instructions: labelled(`${verb} this, or write a note on how: ${excerpt(subject)}`),
    acceptanceCriteria: ['The change adds, edits or removes at least one file.'],
    existing: [],
    paths: [],
  };
}
