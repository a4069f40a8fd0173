import { type Event, eventGroups, type Milestone, Plan, type Prd } from '@bloom/contracts';
import { evolveRun, type Run, type RunEvent } from '@bloom/workflow';
import type { WithConversation } from '../conversation/conversation.ts';

export interface WithPlan extends WithConversation {
  plan: {
    /** The last revision approved. */
    prd: (Prd & { revision: number }) | null;
    approved: boolean;
    /** The highest number that a requirement has had. None is used twice. */
    lastRequirement: number;
    /** `cancelled` is set for one that has ended without those tasks. */
    milestones: (Milestone & { finished: boolean; cancelled?: string[] })[];
  };
  /** The lifecycle, and the other graphs that are running. */
  runs: Partial<Record<string, Run>>;
}

export function evolvePlan({ plan }: WithPlan, { type, data }: Event): void {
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
        if (milestone.id === data.milestone)
          Object.assign(milestone, { finished: true, cancelled: undefined });
      return;
    case 'MilestoneCutShort':
      for (const milestone of plan.milestones)
        if (milestone.id === data.milestone) milestone.cancelled = data.cancelled;
      return;
    default:
  }
}

export function evolveRuns({ runs }: WithPlan, event: Event, before: WithPlan): void {
  if (!isRunEvent(event)) return;
  const { run: key = 'lifecycle' } = event.data;
  const run = evolveRun(before.runs[key] ?? null, event);
  // Only the lifecycle can go on after its end.
  if (!run || (event.type === 'RunEnded' && event.data.run)) delete runs[key];
  else runs[key] = run;
}

const isRunEvent = (event: Event): event is RunEvent => event.type in eventGroups.Lifecycle;

export const isPlanning = ({ runs, plan }: WithPlan) =>
  Boolean(runs.lifecycle?.node) && !plan.approved;

/** The plan that the lifecycle has drafted, whether it is approved or not. */
export const draftedPlan = ({ runs }: WithPlan) =>
  Plan.safeParse(runs.lifecycle?.channels.plan).data;

/** False where the plan is kept in files, which only their owner changes. */
export const mayChangePlan = ({ plan }: WithPlan) => plan.approved && plan.prd !== null;
