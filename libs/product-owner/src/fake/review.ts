import { filesOf, pathOf } from '../diff.ts';
import type { ReviewReply } from '../replies.ts';
import { labelled } from './label.ts';

/** The one kind of criterion that can be judged with no understanding. */
const LITERAL = /`([^`]+)` contains `([^`]+)`/;

interface ChangedFile {
  path: string;
  added: string;
}

export function fakeReview(criteria: string[], diff: string | null): ReviewReply {
  const files = diff === null ? null : changedFiles(diff);
  const verdicts = criteria.map((text, index) => ({ number: index + 1, ...judge(text, files) }));
  const findings = leftInConflict(files ?? []);
  const faults = [...verdicts.filter(({ met }) => !met).map((one) => one.evidence), ...findings];
  const summary = faults.length > 0 ? faults.join(' ') : 'The diff passes its literal checks.';
  return { criteria: verdicts, findings, summary: labelled(summary) };
}

export function fakeDeliverableReview(criteria: string[], deliverable: string): ReviewReply {
  const verdicts = criteria.map((criterion, index) => {
    const number = index + 1;
    const [, text] = /contains `([^`]+)`/.exec(criterion) ?? [];
    if (!deliverable.trim()) return { number, met: false, evidence: 'Nothing was handed in.' };
    if (!text)
      return { number, met: true, evidence: 'Something was handed in; no more is checked.' };
    const met = deliverable.includes(text);
    return { number, met, evidence: `The deliverable ${met ? 'holds' : 'lacks'} "${text}".` };
  });
  const faults = new Set(verdicts.filter(({ met }) => !met).map(({ evidence }) => evidence));
  const summary = [...faults].join(' ') || 'The deliverable passes its literal checks.';
  return { criteria: verdicts, findings: [], summary: labelled(summary) };
}

function judge(criterion: string, files: ChangedFile[] | null) {
  if (!files) return { met: true, evidence: 'There is no diff, so nothing was checked.' };
  if (files.length === 0) return { met: false, evidence: 'The diff changes no file.' };
  const [, path, text] = LITERAL.exec(criterion) ?? [];
  if (!path || !text) {
    const evidence = `The diff changes ${files[0]?.path}; the fake model checks no more than that.`;
    return { met: true, evidence };
  }
  const met = files.some((file) => file.path === path && file.added.includes(text));
  return { met, evidence: `${met ? 'A' : 'No'} line added to ${path} holds "${text}".` };
}

function leftInConflict(files: ChangedFile[]): string[] {
  return files
    .filter(({ added }) => /^\+<{7} /m.test(added))
    .map(({ path }) => `${path} still holds a conflict marker. Resolve the conflict.`);
}

function changedFiles(diff: string): ChangedFile[] {
  return filesOf(diff).flatMap((file) => {
    const path = pathOf(file);
    const hunks = file.slice(file.indexOf('\n@@')).split('\n');
    const added = hunks.filter((line) => line.startsWith('+')).join('\n');
    return path ? [{ path, added }] : [];
  });
}
