import type { Event, SpecialistResult } from '@bloom/contracts';
import { bullets, count, oneLine } from '../../kernel/wording.ts';
import type { Work } from '../../work/history/state.ts';
import type { Task } from '../../work/tasks/state.ts';

/** The specialists' look at one head. `results` keep the roster's order. */
export interface Panel {
  head: string;
  results: SpecialistResult[];
}

export interface PanelTask extends Task {
  panel?: Panel;
}

export type WithPanels = Work<PanelTask>;

export function evolvePanel(task: PanelTask, { type, data }: Event): void {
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
export const isReviewing = ({ results }: Panel) =>
  results.some(({ status }) => status === 'pending');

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
