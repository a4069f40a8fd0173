// Acceptance: the checks that were written, and what came of running them.
import type { ProofStatus } from '@bloom/contracts';
import { bullets, count, oneLine, paragraphs } from '../../kernel/wording.ts';
import { findProof, type Proof } from '../../processes/acceptance/state.ts';
import { statusOf } from '../../processes/acceptance/verdicts.ts';
import {
  bad,
  good,
  list,
  plain,
  say,
  type Scene,
  type Tellers,
  warning,
  withoutInstructions,
} from './sentences.ts';

/** Of one requirement, and of several. The worst news comes first. */
const STANDINGS: Record<ProofStatus, [string, string]> = {
  failed: ['fails', 'fail'],
  proven: ['is proven', 'are proven'],
  unchanged: ['still holds', 'still hold'],
  unproven: ['is not proven', 'are not proven'],
};

const FINDINGS = {
  product: 'the product is at fault',
  check: 'a check is wrong',
  owner: 'only the owner can say what is right',
};

const named = (proofs: Proof[], scene: Scene) =>
  list(proofs.map(({ key }) => scene.requirement(key)));

export const ofChecks: Tellers = {
  TestingEnded({ problem }, scene) {
    if (problem) return warning('The tester did not finish.', withoutInstructions(problem));
    const { acceptance } = scene.before;
    const tested = acceptance.testing.flatMap((key) => findProof(acceptance, key) ?? []);
    const checked = tested.filter(({ checks }) => checks.length > 0);
    const left = tested.filter(({ checks }) => checks.length === 0);
    const why = paragraphs(...new Set(left.map(({ skipped }) => skipped)));
    const wrote = say`The tester wrote checks for ${named(checked, scene)}`;
    if (left.length === 0) return checked.length > 0 && plain([wrote, '.']);
    const start = checked.length > 0 ? [wrote, ', and'] : 'The tester';
    return warning(say`${start} left ${named(left, scene)} unchecked.`, why);
  },
  RequirementSkipped: ({ requirement, why }, scene) =>
    scene.actor.kind === 'person' &&
    plain(say`${scene.who} chose to leave ${scene.requirement(requirement)} unchecked.`, why),
  ChecksRequested: (_, { who }) => plain(say`${who} asked for the checks to be run.`),
  ChecksRan({ runs, earlier }, scene) {
    const ran = new Set(runs.map(({ check }) => check));
    const proofs = scene.after.acceptance.proofs.filter((proof) =>
      proof.earlier
        ? earlier && statusOf(proof) === 'failed'
        : proof.checks.some(({ id }) => ran.has(id)),
    );
    const having = (status: string) => proofs.filter((proof) => statusOf(proof) === status);
    const news = Object.entries(STANDINGS).flatMap(([status, [one, several]]) => {
      const some = having(status);
      return some.length > 0 ? [say`${named(some, scene)} ${some.length > 1 ? several : one}`] : [];
    });
    if (news.length === 0) {
      if (!earlier?.count) return;
      return plain(`Bloom ran the checks of ${count(earlier.count, 'earlier requirement')}.`);
    }
    const failed = having('failed').map(
      ({ requirement: { id, text } }) => `${id}: ${oneLine(text)}`,
    );
    const tone = failed.length > 0 ? bad : having('unproven').length > 0 ? plain : good;
    const clauses = news.map((each, at) => [at > 0 ? '; ' : '', each]);
    return tone(say`Bloom ran the checks: ${clauses}.`, paragraphs(...failed));
  },
  ChecksNotRun: ({ why }) => bad('The checks could not be run.', withoutInstructions(why)),
  FailuresJudged({ findings }, scene) {
    const fixes = findings.flatMap(({ task }) => (task === undefined ? [] : scene.task(task)));
    const added = fixes.length > 0 ? say` It added ${list(fixes)}.` : '';
    const faults = list([...new Set(findings.map(({ fault }) => FINDINGS[fault]))]);
    const reasons = findings.map(({ reason }) => reason);
    return (
      findings.length > 0 &&
      warning(
        say`The Product Owner read what failed, and found that ${faults}.${added}`,
        reasons.length > 1 ? bullets(reasons.map(oneLine)) : reasons[0],
      )
    );
  },
  FailureDecided({ requirement, choice, advice, by }, scene) {
    const [who, name] = [scene.person(by), scene.requirement(requirement)];
    if (choice === 'mend') return plain(say`${who} asked for ${name} to be fixed.`, advice);
    if (choice === 'accept') return warning(say`${who} accepted ${name}, though it fails.`, advice);
    return warning(say`${who} retired the checks of ${name}.`, advice);
  },
};
