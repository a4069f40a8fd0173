// What was built and what is proven, from the facts. Models' words come in only where they are named.
import { type CheckView, describeProof, type ProofView, type ReportView } from '@bloom/contracts';
import { z } from 'zod';
import {
  bullets,
  code,
  count,
  oneLine,
  paragraphs,
  section,
  shorten,
  some,
} from '../../kernel/wording.ts';
import { describeSpend } from '../../records/budget/forecast.ts';
import { addressOf, mainRepo, mainTarget } from '../../records/project/state.ts';
import { simulatedParts } from '../../work/history/labels.ts';
import { describeCaveats } from '../../work/tasks/caveats.ts';
import { allTasks, tally } from '../../work/tasks/state.ts';
import { isRequested } from '../acceptance/running.ts';
import { ownProofs, type WithAcceptance } from '../acceptance/state.ts';
import { fails } from '../acceptance/verdicts.ts';
import { proofCounts, proofView } from '../acceptance/views.ts';

type Facts = Omit<ReportView, 'status' | 'text'>;

const TASKS_SHOWN = 50;

const doneTasks = (state: WithAcceptance) =>
  allTasks(state).filter(({ phase }) => phase === 'done');

export function reportOf(state: WithAcceptance): Omit<ReportView, 'status'> {
  const { acceptance, budget, runs } = state;
  const counts = proofCounts(state);
  const summaries = z.array(z.string()).safeParse(runs.lifecycle?.channels.summaries).data ?? [];
  const failed = acceptance.proofs.flatMap((proof) => {
    if (!proof.earlier || !proof.checks.some(fails)) return [];
    const { project, projectName } = proof.earlier;
    return { ...proofView(state, proof), project, projectName };
  });
  const facts: Facts = {
    project: state.id,
    name: state.name,
    title: oneLine(state.plan.prd?.title ?? state.name),
    headline: counts ? describeProof(counts) : tally(state),
    requirements: ownProofs(acceptance).map((proof) => proofView(state, proof)),
    earlier: { count: acceptance.earlier?.count ?? 0, failed },
    checking: {
      running: isRequested(state),
      commit: acceptance.last?.commit ?? null,
      problem: acceptance.last?.problem ?? null,
    },
    caveats: [
      ...doneTasks(state).flatMap(({ spec, caveats }) =>
        caveats.map((text) => ({ task: spec.id, text })),
      ),
      ...acceptance.caveats.map((text) => ({ task: 'tester', text })),
    ],
    howToTry: acceptance.howToTry,
    spentUsd: budget.total.usd,
    unpricedTokens: budget.total.unpricedTokens,
    questions: state.archived
      ? []
      : state.questions.open.map(({ question: id, text }) => ({ id, text })),
    simulated: simulatedParts(state),
  };
  return { ...facts, text: render(state, facts, summaries) };
}

function describeCheck({ name, explanation, now, verdict }: CheckView): string {
  // A failing check's output ends with Bloom's own line on how it exited.
  const lines =
    now?.output
      .trim()
      .split('\n')
      .slice(verdict === 'fails' ? -2 : -1) ?? [];
  const printed = shorten(oneLine(lines.join(' ')), 200);
  const files = now?.files.map((file) => code(file.name)) ?? [];
  return [
    `${code(name)} ${oneLine(explanation)}`,
    printed && `It printed ${code(printed)}.`,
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

function describeEarlier({ count: all, failed }: Facts['earlier']): string {
  const held = all - failed.length;
  return paragraphs(
    failed
      .map((each) => describeRequirement(each, `${each.id} of ${oneLine(each.projectName)}`))
      .join('\n'),
    held > 0 && `The checks of ${count(held, 'requirement')} of earlier projects still pass.`,
  );
}

function render(state: WithAcceptance, facts: Facts, summaries: string[]): string {
  const { requirements, checking, questions, simulated } = facts;
  const repo = mainRepo(state);
  const done = doneTasks(state).map(({ spec, progress }) => {
    const commit = progress.landed.at(-1)?.slice(0, 8) ?? 'nothing merged';
    return `${oneLine(spec.title)} (${commit})`;
  });
  const cancelled = allTasks(state).flatMap(({ spec, phase }) =>
    phase === 'cancelled' ? spec.id : [],
  );
  const hasRun = requirements.some(({ checks }) => checks.some(({ now }) => now));
  const waiting = questions.map(({ id, text }) => `${id}: ${shorten(oneLine(text), 200)}`);
  return paragraphs(
    `# ${facts.title}: ${facts.headline}`,
    describeRequirements(requirements),
    describeEarlier(facts.earlier),
    checking.problem && `The last run of the checks did not happen. ${checking.problem}`,
    hasRun &&
      `${code(`bloom check show <requirement> --project ${state.id}`)} gives the checks and their runs.`,
    describeCaveats(facts.caveats),
    section('## How to try it', facts.howToTry),
    state.tasks.ids.length > 0 && `## ${tally(state)}`,
    ...summaries,
    bullets(done.slice(0, TASKS_SHOWN)),
    done.length > TASKS_SHOWN && `And ${done.length - TASKS_SHOWN} more.`,
    cancelled.length > 0 && `Cancelled: ${some(cancelled, 20)}.`,
    [
      repo && done.length > 0 && `It is on ${code(mainTarget(repo))} in ${addressOf(repo)}.`,
      describeSpend(state),
    ]
      .filter(Boolean)
      .join(' '),
    section('## Waiting for you', bullets(waiting)),
    simulated.length > 0 && `This run was simulated: ${simulated.join(', ')}.`,
  );
}
