// The tester's turns, and the checks that it and the owner hand in.
import {
  type Actor,
  type CommandData,
  MAX_CHECKS_PER_REQUIREMENT,
  takeBlocks,
  testerOf,
  token,
  type TurnResult,
} from '@bloom/contracts';
import { evidenceBlock } from '../../kernel/excerpt.ts';
import { clearFailures, jobFor, resultOf } from '../../kernel/jobs.ts';
import { emit, type JobRules, type Next } from '../../kernel/process.ts';
import { type Recorder, refuse, sure, type Verdict } from '../../kernel/recorder.ts';
import { oneLine, paragraphs, shorten, some } from '../../kernel/wording.ts';
import { askAboutFailure } from '../../records/questions/questions.ts';
import { slotsTaken, slotWait } from '../../work/stages/starting.ts';
import { listedCaveats, tidied } from '../../work/tasks/caveats.ts';
import { providerOf } from '../../work/tasks/engineer.ts';
import { waitingOn } from '../../work/tasks/waiting.ts';
import { isGivenUp, isInHand, isPlanChanging, testedCode } from './scope.ts';
import { findProof, ownProofs, type Proof, type WithAcceptance } from './state.ts';
import { explain, type KeptCheck, provesNothing } from './verdicts.ts';

export const TESTER = { kind: 'tester' } as const;

/** A turn that fails with nothing handed in is tried once more. */
const MAX_FAILED_TURNS = 2;

function isOwedTurn({ checks, tested, skipped, failedTurns, retried }: Proof): boolean {
  if (!tested) return skipped === undefined && failedTurns < MAX_FAILED_TURNS;
  const unheard = checks.filter(
    (check) => provesNothing(check) && !check.sentBack && !check.byOwner,
  );
  return unheard.some(({ wrong }) => wrong !== undefined || !retried);
}

/** The requirements that the tester has, or is about to be given. */
export function wantedOfTester(state: WithAcceptance): string[] {
  if (!testerOf(state.settings)) return [];
  if (state.acceptance.testing.length > 0) return state.acceptance.testing;
  return ownProofs(state.acceptance)
    .filter((proof) => isOwedTurn(proof) && isInHand(state, proof) && !isGivenUp(state, proof))
    .map(({ key }) => key);
}

export function nextOfTester(state: WithAcceptance): Next<WithAcceptance> {
  const [tester, requirements] = [testerOf(state.settings), wantedOfTester(state)];
  if (!tester || requirements.length === 0) return;
  const job = jobFor(state, TESTER);
  if (job) return waitingOn(state, job);
  if (isPlanChanging(state)) return { wait: 'Waiting for the change of plan to be settled.' };
  // The Product Owner may be about to send more back, and one turn can take it all.
  const judging = jobFor(state, { kind: 'failures' });
  if (judging) return waitingOn(state, judging);
  if (slotsTaken(state) >= state.settings.maxAgents) return slotWait(state);
  if (state.acceptance.testing.length === 0) return emit('TestingBegan', { requirements });
  const provider = providerOf(tester.name, tester.program);
  return waitingOn(state, { type: 'RunTurn', purpose: TESTER, provider });
}

function problemWith(check: KeptCheck): string {
  const shown = [check.before, check.now].find((run) => run?.outcome !== 'passed')?.output;
  return paragraphs(`It ${explain(check)}`, shown && evidenceBlock(shown));
}

function endTurn(
  recorder: Recorder<WithAcceptance>,
  ending: Pick<TurnResult, 'outcome' | 'summary'>,
) {
  const { summary = '', caveats = '' } = takeBlocks(ending.summary).blocks;
  recorder.emit('TestingEnded', {
    agent: testerOf(recorder.state.settings)?.name ?? '',
    ...(ending.outcome !== 'finished' && { problem: shorten(oneLine(ending.summary), 500) }),
    howToTry: summary,
    caveats: tidied(listedCaveats(caveats)),
  });
}

export const testerJob: JobRules<WithAcceptance, typeof TESTER> = {
  order(state) {
    const { acceptance, settings, runs } = state;
    const code = testedCode(state);
    const { subfolder, setup, host } = code.repo;
    const requirements = acceptance.testing.map((id) => ({
      id,
      checks: sure(findProof(acceptance, id), id).checks.map((check) => {
        const { name, content, stays, sentBack } = check;
        return { name, content, stays, ...(sentBack && { problem: problemWith(check) }) };
      }),
    }));
    const brief = {
      role: 'tester',
      project: state.name,
      idea: String(runs.lifecycle?.channels.idea),
      prd: sure(state.plan.prd, 'PRD'),
      ...{ guidance: state.guidance, subfolder, setup, requirements },
    } as const;
    const input = {
      attempt: 1,
      agent: sure(testerOf(settings), 'tester'),
      place: { kind: 'checkout', ...code } as const,
      timeoutMinutes: settings.taskTimeoutMinutes,
      stallMinutes: settings.stallMinutes,
      mergeIn: [],
      brief,
    };
    return { type: 'RunTurn', host, input };
  },
  result: (recorder, _, job) => endTurn(recorder, resultOf(job, 'RunTurn')),
  failure(recorder, purpose, { kind, message, why }) {
    if (kind !== 'work') return askAboutFailure(recorder, purpose, why, ['retry', 'skip']);
    clearFailures(recorder, purpose);
    endTurn(recorder, { outcome: 'failed', summary: message });
  },
  skip(recorder) {
    const why = 'The tester could not run, and the owner said to go on without it.';
    for (const requirement of recorder.state.acceptance.testing)
      recorder.emit('RequirementSkipped', { requirement, why });
    endTurn(recorder, { outcome: 'failed', summary: why });
  },
};

/** The requirement that a command names, if its sender may act on it. People type `r1` too. */
function proofNamed(state: WithAcceptance, name: string, actor: Actor) {
  const proofs = ownProofs(state.acceptance);
  if (proofs.length === 0)
    return refuse('conflict', `${state.name} has no approved PRD, and so no requirement to check.`);
  const proof = proofs.find(({ key }) => key === name.toUpperCase());
  const keys = proofs.map(({ key }) => key);
  if (!proof)
    return refuse('not_found', `There is no requirement "${name}". There are ${some(keys, 30)}.`);
  const { testing } = state.acceptance;
  if (actor.kind !== 'agent' || testing.includes(proof.key)) return proof;
  return refuse('forbidden', `This turn is for ${some(testing, 30)}, and not for ${proof.key}.`);
}

export function addCheck(
  recorder: Recorder<WithAcceptance>,
  { requirement: named, ...file }: CommandData<'AddCheck'>,
  actor: Actor,
): Verdict {
  const { state } = recorder;
  const proof = proofNamed(state, named, actor);
  if ('code' in proof) return proof;
  const { key, requirement, checks } = proof;
  const id = `c-${token(JSON.stringify([state.id, key, oneLine(requirement.text), file]), 10)}`;
  const byOwner = actor.kind !== 'agent';
  const old = checks.find(({ name }) => name === file.name);
  // A check that was called wrong, and is handed in again as it is, is run and judged again.
  if (old?.id === id && old.wrong === undefined) return;
  // Otherwise a tester could take back a failure that nobody has read.
  if (old && !byOwner && (old.byOwner || (old.now && !old.sentBack)))
    return refuse(
      'conflict',
      `${key} has a check named ${file.name} that stands. Use another name.`,
    );
  if (!old && checks.length >= MAX_CHECKS_PER_REQUIREMENT)
    return refuse(
      'conflict',
      `A requirement may have ${MAX_CHECKS_PER_REQUIREMENT} checks. Join some in one file.`,
    );
  recorder.emit('CheckAdded', {
    requirement: key,
    check: { id, ...file, by: actor.id, byOwner },
    ...(old && { replaces: true }),
  });
}

export function skipRequirement(
  recorder: Recorder<WithAcceptance>,
  { requirement: named, why }: CommandData<'SkipRequirement'>,
  actor: Actor,
): Verdict {
  const proof = proofNamed(recorder.state, named, actor);
  if ('code' in proof) return proof;
  const { key: requirement, checks, skipped } = proof;
  if (actor.kind !== 'agent' && checks.length > 0)
    recorder.emit('ChecksRetired', { requirement, checks: checks.map(({ id }) => id) });
  if (why !== skipped) recorder.emit('RequirementSkipped', { requirement, why });
}
