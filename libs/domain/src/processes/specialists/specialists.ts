import { modelFor, type SpecialistResult } from '@bloom/contracts';
import {
  cancelJob,
  cancelJobs,
  clearFailures,
  type PendingJob,
  resultOf,
} from '../../kernel/jobs.ts';
import type { JobPurposeOf, Process } from '../../kernel/process.ts';
import { evolveBy, type Recorder, sure } from '../../kernel/recorder.ts';
import { bullets, code, count, oneLine, paragraphs, shorten } from '../../kernel/wording.ts';
import { obstacleTo } from '../../records/budget/budget.ts';
import { notify } from '../../records/conversation/conversation.ts';
import type { Work } from '../../work/history/state.ts';
import { evidenceOf, hostOf } from '../../work/stages/evidence.ts';
import { reviewedInput, type Stage, type TaskContext } from '../../work/stages/stage.ts';
import {
  activeTasks,
  findTask,
  hasChange,
  isDelivery,
  type Task,
  taskOf,
} from '../../work/tasks/state.ts';

/** The specialists' look at one head. `results` keep the roster's order. */
export interface Panel {
  head: string;
  results: SpecialistResult[];
}

export interface PanelTask extends Task {
  panel?: Panel;
}

export type WithPanels = Work<PanelTask>;

const evolvePanel = evolveBy<PanelTask>({
  PanelConvened({ head, roster }) {
    const results = roster.map((specialist): SpecialistResult => {
      const status = specialist.login ? 'asked' : 'pending';
      return { ...specialist, status, summary: '', findings: [] };
    });
    return { panel: { head, results } };
  },
  SpecialistReported({ result }, { panel }) {
    if (panel)
      panel.results = panel.results.map((old) => (old.role === result.role ? result : old));
  },
});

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

const FINDINGS_LISTED = 8;

/** For a person who is about to approve the work, since specialists cannot hold it back themselves. */
export function describeFindings({ panel, work }: PanelTask): string | undefined {
  const results = panel?.head === work?.head ? (panel?.results ?? []) : [];
  const lines = results.flatMap(({ role, findings }) =>
    findings.map(({ path, line, text }) => {
      const place = path ? `, in ${code(line ? `${path}:${line}` : path)}` : '';
      return `${role}${place}: ${shorten(oneLine(text), 200)}`;
    }),
  );
  if (lines.length === 0) return;
  const more = lines.length - FINDINGS_LISTED;
  return paragraphs(
    'The specialists found:',
    bullets(lines.slice(0, FINDINGS_LISTED)),
    more > 0 && `And ${more} more.`,
  );
}

type OneReview = JobPurposeOf<'specialist'>;

const needsPanel = ({ settings }: WithPanels, task: Task) =>
  settings.specialists.length > 0 &&
  task.work !== undefined &&
  hasChange(task) &&
  !isDelivery(task);

/** They start with the Product Owner's review, and run beside it and one another. */
export const askingSpecialists: Stage<WithPanels, PanelTask> = {
  shows: 'in_review',
  next(state, task, route) {
    if (!needsPanel(state, task) || task.panel?.head === task.work?.head) return;
    return (recorder) => convene(recorder, task, route?.pulled !== undefined);
  },
};

/** Specialists cannot block a merge, but it waits for them, so that their comments come before it. */
export const awaitingSpecialists: Stage<WithPanels, PanelTask> = {
  shows: 'in_review',
  next(state, task) {
    const due = needsPanel(state, task) ? reviewsDue(task) : [];
    if (due.length === 0) return;
    const [held] = due.flatMap(
      ({ role }) =>
        obstacleTo(state, 'ReviewAsSpecialist', modelFor(state.settings, role)?.provider) ?? [],
    );
    return { wait: held?.wait ?? 'Waiting for the specialists.' };
  },
};

const reviewsDue = ({ spec, panel }: PanelTask): OneReview[] =>
  (panel?.results ?? [])
    .filter(({ status }) => status === 'pending')
    .map(({ role }) => ({ kind: 'specialist', task: spec.id, role }));

export const specialistsWith = <State extends WithPanels>(
  contextOf: (state: State, task: Task) => TaskContext,
) =>
  ({
    prune(recorder) {
      const isMoot = ({ purpose }: PendingJob) =>
        purpose.kind === 'specialist' && taskOf(recorder.state, purpose.task).phase !== 'active';
      cancelJobs(recorder, isMoot);
    },
    items: (state) =>
      activeTasks(state)
        .filter(({ progress, panel, work }) => progress.handedIn && panel?.head === work?.head)
        .flatMap(reviewsDue),
    next(state, purpose) {
      if (!reviewsDue(taskOf(state, purpose.task)).some(({ role }) => role === purpose.role))
        return;
      const model = modelFor(state.settings, purpose.role);
      if (model) return { job: { type: 'ReviewAsSpecialist', purpose, provider: model.provider } };
      return (recorder) => failReview(recorder, purpose, 'No model is set up.');
    },
    jobs: {
      specialist: {
        order(state, { task: id, role }) {
          const task = taskOf(state, id);
          const { diff, docs = null } = sure(task.work, 'work');
          const shown = reviewedInput(state, task, contextOf(state, task), role);
          const input = {
            ...shown,
            ...evidenceOf(state, task),
            role,
            prd: state.plan.prd,
            diff,
            docs,
          };
          return { type: 'ReviewAsSpecialist', host: hostOf(input), input };
        },
        result: (recorder, { task, role }, job) =>
          report(recorder, task, [
            { role, status: 'reviewed', ...resultOf(job, 'ReviewAsSpecialist') },
          ]),
        failure: (recorder, purpose, { message }) => failReview(recorder, purpose, message),
        urgent: true,
      },
    },
    evolveTask: evolvePanel,
    evolve({ history }, _, before) {
      const landing = history.landings[before.history.landings.length];
      const { work, panel } = findTask(before, landing?.task) ?? {};
      // What they said of other work says nothing of what a person merged.
      if (landing && (!landing.mergedByPerson || landing.head === work?.head))
        landing.specialists = panel?.results ?? [];
    },
  }) satisfies Process<State, OneReview, PanelTask>;

function convene(recorder: Recorder<WithPanels>, task: PanelTask, hasPullRequest: boolean): void {
  const roster = recorder.state.settings.specialists;
  for (const purpose of reviewsDue(task)) cancelJob(recorder, purpose);
  const { head } = sure(task.work, 'work');
  recorder.emit('PanelConvened', { task: task.spec.id, head, roster });
  const unreachable = roster.filter(({ login }) => login && !hasPullRequest);
  const results = unreachable.map((person): SpecialistResult => {
    const summary = `${person.login} can be asked only on a pull request, and this change has none.`;
    return { ...person, status: 'failed', summary, findings: [] };
  });
  report(recorder, task.spec.id, results);
}

/** One's failure is that role's result. */
function failReview(recorder: Recorder<WithPanels>, purpose: OneReview, summary: string): void {
  clearFailures(recorder, purpose);
  report(recorder, purpose.task, [{ role: purpose.role, status: 'failed', summary, findings: [] }]);
}

function report(recorder: Recorder<WithPanels>, task: string, results: SpecialistResult[]): void {
  for (const result of results) recorder.emit('SpecialistReported', { task, result });
  const { panel } = taskOf(recorder.state, task);
  if (!panel || isReviewing(panel)) return;
  notify(recorder, 'progress', `The specialists on ${task}:\n${describePanel(panel.results)}`);
}

/** A person who was asked has reviewed the pull request. */
export function notePersonsReview(
  recorder: Recorder<WithPanels>,
  task: PanelTask,
  login: string,
  text: string,
) {
  for (const asked of task.panel?.results ?? []) {
    if (asked.status !== 'asked' || asked.login?.toLowerCase() !== login.toLowerCase()) continue;
    const result = { ...asked, status: 'reviewed', summary: text } as const;
    recorder.emit('SpecialistReported', { task: task.spec.id, result });
  }
}
