import { splitAggregate } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import { REDACTED } from '@bloom/sandbox';
import { someOf } from '../failures.ts';
import type { Host } from '../host.ts';
import { readDiff, TOO_LARGE } from '../importing/diff.ts';
import { lineFrom } from '../repository/ancestry.ts';
import { ownersCheckout } from '../repository/checkouts.ts';
import { findDependencies, findLargeFiles } from './bulk.ts';
import { findFilteredDeletions, findLfsSettings, findUnfiltered } from './filters.ts';
import { findRemovedLines } from './removed.ts';
import { type Finding, type Rule, type Work, writtenIn } from './rule.ts';
import { findSecrets } from './secrets.ts';
import { findSubmoduleEdits, findUnreachablePins } from './submodules.ts';

const findNoSharedHistory: Rule = ({ base }) =>
  base
    ? null
    : { text: 'This work shares no history with its target. Redo it on top of that branch.' };

const findMarkers: Rule = ({ workspace }) =>
  workspace?.marked
    ? { text: `Conflict markers are still in ${someOf(workspace.marked)}. Resolve them.` }
    : null;

/** Every change passes these before it is stored, shown, sent to a model or merged. */
const RULES: Rule[] = [
  findNoSharedHistory,
  findSecrets,
  findUnfiltered,
  findFilteredDeletions,
  findLfsSettings,
  findRemovedLines,
  findMarkers,
  findDependencies,
  findLargeFiles,
  findSubmoduleEdits,
  findUnreachablePins,
];

/** What a person allows is listed in the log, so a refusal names no more paths than this. */
const MOST_PATHS = 200;

interface Given extends Omit<Work, 'commits' | 'written' | 'secrets'> {
  /** The target, with any commits that it has dropped since the work was built on them. */
  onto: string;
}

/** Gives the verdict, the diff if the work may be shown, and a way to `hide` secrets in other text. */
export async function passGate(host: Host, job: JobContext, { onto, ...given }: Given) {
  const { repository, repo, base, head, copied } = given;
  const secrets = await host.secretsOf(splitAggregate(job.aggregate).id);
  const checkout = await ownersCheckout(repository, repo.defaultBranch);
  await secrets.addWorkspace({ path: checkout ?? repo.path, copied }, repo);
  const commits =
    (await lineFrom(repository.session, onto, head)) ??
    (await repository.git(['rev-list', head, `^${onto}`])).split('\n').filter(Boolean);
  const work = {
    ...given,
    secrets,
    commits,
    written: await writtenIn(repository, commits),
  };

  const findings: Finding[] = [];
  for (const rule of RULES) {
    const finding = await rule(work);
    if (finding) findings.push(finding);
  }
  const mayShow = base !== null && findings.every(({ mayShow }) => mayShow);
  const patch = mayShow ? await readDiff(repository, base, head) : null;
  if (mayShow && !patch) findings.push({ text: TOO_LARGE });

  // A secret that the target holds already may be among the lines that the work removes.
  const hide = hiderOf(secrets);
  const holdsOne = patch && secrets.unmistakable.flat().some((one) => patch.includes(one));
  const diff = holdsOne ? Buffer.from(hide(patch.toString())) : patch;
  return { verdict: verdictOf(findings, hide), diff, hide, redactCode: secrets.redactCode };
}

/** Hides only what is surely a secret, so that the rest of a diff stays exact. */
export function hiderOf(secrets: Work['secrets']) {
  const spellings = secrets.unmistakable.flat();
  return (text: string) => spellings.reduce((rest, one) => rest.replaceAll(one, REDACTED), text);
}

function verdictOf(findings: Finding[], hide: (text: string) => string) {
  if (findings.length === 0) return { unsafe: null };
  const excusable = findings.flatMap((finding) => finding.excusable ?? []).slice(0, MOST_PATHS);
  return {
    unsafe: hide(findings.map(({ text }) => text).join('\n\n')),
    ...(findings.some(({ needsPerson }) => needsPerson) && { needsPerson: true }),
    ...(findings.every((finding) => finding.excusable) && { excusable }),
    ...(findings.every(({ mayShow }) => mayShow) && { shown: true }),
  };
}
