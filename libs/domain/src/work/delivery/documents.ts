// Bloom's own documents take the queue with no review. They are verified, since repos lint Markdown.
import { type Change, type CommandData, type Repo, slug } from '@bloom/contracts';
import { evidenceBlock } from '../../kernel/excerpt.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { code, oneLine, paragraphs } from '../../kernel/wording.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { renderPrd } from '../../records/plan/documents.ts';
import {
  checksOf,
  featureOf,
  mainRepo,
  mainTarget,
  withoutForge,
  workBranch,
  workOrigin,
} from '../../records/project/state.ts';
import { askOnce } from '../../records/questions/questions.ts';
import { offer, type WithDelivery } from './state.ts';

export function offerPrd(recorder: Recorder<WithDelivery>): void {
  const { state } = recorder;
  const repo = mainRepo(state);
  const { prd } = state.plan;
  if (!repo || !prd) return;
  const folder = repo.subfolder ? `${repo.subfolder.replace(/\/+$/, '')}/` : '';
  const otherPath = `${folder}docs/prd/${slug(state.name)}.md`;
  // Two features would each find PRD.md free on their own branches, and conflict.
  const path = featureOf(state, repo.name) ? otherPath : `${folder}PRD.md`;
  const paths = state.delivery.prdPath ? { path: state.delivery.prdPath } : { path, otherPath };
  offerDocument(recorder, repo, {
    content: { kind: 'document', ...paths, text: `${renderPrd(prd)}\n` },
    subject: `Record the PRD: ${oneLine(prd.title)}`,
    body: `Revision ${prd.revision}, as approved.`,
    requirements: prd.requirements.map(({ id }) => id),
  });
}

/** Offers a change that is no task's, to the branch where the project's work is. */
export function offerDocument(
  recorder: Recorder<WithDelivery>,
  repo: Repo,
  document: Pick<Change, 'content' | 'subject' | 'body' | 'requirements' | 'message'>,
): void {
  const { state } = recorder;
  const target = workBranch(state, repo);
  const reached = target === mainTarget(repo) ? repo : withoutForge(state, repo, target);
  const place = { repo: reached, target, base: workOrigin(state, repo) };
  offer(recorder, { project: state.id, ...place, ...document, checks: checksOf(state, repo) });
}

export function noteDocumentReturned(
  recorder: Recorder<WithDelivery>,
  change: Change,
  { reason, evidence, pull: opened }: CommandData<'NoteChangeReturned'>,
): void {
  const { subject, target, pull } = change;
  const text = `"${subject}" could not be committed to ${code(target)}.`;
  if (reason === 'proposed') {
    const notice = `${code(target)} is protected, so Bloom opened a pull request for "${subject}": ${opened?.url}`;
    notify(recorder, 'milestone', notice);
  } else if (reason === 'base_red') {
    // The branch fails without it, and that is the preflight's to ask about.
    if (pull === undefined) recorder.emit('ChangeDropped', { change: change.id });
    offer(recorder, { ...change, checks: null });
  } else if (pull === undefined) {
    const why =
      reason === 'verify_failed'
        ? paragraphs(`${text} It would make verify fail:`, evidenceBlock(evidence))
        : `${text} ${evidence}`;
    askOnce(recorder, {
      type: 'choice',
      choices: ['retry', 'skip'],
      purpose: { kind: 'document' },
      text: paragraphs(why, 'Answer "retry" once it can be, or "skip" to keep it in Bloom alone.'),
    });
  } else if (reason !== 'updated' && reason !== 'stale') {
    notify(recorder, 'warning', `${text} ${evidence} Pull request #${pull} stays open.`);
  }
}
