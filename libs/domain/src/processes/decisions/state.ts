import type { DecisionDraft, DecisionRecord, Event, EventData, PassedOver } from '@bloom/contracts';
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

export const noDecisions = (): Decisions => ({
  byRepo: [],
  accepted: [],
  sought: [],
  draft: null,
});

/** An approval leaves at most one record, so it names that record before it has a number. */
export function recordKey(
  repo: string,
  { derivesFrom, path }: DecisionDraft & { path?: string },
): string {
  return derivesFrom ? `${derivesFrom.project}/${derivesFrom.approval}` : `${repo}:${path}`;
}

export function evolveDecisions({ decisions }: WithDecisions, { type, data }: Event): void {
  switch (type) {
    case 'DecisionsRead': {
      const { repo, digest, changed, removed, passedOver } = data;
      const gone = new Set([...removed, ...changed.map(({ path }) => path)]);
      const old = decisions.byRepo.find((read) => read.repo === repo)?.records ?? [];
      const records = [...old.filter(({ path }) => !gone.has(path)), ...changed];
      records.sort((a, b) => (a.path < b.path ? -1 : 1));
      const others = decisions.byRepo.filter((read) => read.repo !== repo);
      decisions.byRepo = [...others, { repo, digest, records, ...(passedOver && { passedOver }) }];
      const landed = new Set(changed.map((record) => recordKey(repo, record)));
      decisions.accepted = decisions.accepted.filter(
        ({ record }) => !landed.has(recordKey(repo, record)),
      );
      return;
    }
    case 'DecisionSought':
      decisions.sought.push(data);
      return;
    case 'DecisionDrafted':
      decisions.draft = data.draft;
      return;
    case 'DecisionAccepted':
    case 'DecisionDropped':
      if (type === 'DecisionAccepted') decisions.accepted.push(data);
      decisions.sought.shift();
      decisions.draft = null;
      return;
    default:
  }
}

export interface WithDecisions extends WithDesigns {
  decisions: Decisions;
}
