// What was built and what is proven, from the facts. Models' words come in only where they are named.
import { type CheckView, type ProofView, type ReportView, splitOutput } from '@bloom/contracts';
import { z } from 'zod';
import { failureLine } from '../../kernel/excerpt.ts';
import {
  bullets,
  code,
  count,
  oneLine,
  paragraphs,
  section,
  shorten,
  some,
  withoutCodeBlocks,
} from '../../kernel/wording.ts';
import { describeSpend } from '../../records/budget/forecast.ts';
import { addressOf, featureOf, mainRepo, mainTarget } from '../../records/project/state.ts';
import { deliveryOf } from '../../work/tasks/features.ts';
import { isReverted } from '../../work/history/reverts.ts';
import { simulatedParts } from '../../work/history/labels.ts';
import { describeCaveats } from '../../work/tasks/caveats.ts';
import { describeFailingTest } from '../../work/tasks/failing-test.ts';
import {
  cancelledTasks,
  isDelivery,
  stands,
  tally,
  type Task,
  tasksWhere,
} from '../../work/tasks/state.ts';
import { isRequested } from '../acceptance/running.ts';
import { ownProofs, type WithAcceptance } from '../acceptance/state.ts';
import { fails } from '../acceptance/verdicts.ts';
import { proofHeadline, proofView, whenMended } from '../acceptance/views.ts';
import { chosenStudy, type DesignTask, nameOf } from '../design/studies.ts';

type Facts = Omit<ReportView, 'status' | 'text'>;

const TASKS_SHOWN = 50;
const TESTER = 'tester';

const doneTasks = tasksWhere((task) => stands(task) && !isDelivery(task));
const withCaveats = tasksWhere(
  (task) => stands(task) && !isDelivery(task) && task.caveats.length > 0,
);
const revertedTasks = tasksWhere(({ revertedBy, reverts }) => revertedBy && !reverts);

export function reportOf(state: WithAcceptance): Omit<ReportView, 'status'> {
  const facts = factsOf(state);
  return { ...facts, text: describeReport(state, facts) };
}

/** The first is whole. A later one leaves out the tasks that the owner has been told of. */
export function reportToSend(state: WithAcceptance): string {
  const facts = factsOf(state);
  const { sinceReport } = state.history;
  if (!sinceReport || isReverted(state)) return describeReport(state, facts);
  const tasks = doneTasks(state).filter(({ spec }) => sinceReport.includes(spec.id));
  const served = tasks.flatMap(({ spec }) => spec.requirements);
  const isNews = ({ id, status }: ProofView) => served.includes(id) || status === 'failed';
  const caveats = facts.caveats.filter(({ task }) => task === TESTER || sinceReport.includes(task));
  const news = { ...facts, requirements: facts.requirements.filter(isNews), caveats };
  const unproven = facts.requirements.filter((each) => !isNews(each) && each.status === 'unproven');
  const ids = unproven.map(({ id }) => id);
  const rest = ids.length > 0 ? `Also unproven: ${some(ids, 20)}.` : '';
  return describeReport(state, news, { tasks, rest });
}

/** The tasks that a later report tells of, and what it says of the requirements that it leaves out. */
interface Part {
  tasks: Task[];
  rest: string;
}

const describeReport = (state: WithAcceptance, facts: Facts, part?: Part) =>
  paragraphs(
    describeResult(state, facts, part),
    describeStanding(state, facts),
    describeLabels(facts),
  );

/** The body of a feature's pull request. It leaves out what only the owner can act on. */
export function reportForReviewers(state: WithAcceptance): string {
  const facts = factsOf(state);
  return paragraphs(describeResult(state, facts), describeSpend(state), describeLabels(facts));
}

function factsOf(state: WithAcceptance): Facts {
  const { acceptance, budget } = state;
  const failed = acceptance.proofs.flatMap((proof) => {
    if (!proof.earlier || !proof.checks.some(fails)) return [];
    const { project, projectName } = proof.earlier;
    return { ...proofView(state, proof), project, projectName };
  });
  return {
    project: state.id,
    name: state.name,
    title: oneLine(state.plan.prd?.title ?? state.name),
    headline: isReverted(state) ? 'reverted' : (proofHeadline(state) ?? tally(state)),
    requirements: ownProofs(acceptance).map((proof) => proofView(state, proof)),
    earlier: { count: acceptance.earlier?.count ?? 0, failed },
    checking: {
      running: isRequested(state),
      branch: acceptance.last?.branch ?? null,
      commit: acceptance.last?.commit ?? null,
      problem: acceptance.last?.problem ?? null,
    },
    caveats: [
      ...withCaveats(state).flatMap(({ spec, caveats }) =>
        caveats.map((text) => ({ task: spec.id, text })),
      ),
      ...acceptance.caveats.map((text) => ({ task: TESTER, text })),
    ],
    howToTry: isReverted(state) ? '' : acceptance.howToTry,
    spentUsd: budget.total.usd,
    unpricedTokens: budget.total.unpricedTokens,
    questions: state.archived
      ? []
      : state.questions.open.map(({ question: id, text }) => ({ id, text })),
    simulated: simulatedParts(state),
  };
}

function describeCheck({ name, explanation, now }: CheckView): string {
  const { printed: all = '', added = '' } = now ? splitOutput(now) : {};
  const line = now?.outcome === 'passed' ? all.trim().split('\n').at(-1) : failureLine(all);
  const printed = shorten(oneLine(line ?? ''), 200);
  const files = now?.files.map((file) => code(file.name)) ?? [];
  return [
    `${code(name)} ${oneLine(explanation)}`,
    printed && `It printed ${code(printed)}.`,
    added,
    files.length > 0 && `Kept: ${some(files)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function describeRequirement({ status, text, note, checks }: ProofView, name: string): string {
  const evidence = [...checks.map(describeCheck), ...(note ? [oneLine(note)] : [])];
  return [
    `- **${name}: ${status}.** ${oneLine(text)}`,
    ...evidence.map((line) => `  - ${line}`),
  ].join('\n');
}

/** Where all are unproven for one reason, that is said once. */
function describeRequirements(requirements: ProofView[]): string {
  const [first] = requirements;
  const isShared = requirements.every(
    ({ note, checks }) => note === first?.note && checks.length === 0,
  );
  const lines = requirements.map((each) =>
    describeRequirement({ ...each, note: isShared ? null : each.note }, each.id),
  );
  return paragraphs(lines.join('\n'), isShared && first?.note && oneLine(first.note));
}

function describeEarlier(state: WithAcceptance, { count: all, failed }: Facts['earlier']): string {
  const held = all - failed.length;
  const mended = state.acceptance.proofs.flatMap((proof) => {
    const { earlier, requirement, checks, retired } = proof;
    const until = earlier && checks.length === 0 && !retired && whenMended(state, proof);
    if (!until) return [];
    return `**${requirement.id} of ${oneLine(earlier.projectName)}: mended.** ${oneLine(requirement.text)} It broke during this project, and failed until ${until}.`;
  });
  return paragraphs(
    failed
      .flatMap((each) => [
        describeRequirement(each, `${each.id} of ${oneLine(each.projectName)}`),
        `  - ${code(`bloom check show ${each.project}/${each.id} --project ${state.id}`)} gives its runs.`,
      ])
      .join('\n'),
    bullets(mended),
    held > 0 && `The checks of ${count(held, 'requirement')} of earlier projects passed too.`,
  );
}

function describeTask(task: DesignTask): string {
  const { spec, progress, design, pull, issue } = task;
  const chosen = design && chosenStudy(design);
  const unmerged = progress.signedOff ? 'signed off' : 'nothing merged';
  const outcome =
    progress.landed.at(-1)?.slice(0, 8) ?? (chosen ? `study ${nameOf(chosen)}` : unmerged);
  const url = (pull?.state === 'merged' ? pull : issue)?.url;
  return [`${oneLine(spec.title)} (${outcome})${url ? ` ${url}` : ''}`, describeFailingTest(task)]
    .filter(Boolean)
    .join('. ');
}

function describeResult(state: WithAcceptance, facts: Facts, part?: Part): string {
  const { requirements, checking } = facts;
  const written = z.array(z.string()).safeParse(state.runs.lifecycle?.channels.summaries).data;
  const summaries = isReverted(state) ? [] : (written ?? []);
  const done = part?.tasks ?? doneTasks(state);
  const reverted = revertedTasks(state).map(({ spec }) => spec.id);
  const cancelled = cancelledTasks(state).map(({ spec }) => spec.id);
  const hasRun = requirements.some(({ checks }) => checks.some(({ now }) => now));
  return paragraphs(
    `# ${facts.title}: ${facts.headline}`,
    describeRequirements(requirements),
    part?.rest,
    describeEarlier(state, facts.earlier),
    checking.problem && `The last run of the checks did not happen. ${checking.problem}`,
    hasRun &&
      `${code(`bloom check show <requirement> --project ${state.id}`)} gives the checks and their runs.`,
    describeCaveats(facts.caveats),
    section('## How to try it', facts.howToTry),
    state.tasks.ids.length > 0 && `## ${tally(state)}`,
    ...summaries,
    part && done.length > 0 && 'Since the last report:',
    bullets(done.slice(0, TASKS_SHOWN).map(describeTask)),
    done.length > TASKS_SHOWN && `And ${done.length - TASKS_SHOWN} more.`,
    reverted.length > 0 && `Reverted: ${some(reverted, 20)}.`,
    cancelled.length > 0 && `Cancelled: ${some(cancelled, 20)}.`,
  );
}

function describePlace(state: WithAcceptance): string | undefined {
  const repo = mainRepo(state);
  if (!repo || doneTasks(state).length === 0) return;
  const feature = featureOf(state, repo.name);
  if (!feature?.hasTasks) return `It is on ${code(mainTarget(repo))} in ${addressOf(repo)}.`;
  const isCancelled = deliveryOf(state, feature)?.phase === 'cancelled';
  const how = isCancelled
    ? ` ${code(`bloom reset ${feature.delivery} --project ${state.id}`)} has it merged.`
    : '';
  return `It is on ${code(feature.branch)}, and not yet on ${code(mainTarget(repo))}.${how}`;
}

function describeStanding(state: WithAcceptance, { questions }: Facts): string {
  const waiting = questions.map(
    ({ id, text }) => `${id}: ${shorten(oneLine(withoutCodeBlocks(text)), 200)}`,
  );
  return paragraphs(
    [describePlace(state), describeSpend(state)].filter(Boolean).join(' '),
    section('## Waiting for you', bullets(waiting)),
  );
}

const describeLabels = ({ simulated }: Facts) =>
  simulated.length > 0 && `This run was simulated: ${simulated.join(', ')}.`;
