// A failure becomes a fix, goes back to the tester, or is put to the owner.
import {
  Check,
  type CheckRun,
  type CommandData,
  type Judgement,
  modelFor,
  slug,
  splitOutput,
  TaskSpec,
} from '@bloom/contracts';
import { evidenceBlock } from '../../kernel/excerpt.ts';
import { jobFor, resultOf } from '../../kernel/jobs.ts';
import type { Answer, Asking, JobRules, Next } from '../../kernel/process.ts';
import { type Recorder, sure, type Verdict } from '../../kernel/recorder.ts';
import {
  bullets,
  code,
  codeBlock,
  count,
  listed,
  oneLine,
  paragraphs,
} from '../../kernel/wording.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { mainMemory } from '../../records/memory/memory.ts';
import { codeOf, mainRepo } from '../../records/project/state.ts';
import { ask, awaitingAnswer, type Question } from '../../records/questions/questions.ts';
import { unusedTaskId } from '../../work/tasks/state.ts';
import { waitingOn } from '../../work/tasks/waiting.ts';
import { asBinding, inForce } from '../decisions/binding.ts';
import { ownersModel } from '../runs/actions.ts';
import { awaitsRun, CHECKS } from './running.ts';
import { isInHand, isPlanChanging, openFix } from './scope.ts';
import { findProof, type Proof, type WithAcceptance } from './state.ts';
import { explain, fails } from './verdicts.ts';

export const FAILURES = { kind: 'failures' } as const;

/** As in "R2" or "R2 of the earlier project orders". */
export const nameOf = ({ requirement, earlier }: Proof) =>
  earlier
    ? `${requirement.id} of the earlier project ${oneLine(earlier.projectName)}`
    : requirement.id;

/** It fails, and nobody has settled that or is mending it. */
export const isOpen = (state: WithAcceptance, proof: Proof) =>
  proof.checks.some(fails) &&
  (proof.decided?.choice ?? 'mend') === 'mend' &&
  !openFix(state, proof);

export const requirementAskedAbout = ({ purpose }: Question) =>
  'requirement' in purpose ? purpose.requirement : undefined;

const questionAbout = ({ questions }: WithAcceptance, { key }: Proof) =>
  questions.open.find((open) => requirementAskedAbout(open) === key);

/** Why a failure that is in hand is not for Bloom to mend unasked. */
function whyOwners({ settings }: WithAcceptance, { undone, doubt, rounds }: Proof) {
  if (undone)
    return `Its task ${undone} was cancelled or reverted, so Bloom does not build it again unasked.`;
  if (doubt) return `The Product Owner leaves this to you: ${doubt}`;
  if (rounds >= settings.maxAcceptanceRounds)
    return `It still fails after ${count(rounds, 'round')} of fixes.`;
}

const toJudge = (state: WithAcceptance) =>
  state.acceptance.proofs.filter(
    (proof) =>
      isOpen(state, proof) &&
      isInHand(state, proof) &&
      !awaitsRun(state, proof) &&
      !whyOwners(state, proof) &&
      !questionAbout(state, proof),
  );

export function nextJudgement(state: WithAcceptance): Next<WithAcceptance> {
  const job = jobFor(state, FAILURES);
  if (job) return waitingOn(state, job);
  if (toJudge(state).length === 0) return;
  if (isPlanChanging(state)) return { wait: 'Waiting for the change of plan to be settled.' };
  const running = jobFor(state, CHECKS);
  if (running) return waitingOn(state, running);
  const provider = modelFor(state.settings, 'product-owner')?.provider;
  if (!provider) {
    const wait = 'A requirement fails, and the Product Owner needs a model to plan its fix.';
    return { wait, todo: wait };
  }
  return waitingOn(state, { type: 'JudgeFailures', purpose: FAILURES, provider });
}

function describeOutput(run: CheckRun | undefined, block: (text: string) => string): string {
  const { printed = '', added = '' } = run ? splitOutput(run) : {};
  return paragraphs(printed ? block(printed) : 'It printed nothing.', added);
}

function addFix(recorder: Recorder<WithAcceptance>, { fix, checks }: Judgement, proofs: Proof[]) {
  const { state } = recorder;
  const { title, instructions, acceptanceCriteria, paths } = sure(fix, 'fix');
  const evidence = proofs.flatMap((proof) =>
    proof.checks
      .filter(({ id }) => checks.includes(id))
      .flatMap(({ name, now }) => [
        `${nameOf(proof)} says: ${oneLine(proof.requirement.text)} Its check ${code(name)} fails${now?.outcome === 'flaky' ? ' on some runs, and passes on others' : ''}.`,
        describeOutput(now, codeBlock),
      ]),
  );
  const spec = TaskSpec.parse({
    id: unusedTaskId(
      state,
      `fix-${slug(proofs.map(({ requirement }) => requirement.id).join('-'), 40)}`,
    ),
    kind: 'fix',
    title,
    instructions: paragraphs(
      instructions,
      ...evidence,
      'Bloom runs the checks again once this has merged. They are not in the repo, and you cannot change them. Mend the cause, so that the requirement holds for every input, and add a test that would have caught it.',
    ),
    ...{ acceptanceCriteria, paths, repo: mainRepo(state)?.name },
    requirements: proofs.flatMap(({ key, earlier }) => (earlier ? [] : key)),
  });
  recorder.emit('TasksPlanned', { tasks: [spec] });
  const names = proofs.map(nameOf).join(' and ');
  notify(
    recorder,
    'milestone',
    `A check of ${names} fails, so I added ${spec.id}: ${oneLine(title)}`,
    { kind: 'task', task: spec.id },
  );
  return spec.id;
}

export const failuresJob: JobRules<WithAcceptance, typeof FAILURES> = {
  order: (state) => ({
    type: 'JudgeFailures',
    input: {
      model: ownersModel(state),
      memory: mainMemory(state),
      code: codeOf(state, mainRepo(state)),
      prd: sure(state.plan.prd, 'PRD'),
      decisions: inForce(state).map(asBinding),
      failures: toJudge(state).map(({ requirement, earlier, checks, findings, decided }) => ({
        requirement,
        earlierProject: earlier?.projectName,
        checks: checks.filter(fails).map((check) => ({
          ...Check.parse(check),
          before: check.before,
          now: sure(check.now, 'run'),
        })),
        earlierFindings: findings,
        advice: decided?.advice,
      })),
    },
  }),
  /** The findings are about an earlier state, so only what still fails is acted on. */
  result(recorder, _, job) {
    const open = toJudge(recorder.state);
    const findings = resultOf(job, 'JudgeFailures').findings.flatMap((finding) => {
      const failing = ({ checks }: Proof) =>
        checks.filter((check) => fails(check) && finding.checks.includes(check.id));
      const proofs = open.filter((proof) => failing(proof).length > 0);
      if (proofs.length === 0) return [];
      const checks = proofs.flatMap(failing);
      // No model sets aside the owner's own check, or one that has guarded its requirement before.
      const isStanding =
        checks.some(({ byOwner, since }) => byOwner || since) ||
        proofs.some(({ earlier }) => earlier);
      const isFix = finding.fault === 'product' && finding.fix;
      const fault = isFix || (finding.fault === 'check' && !isStanding) ? finding.fault : 'owner';
      const task = isFix ? addFix(recorder, finding, proofs) : undefined;
      return { checks: checks.map(({ id }) => id), reason: finding.reason, fault, task };
    });
    if (findings.length > 0) recorder.emit('FailuresJudged', { findings });
  },
};

function questionFor(
  state: WithAcceptance,
  proof: Proof,
  why: string | undefined,
  isHolding: boolean,
): Asking {
  const failing = proof.checks.filter(fails);
  const [check] = failing;
  const add = `bloom check add ${proof.requirement.id} <file>${check?.stays ? ' --stays' : ''} --project ${proof.earlier?.project ?? state.id}`;
  const mayChange = isHolding && !proof.earlier;
  const options = [
    '"go on", or "go on: your advice", to have it fixed',
    isHolding && '"accept" to finish with it failing',
    mayChange && '"change", or "change: what it should say", to change the requirement',
    !mayChange &&
      `"retire" to stop running ${listed(failing.map(({ name }) => code(name)))}, and no other check`,
  ].filter((option) => option !== false);
  return {
    type: 'choice',
    purpose: { kind: 'failed', requirement: proof.key },
    choices: ['go on', ...(isHolding ? ['accept'] : []), mayChange ? 'change' : 'retire'],
    text: paragraphs(
      `${nameOf(proof)} fails: ${oneLine(proof.requirement.text)}`,
      why,
      check && `${code(check.name)} ${explain(check)}`,
      describeOutput(check?.now, evidenceBlock),
      bullets(options),
      `If a check of your own is wrong, replace it by adding it again under its name: ${code(add)}.`,
    ),
  };
}

export function nextOfFailure(state: WithAcceptance, proof: Proof): Next<WithAcceptance> {
  const isHolding = isInHand(state, proof);
  const fix = proof.checks.some(fails) && openFix(state, proof);
  if (fix) return isHolding ? { wait: `Waiting for ${fix} to mend ${nameOf(proof)}.` } : undefined;
  if (!isOpen(state, proof)) return;
  const asked = questionAbout(state, proof);
  if (asked) return isHolding ? { wait: awaitingAnswer(asked) } : undefined;
  const why = whyOwners(state, proof);
  // Once the project has ended, a break is somebody else's doing, and the owner says what to spend on it.
  const isOwners = isHolding ? why : !proof.earlier && !state.runs.lifecycle?.node;
  if (!isOwners) return;
  if (isPlanChanging(state)) return { wait: 'Waiting for the change of plan to be settled.' };
  if (!awaitsRun(state, proof))
    return { ask: questionFor(state, proof, isHolding ? why : undefined, isHolding) };
}

/** An earlier project's are left to that project. A check that has been replaced meanwhile has another id, and stays. */
export function retireChecks(
  recorder: Recorder<WithAcceptance>,
  { requirement, checks: wanted, why }: CommandData<'RetireChecks'>,
): Verdict {
  const proof = findProof(recorder.state.acceptance, requirement);
  const all = proof?.checks.map(({ id }) => id) ?? [];
  const checks = all.filter((id) => wanted.includes(id));
  if (proof?.earlier || checks.length === 0) return;
  recorder.emit('ChecksRetired', { requirement, checks });
  if (checks.length === all.length) recorder.emit('RequirementSkipped', { requirement, why });
}

export function answerFailed(
  recorder: Recorder<WithAcceptance>,
  { requirement }: { requirement: string },
  answer: Answer,
): Verdict {
  const { choice, detail: advice, by } = answer;
  if (choice === 'go on')
    return recorder.emit('FailureDecided', { requirement, choice: 'mend', advice, by });
  if (choice === 'accept') return recorder.emit('FailureDecided', { requirement, choice, by });
  if (choice === 'retire') {
    recorder.emit('FailureDecided', { requirement, choice, by });
    const checks = findProof(recorder.state.acceptance, requirement)?.checks.filter(fails) ?? [];
    const why = 'The owner retired its checks.';
    return retireChecks(recorder, { requirement, checks: checks.map(({ id }) => id), why });
  }
  if (advice) return answerRewording(recorder, { requirement }, answer);
  const text = `What should ${requirement} say instead? You can also ask to drop it.`;
  ask(recorder, { type: 'open', text, purpose: { kind: 'rewording', requirement } });
}

/** It becomes a change request, which the owner approves as any other. */
export function answerRewording(
  recorder: Recorder<WithAcceptance>,
  { requirement }: { requirement: string },
  { detail }: Answer,
): Verdict {
  recorder.emit('WishNoted', { text: `Change ${requirement}, which fails its check: ${detail}` });
}
