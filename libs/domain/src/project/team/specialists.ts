import {
  type JobOrder,
  modelFor,
  type Opinion,
  type SpecialistResult,
  type SpecialistRole,
} from '@bloom/contracts';
import { clearFailures, sure } from '../../kernel/jobs.ts';
import { notify } from '../conversation/notices.ts';
import { postVerdicts } from '../github/pulls.ts';
import { startJob } from '../starting.ts';
import type { ProjectRecorder, ProjectState } from '../state.ts';
import { reviewedInput } from '../tasks/briefs.ts';
import { routeOf } from '../tasks/route.ts';
import { allTasks, type Task, taskOf } from '../tasks/state.ts';
import { awaitsPanel, stepOf } from '../tasks/steps.ts';
import { describePanel, dismissPanel, isSitting, purposeOf } from './panel.ts';

/** They start with the Product Owner's review, and run beside it and one another. */
export function advancePanels(recorder: ProjectRecorder): void {
  const { state } = recorder;
  const roster = state.settings.specialists;
  for (const task of roster.length > 0 ? allTasks(state) : []) {
    const { panel, work, spec } = task;
    if (task.phase !== 'active' || !work || !awaitsPanel(state, task) || !routeOf(state, task))
      continue;
    if (!['review', 'panel'].includes(stepOf(state, task))) continue;
    if (panel?.head !== work.head) {
      dismissPanel(recorder, task);
      recorder.emit('PanelConvened', { task: spec.id, head: work.head, roster });
      const pulled = routeOf(state, task)?.pulled;
      for (const seat of pulled ? [] : roster.filter(({ login }) => login)) {
        const summary = `${seat.login} can be asked only on a pull request, and this change has none.`;
        const result: SpecialistResult = { ...seat, status: 'failed', summary, findings: [] };
        recorder.emit('SpecialistReported', { task: spec.id, result });
      }
      conclude(recorder, spec.id);
      continue;
    }
    for (const { role } of panel.results.filter(({ status }) => status === 'pending')) {
      const purpose = purposeOf(task, role);
      const model = modelFor(state.settings, role);
      if (model)
        startJob(recorder, { type: 'ReviewAsSpecialist', purpose, provider: model.provider });
      else failSpecialist(recorder, purpose, 'No model is set up.');
    }
  }
}

export function specialistOrder(state: ProjectState, id: string, role: SpecialistRole): JobOrder {
  const task = taskOf(state, id);
  const { diff, docs = null } = sure(task.work, 'work');
  const input = { ...reviewedInput(state, task, role), role, prd: state.plan.prd, diff, docs };
  return { type: 'ReviewAsSpecialist', input };
}

type Seat = ReturnType<typeof purposeOf>;

export function takeOpinion(
  recorder: ProjectRecorder,
  { task, role }: Seat,
  opinion: Opinion,
): void {
  recorder.emit('SpecialistReported', { task, result: { role, status: 'reviewed', ...opinion } });
  conclude(recorder, task);
}

/** One's failure is that role's result, and is not tried again. */
export function failSpecialist(recorder: ProjectRecorder, seat: Seat, summary: string): void {
  const { task, role } = seat;
  clearFailures(recorder, seat);
  recorder.emit('SpecialistReported', {
    task,
    result: { role, status: 'failed', summary, findings: [] },
  });
  conclude(recorder, task);
}

function conclude(recorder: ProjectRecorder, id: string): void {
  const { panel } = taskOf(recorder.state, id);
  if (!panel || isSitting(panel)) return;
  notify(recorder, 'progress', `The specialists on ${id}:\n${describePanel(panel.results)}`);
  postVerdicts(recorder, id);
}

/** A person who was asked has reviewed the pull request. */
export function notePersonsReview(
  recorder: ProjectRecorder,
  task: Task,
  login: string,
  text: string,
) {
  for (const asked of task.panel?.results ?? []) {
    if (asked.status !== 'asked' || asked.login?.toLowerCase() !== login.toLowerCase()) continue;
    const result = { ...asked, status: 'reviewed', summary: text } as const;
    recorder.emit('SpecialistReported', { task: task.spec.id, result });
  }
}
