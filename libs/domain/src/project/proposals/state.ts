import type { Event, Revision } from '@bloom/contracts';

/** A change request on its way to approval. A project has one at a time. */
export interface Proposal {
  /** The request, and then what the owner said of each draft. */
  request: string[];
  survey: string | null;
  draft: Revision | null;
  /** The draft answers all of `request`. */
  drafted: boolean;
  /** The fingerprint of the delta that the owner last saw. */
  shown: string | null;
}

export function evolveProposal(proposal: Proposal | null, { type, data }: Event): Proposal | null {
  if (type === 'ProposalRequested') {
    const request = [...(proposal?.request ?? []), data.text];
    return { survey: null, draft: null, ...proposal, request, drafted: false, shown: null };
  }
  if (!proposal || type === 'ProposalEnded') return null;
  if (type === 'ProposalSurveyed') return { ...proposal, survey: data.survey };
  if (type === 'ProposalDrafted') return { ...proposal, draft: data, drafted: true };
  return type === 'ProposalShown' ? { ...proposal, shown: data.fingerprint } : proposal;
}
