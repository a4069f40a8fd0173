import type { Event } from '@bloom/contracts';

/** What the Product Owner is writing after its reply: a proposal, or a decision's draft. */
export class Drafting {
  /** The position at which each began; 0 while there is none. */
  #proposal = 0;
  #decision = 0;

  get began(): number {
    return Math.max(this.#proposal, this.#decision);
  }

  /** Something that began at or after `position` is still being written. */
  since(position: number): boolean {
    return this.began >= position;
  }

  note({ type, data }: Event, position: number): void {
    switch (type) {
      case 'ProposalRequested':
        this.#proposal = position;
        return;
      case 'ProposalDrafted':
      case 'ProposalEnded':
        this.#proposal = 0;
        return;
      case 'DecisionSought':
        this.#decision = position;
        return;
      case 'DecisionDrafted':
      case 'DecisionDropped':
        this.#decision = 0;
        return;
      case 'QuestionAsked':
        // The question is the reply, and what is being written may wait behind it.
        if (data.askedBy === 'product-owner') this.#decision = 0;
        if (data.purpose.kind === 'trouble' && data.purpose.job.kind === 'proposal')
          this.#proposal = 0;
        return;
      default:
    }
  }
}
