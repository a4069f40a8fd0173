import type { Event, Revision } from '@bloom/contracts';
import type { WithDecisions } from '../decisions/state.ts';

/** A change request on its way to approval. A project has one at a time. */
export interface Proposal {
  /** The request, and then what the owner said of each draft. */
  request: string[];
  draft: Revision | null;
  /** The draft answers all of `request`. */
  drafted: boolean;
  /** The fingerprint of the delta that the owner last saw. */
  shown: string | null;
}

export interface WithProposal extends WithDecisions {
  proposal: Proposal | null;
}

export function evolveProposal(proposal: Proposal | null, { type, data }: Event): Proposal | null {
  if (type === 'ProposalRequested') {
    const request = [...(proposal?.request ?? []), data.text];
    return { draft: null, ...proposal, request, drafted: false, shown: null };
  }
  if (!proposal || type === 'ProposalEnded') return null;
  if (type === 'ProposalDrafted') return { ...proposal, draft: data, drafted: true, shown: null };
  return type === 'ProposalShown' ? { ...proposal, shown: data.fingerprint } : proposal;
}
