import type { DraftRequest, Event, Milestone, Prd } from '@bloom/contracts';

export interface PendingDraft {
  id: string;
  request: DraftRequest;
  surveys: { name: string; survey: string }[];
}

export interface PlanState {
  /** The last revision approved. */
  prd: (Prd & { revision: number }) | null;
  approved: boolean;
  milestones: (Milestone & { finished: boolean })[];
  drafts: PendingDraft[];
}

export const noPlan = (): PlanState => ({ prd: null, approved: false, milestones: [], drafts: [] });

export function evolvePlan(plan: PlanState, { type, data }: Event): void {
  switch (type) {
    case 'PrdApproved':
      plan.prd = { ...data.prd, revision: data.revision };
      return;
    case 'PlanApproved':
      plan.approved = true;
      plan.milestones = data.milestones.map((milestone) => ({ ...milestone, finished: false }));
      return;
    case 'MilestoneFinished':
      for (const milestone of plan.milestones)
        milestone.finished ||= milestone.id === data.milestone;
      return;
    case 'DraftRequested':
      plan.drafts.push({ id: data.draft, request: data.request, surveys: [] });
      return;
    case 'DraftRepoSurveyed':
      plan.drafts
        .find(({ id }) => id === data.draft)
        ?.surveys.push({ name: data.repo, survey: data.survey });
      return;
    case 'DraftWritten':
    case 'DraftFailed':
      plan.drafts = plan.drafts.filter(({ id }) => id !== data.draft);
      return;
    default:
  }
}
