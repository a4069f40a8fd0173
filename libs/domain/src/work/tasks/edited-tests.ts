// A change that passes `verify` only with its own edits to the tests may have broken what they check.
// It lands once the reviewer has justified each edit or, failing that, a person has said yes.
import { type EditedTests, modelFor, type Review } from '@bloom/contracts';
import { evidenceBlock } from '../../kernel/excerpt.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { bullets, code, oneLine, paragraphs, some } from '../../kernel/wording.ts';
import { notify } from '../../records/conversation/conversation.ts';
import type { Task, WithTasks } from './state.ts';

/** More than one reply can account for. */
const MOST_FOR_A_REVIEWER = 100;

function failingEdits({ progress: { editedTests } }: Task): EditedTests | undefined {
  return editedTests?.failure === undefined ? undefined : editedTests;
}

/** What the reviewer is to account for. The fake model understands nothing, so it is not asked. */
export function editsForReviewer(state: WithTasks, task: Task): EditedTests | undefined {
  const edits = failingEdits(task);
  const isReal = modelFor(state.settings, 'reviewer')?.provider !== 'fake';
  return edits && isReal && edits.count <= MOST_FOR_A_REVIEWER ? edits : undefined;
}

/** The accounts of this very work. */
const accountsOf = ({ reviews, reviewed, work }: Task) =>
  (reviewed?.head === work?.head && reviews.at(-1)?.edits) || [];

export function hasUnexplainedEdits(task: Task): boolean {
  const edits = failingEdits(task);
  if (!edits) return false;
  const explained = accountsOf(task).filter(({ justified, reason }) => justified && reason.trim());
  const isExplained = (file: string) => explained.some(({ path }) => path === file);
  return edits.count > edits.files.length || !edits.files.every(isExplained);
}

export const listAccounts = (edits: Review['edits'] = []) =>
  bullets(
    edits.map(
      ({ path, reason, justified }) =>
        `${code(path)} (${justified ? 'justified' : 'not justified'}): ${oneLine(reason)}`,
    ),
  );

export function tellOfAccounts(
  recorder: Recorder<WithTasks>,
  task: string,
  { edits }: Review,
): void {
  if (!edits?.length) return;
  const text = `${task} passes verify only with its edits to tests. The reviewer's reasons:`;
  notify(recorder, 'milestone', paragraphs(text, listAccounts(edits)), { kind: 'task', task });
}

/** For whoever is asked to approve the work. Empty where it passes its base's tests. */
export function describeEditedTests(task: Task): string {
  const edits = failingEdits(task);
  if (!edits) return '';
  const more = edits.count - edits.files.length;
  const named = some(edits.files.map(code), 20) + (more > 0 ? `, with ${more} not listed` : '');
  return paragraphs(
    `It passes verify only because it changes the tests or what runs them: ${named}. With those as they were, it fails:`,
    evidenceBlock(edits.failure ?? ''),
    listAccounts(accountsOf(task)),
    hasUnexplainedEdits(task) &&
      'No reviewer has justified all of these edits, so they need your yes.',
  );
}
