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
  /** The highest number that a requirement has had. None is used twice. */
  lastRequirement: number;
  milestones: (Milestone & { finished: boolean })[];
  drafts: PendingDraft[];
}

export const noPlan = (): PlanState => ({
  prd: null,
  approved: false,
  lastRequirement: 0,
  milestones: [],
  drafts: [],
});

export function evolvePlan(plan: PlanState, { type, data }: Event): void {
  switch (type) {
    case 'PrdApproved':
      plan.prd = { ...data.prd, revision: data.revision };
      for (const { id } of data.prd.requirements) {
        plan.lastRequirement = Math.max(plan.lastRequirement, Number(id.slice(1)));
      }
      return;
    case 'PlanApproved':
      plan.approved = true;
      // One that a later plan leaves out stays, since its tasks are history.
      for (const milestone of data.milestones) {
        const known = plan.milestones.find(({ id }) => id === milestone.id);
        if (known) Object.assign(known, milestone);
        else plan.milestones.push({ ...milestone, finished: false });
      }
      return;
    case 'TasksPlanned':
      for (const milestone of plan.milestones) {
        milestone.finished &&= !data.tasks.some((task) => task.milestone === milestone.id);
      }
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
