import { type Event, eventGroups, type Milestone, Plan, type Prd } from '@bloom/contracts';
import { evolveRun, type Run, type RunEvent } from '@bloom/workflow';
import { evolveBy, update } from '../../kernel/recorder.ts';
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

export const findMilestone = ({ milestones }: WithPlan['plan'], id: string | undefined) =>
  milestones.find((milestone) => milestone.id === id);

export const evolvePlan = evolveBy<WithPlan['plan']>({
  PrdApproved({ prd, revision }, { lastRequirement }) {
    const numbers = prd.requirements.map(({ id }) => Number(id.slice(1)));
    return { prd: { ...prd, revision }, lastRequirement: Math.max(lastRequirement, ...numbers) };
  },
  PlanApproved({ milestones }, plan) {
    plan.approved = true;
    // One that a later plan leaves out stays, since its tasks are history.
    for (const milestone of milestones) {
      const known = findMilestone(plan, milestone.id);
      if (known) update(known, milestone);
      else plan.milestones.push({ ...milestone, finished: false });
    }
  },
  TasksPlanned({ tasks }, plan) {
    for (const { milestone } of tasks) update(findMilestone(plan, milestone), { finished: false });
  },
  MilestoneFinished: ({ milestone }, plan) =>
    update(findMilestone(plan, milestone), { finished: true, cancelled: undefined }),
  MilestoneCutShort: ({ milestone, cancelled }, plan) =>
    update(findMilestone(plan, milestone), { cancelled }),
});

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
export const draftedPlan = ({ runs: { lifecycle: run } }: WithPlan) =>
  Plan.safeParse(run?.channels.plan ?? run?.channels.fix).data;

/** It began with an idea, and went ahead with no PRD. */
export const isSmallFix = ({ runs, plan }: WithPlan) =>
  runs.lifecycle !== undefined && plan.approved && !plan.prd;
