// An agent's commits are unsigned, and have an address that is nobody's. Where GitHub would refuse
// them for that, the work goes there as one commit of the owner's.
import type { BranchRules } from '@bloom/github';
import { identityIn } from '../repository/config.ts';
import type { Repository } from '../repository/repository.ts';
import { signsCommits } from '../repository/signing.ts';

type Rule = BranchRules['addresses'][number];

/** Rules for every branch apply at the push, and the target's at the merge. */
export const ANY_TASKS_BRANCH = 'feat/issue-1';

export const needsOwnersCommit = (rules: BranchRules[]) =>
  rules.some(({ signatures, addresses }) => signatures || addresses.length > 0);

/** Undefined for a regular expression that only GitHub's engine reads. GitHub then judges it. */
function matches(address: string, { operator, pattern }: Rule): boolean | undefined {
  const [text, wanted] = [address.toLowerCase(), pattern.toLowerCase()];
  if (operator === 'starts_with') return text.startsWith(wanted);
  if (operator === 'ends_with') return text.endsWith(wanted);
  if (operator === 'contains') return text.includes(wanted);
  try {
    return new RegExp(pattern, 'i').test(address);
  } catch {
    return undefined;
  }
}

const describe = ({ operator, pattern, negate }: Rule) =>
  `${negate ? 'must not' : 'must'} ${operator.replace('s_', ' ').replace('contains', 'contain').replace('regex', 'match')} ${pattern}`;

/** Why a commit that is written under this git config would not meet the rules, each with what to do. */
export function commitProblems(repo: Pick<Repository, 'config'>, rules: BranchRules[]): string[] {
  const address = identityIn(repo)['user.email'];
  const broken = rules
    .flatMap(({ addresses }) => addresses)
    .filter((rule) => matches(address, rule) === rule.negate);
  const problems = [...new Set(broken.map(describe))].map(
    (rule) =>
      `By the rules on GitHub, the address on a commit ${rule}, and Bloom would commit as ${address}. Set git's user.email where Bloom runs.`,
  );
  const signed = rules.find(({ signatures }) => signatures);
  if (!signed || signsCommits(repo)) return problems;
  return [
    ...problems,
    `${signed.branch} takes only signed commits, and git does not sign where Bloom runs. Set commit.gpgSign and user.signingKey there, with a key that GitHub knows. Only the operator's projects are signed.`,
  ];
}
