import type { Event, SpecialistResult, SpecialistRole } from '@bloom/contracts';
import { cancelJob } from '../../kernel/jobs.ts';
import { bullets, count, oneLine } from '../../kernel/wording.ts';
import type { ProjectRecorder } from '../state.ts';
import type { Task } from '../tasks/state.ts';

/** The specialists' look at one head. `results` keep the roster's order. */
export interface Panel {
  head: string;
  results: SpecialistResult[];
}

export function evolvePanel(task: Task, { type, data }: Event): void {
  if (type === 'PanelConvened') {
    const results = data.roster.map((specialist): SpecialistResult => {
      const status = specialist.login ? 'asked' : 'pending';
      return { ...specialist, status, summary: '', findings: [] };
    });
    task.panel = { head: data.head, results };
  } else if (type === 'SpecialistReported' && task.panel) {
    const { result } = data;
    task.panel.results = task.panel.results.map((old) => (old.role === result.role ? result : old));
  }
}

/** A person is never waited for. */
export const isSitting = ({ results }: Panel) => results.some(({ status }) => status === 'pending');

export const purposeOf = ({ spec }: Task, role: SpecialistRole) =>
  ({ kind: 'specialist', task: spec.id, role }) as const;

export function dismissPanel(recorder: ProjectRecorder, task: Task): void {
  for (const { role } of task.panel?.results ?? []) cancelJob(recorder, purposeOf(task, role));
}

export function describePanel(results: readonly SpecialistResult[]): string {
  const lines = results.map(({ role, login, status, summary, findings }) => {
    const said = {
      pending: 'still reading.',
      asked: `${login} is asked for a review.`,
      failed: `no review. ${oneLine(summary)}`,
      reviewed: `${oneLine(summary)} (${count(findings.length, 'finding')})`,
    }[status];
    return `**${role}:** ${said}`;
  });
  return bullets(lines);
}
