import { Check, describeProof, ProofStatus, type ProofView, testerOf } from '@bloom/contracts';
import { nodesFrom } from '@bloom/workflow';
import { count, listed } from '../../kernel/wording.ts';
import { findTask } from '../../work/tasks/state.ts';
import { actionOf, TEST_PRODUCT } from '../runs/runs.ts';
import { isBrokenSince, isGivenUp, openFix } from './scope.ts';
import { findProof, ownProofs, type Proof, type WithAcceptance } from './state.ts';
import { explain, fails, isStanding, runsAgain, statusOf, verdictOf } from './verdicts.ts';

/** False for a project that began before there was acceptance, or whose own graph leaves it out. */
export function hasAcceptance({ runs: { lifecycle: run } }: WithAcceptance): boolean {
  const names = run ? [...nodesFrom(run.graph, run.graph.start)] : [];
  return names.some((name) => actionOf(run?.graph.nodes[name]) === TEST_PRODUCT);
}

function aboutFailure(state: WithAcceptance, proof: Proof): string | null {
  const fix = openFix(state, proof);
  if (fix) return `The task ${fix} is to mend it.`;
  if (proof.decided?.choice === 'accept') return 'The owner accepted it as it is.';
  if (proof.decided?.choice === 'retire') return 'The owner retired the checks that fail.';
  if (proof.earlier && !isBrokenSince(state, proof))
    return `It failed before this project began. \`bloom check ${proof.earlier.project}\` offers to mend or retire it.`;
  return null;
}

function whyUnproven(state: WithAcceptance, proof: Proof): string | null {
  const { skipped, checks, tested, failedTurns } = proof;
  if (state.history.withdrawal) return 'The project was reverted.';
  if (skipped !== undefined) return `Not checked: ${skipped}`;
  if (checks.length > 0) return null;
  if (isGivenUp(state, proof)) return 'No finished task serves it.';
  if (tested) return 'The tester handed in no check for it.';
  if (failedTurns > 0)
    return `The tester's turn failed. ${state.acceptance.testerProblem ?? ''}`.trim();
  if (!hasAcceptance(state)) return "The project's lifecycle has no `testing` node.";
  return testerOf(state.settings) ? 'It has not been tested yet.' : 'The project has no `tester`.';
}

/** As in "fix-r1 and fix-r1-2 had merged". */
export function whenMended(state: WithAcceptance, { fixes }: Proof): string | undefined {
  const merged = fixes.filter((id) => findTask(state, id)?.phase === 'done');
  return merged.length > 0 ? `${listed(merged)} had merged` : undefined;
}

export function proofView(state: WithAcceptance, proof: Proof): ProofView {
  const status = state.history.withdrawal ? 'unproven' : statusOf(proof);
  const until = whenMended(state, proof);
  const mended = until ? `It failed until ${until}.` : null;
  const notes = {
    failed: aboutFailure,
    unproven: whyUnproven,
    proven: () => mended,
    unchanged: () => mended,
  };
  return {
    ...proof.requirement,
    status,
    note: notes[status](state, proof),
    checks: (state.history.withdrawal ? [] : proof.checks).map((check) => ({
      ...Check.parse(check),
      verdict: verdictOf(check),
      explanation: explain(check),
      standing: isStanding(check),
      runsAgain: runsAgain(check),
      before: check.before ?? null,
      now: check.now ?? null,
    })),
  };
}

/** Null for a requirement that the PRD does not have. */
export function proofStatusOf({ acceptance }: WithAcceptance, id: string): ProofStatus | null {
  const proof = findProof(acceptance, id);
  return proof ? statusOf(proof) : null;
}

export function proofCounts({ acceptance, plan }: WithAcceptance) {
  const statuses = ownProofs(acceptance).map(statusOf);
  const counts = ProofStatus.options.map((each) => [
    each,
    statuses.filter((it) => it === each).length,
  ]);
  return plan.prd && (Object.fromEntries(counts) as Record<ProofStatus, number>);
}

/** As in "2 of 2 requirements proven; 1 earlier requirement failed". */
export function proofHeadline(state: WithAcceptance): string | null {
  const counts = proofCounts(state);
  if (!counts) return null;
  const broken = state.acceptance.proofs.filter(
    ({ earlier, checks, decided }) => earlier && checks.some(fails) && decided?.choice !== 'retire',
  );
  const rest = broken.length > 0 ? `; ${count(broken.length, 'earlier requirement')} failed` : '';
  return describeProof(counts) + rest;
}
