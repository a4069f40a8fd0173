import type { DecisionDraft, DecisionRecord, EventData, PassedOver } from '@bloom/contracts';
import { evolveBy } from '../../kernel/recorder.ts';
import type { WithDesigns } from '../design/studies.ts';

export interface Decisions {
  /** The records in each repo, as last read. The repo is their truth. */
  byRepo: { repo: string; digest: string; records: DecisionRecord[]; passedOver?: PassedOver[] }[];
  /** Accepted, and not yet read back from the repo. */
  accepted: EventData<'DecisionAccepted'>[];
  /** Approvals to weigh, one at a time. `draft` is the first one's. */
  sought: EventData<'DecisionSought'>[];
  draft: DecisionDraft | null;
}

/** An approval leaves at most one record, so it names that record before it has a number. */
export function recordKey(repo: string, record: DecisionDraft & { path?: string | null }): string {
  const { derivesFrom, path } = record;
  return derivesFrom ? `${derivesFrom.project}/${derivesFrom.approval}` : `${repo}:${path}`;
}

/** Of a repo's records as they were last read. */
export const digestOf = ({ decisions }: WithDecisions, repo: string) =>
  decisions.byRepo.find((read) => read.repo === repo)?.digest ?? '';

export const evolveDecisions = evolveBy<Decisions>({
  DecisionsRead({ repo, digest, changed, removed, passedOver }, { byRepo, accepted }) {
    const gone = new Set([...removed, ...changed.map(({ path }) => path)]);
    const old = byRepo.find((read) => read.repo === repo)?.records ?? [];
    const records = [...old.filter(({ path }) => !gone.has(path)), ...changed];
    records.sort((a, b) => (a.path < b.path ? -1 : 1));
    const others = byRepo.filter((read) => read.repo !== repo);
    const landed = new Set(changed.map((record) => recordKey(repo, record)));
    return {
      byRepo: [...others, { repo, digest, records, passedOver }],
      accepted: accepted.filter(({ record }) => !landed.has(recordKey(repo, record))),
    };
  },
  DecisionSought: (approval, { sought }) => ({ sought: [...sought, approval] }),
  DecisionDrafted: ({ draft }) => ({ draft }),
  DecisionDropped: (_, { sought }) => ({ sought: sought.slice(1), draft: null }),
  DecisionAccepted(decision, { accepted, sought }) {
    return { accepted: [...accepted, decision], sought: sought.slice(1), draft: null };
  },
});

export interface WithDecisions extends WithDesigns {
  decisions: Decisions;
}
