import type { JobInput, JobResult } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import { conventional, withTrailers } from '@bloom/git';
import { mergeTrees } from '../delivery/plain-git/merging.ts';
import { setupFailure } from '../failures.ts';
import type { Host } from '../host.ts';
import { type Commit, writeCommit } from '../repository/commits.ts';
import { ownRefs } from '../repository/own-refs.ts';
import { asSuccessorOf, droppedFrom } from '../repository/rewrites.ts';
import { readConvention } from '../rules/convention.ts';
import { saveWork } from '../sharing/saving.ts';
import { commitProblems, needsOwnersCommit } from './commit-rules.ts';
import { Upstream } from './upstream.ts';

type Input = JobInput<'PublishWork'>;
type Commits = Record<'work' | 'tip', string>;

export async function publishWork(
  host: Host,
  input: Input,
  job: JobContext,
): Promise<JobResult<'PublishWork'>> {
  const { repo, branch, target, key, body, closes } = input;
  if ([target, repo.defaultBranch].includes(branch)) {
    throw setupFailure(`An agent's work reaches ${branch} only by a pull request.`);
  }
  const upstream = await Upstream.open(host, repo, job);
  await upstream.fetch();
  await upstream.ensureTarget(input);
  const tip = await upstream.head(target);
  const work = tip ? await headToPush(upstream, input, tip) : input.head;
  if (work === null) return { outcome: 'rewritten', tip: tip ?? input.head };
  // GitHub offers the title as the subject of a squash, and many repos check it for that reason.
  const title = conventional(input.title, await readConvention(upstream.repository, tip ?? work));
  const head = tip ? await withinRules(upstream, { ...input, title }, { work, tip }) : work;

  // It goes round again only if someone pushed in that instant, and then ends as `diverged`.
  for (let theirs; (theirs = await upstream.head(branch)) !== head;) {
    // By the work and not by its squash, which holds a person's push only as files.
    if (theirs !== null && !(await mayReplace(host, upstream, theirs, input))) {
      // An agent could keep that push, or leave the dropped commits out, but never do both.
      if (tip && (await droppedIn(upstream, input, { head: theirs, tip })).length > 0) {
        throw setupFailure(
          `${branch} has a push that is built on commits which ${target} has dropped. Rebase that branch onto ${target}, or delete it.`,
        );
      }
      return { outcome: 'diverged', theirs };
    }
    const pushed = await upstream.push(branch, { from: theirs, to: head });
    if (pushed.outcome === 'refused') throw upstream.refusal(branch, pushed.reason);
    if (pushed.outcome === 'pushed') break;
  }
  const draft = { key, number: input.number, title, body, closes, head: branch, base: target };
  const { number, url } = await upstream.api.ensurePullRequest(draft);
  const carries = head === input.head ? undefined : input.head;
  return { outcome: 'published', pull: { number, url }, head, carries };
}

/** The commits under `head` that the target has dropped, by the branch that the work comes from. */
function droppedIn({ repository }: Upstream, input: Input, commits: { head: string; tip: string }) {
  const { branch, madeOn = branch, from = madeOn, target } = input;
  return droppedFrom(repository, { branch: from, target }, commits);
}

/**
 * Commits that the target has dropped must not go back to GitHub. An agent's turn takes them out of
 * a task's branch, which null asks for. A branch that tasks share keeps them, so it goes as a squash.
 */
async function headToPush(upstream: Upstream, input: Input, tip: string): Promise<string | null> {
  const { repository } = upstream;
  const { branch, from, head, title } = input;
  const dropped = await droppedIn(upstream, input, { head, tip });
  if (dropped.length === 0) return head;
  if (from === undefined) return null;
  const merged = await mergeTrees(repository, await asSuccessorOf(repository, dropped, tip), head);
  if ('conflicts' in merged) return null;
  return squash(upstream, branch, { tree: merged.tree, parents: [tip], message: `${title}\n` });
}

/** The work itself or, where the rules on commits bar an agent's, one commit of the owner's with its files. */
async function withinRules(upstream: Upstream, input: Input, { work, tip }: Commits) {
  const { repository, api } = upstream;
  const { branch, target, title, replaces } = input;
  const rules = await Promise.all([target, branch].map((name) => api.branchRules(name)));
  if (!needsOwnersCommit(rules)) return work;
  const problems = commitProblems(repository, rules);
  if (problems.length > 0) throw setupFailure(problems.join('\n'));
  if (work !== input.head) return work;

  // What people have pushed, and the work has merged in, stays on the branch as their own commits.
  const pushed = await upstream.head(branch);
  const earlier = await repository.resolve(ownRefs.pushedByOthers(branch));
  const kept = [];
  for (const commit of [pushed === replaces ? null : pushed, earlier]) {
    if (commit && (await repository.contains(work, commit))) kept.push(commit);
  }
  if (kept.includes(work)) return work;
  const forks = (await repository.ask(['merge-base', '--all', work, tip]))?.split('\n') ?? [tip];
  const parents = await repository.git(['merge-base', '--independent', ...kept, ...forks]);
  return squash(upstream, branch, {
    tree: await repository.git(['rev-parse', `${work}^{tree}`]),
    parents: parents.split('\n'),
    message: withTrailers(title, { id: '', project: '', requirements: [], squashed: work }),
  });
}

/** A run that was cut short may have pushed the same squash already. */
async function squash(upstream: Upstream, branch: string, commit: Commit): Promise<string> {
  const { repository } = upstream;
  const pushed = await upstream.head(branch);
  const format = ['rev-list', '-1', '--no-commit-header', '--format=%T %P%n%B'];
  const found = pushed && (await repository.git([...format, pushed]));
  const wanted = `${commit.tree} ${commit.parents.join(' ')}\n${commit.message}`;
  return pushed && found?.trim() === wanted.trim() ? pushed : writeCommit(repository, commit);
}

/** Bloom's own last push may hold a person's earlier one, so the newest such push is remembered. */
async function mayReplace(
  host: Host,
  upstream: Upstream,
  theirs: string,
  input: Input,
): Promise<boolean> {
  const { repository } = upstream;
  const { repo, branch, head, replaces, target } = input;
  const ref = ownRefs.pushedByOthers(branch);
  if (theirs !== replaces) {
    await repository.moveRefs({ ref, to: theirs });
    await saveWork(host, repo, { ref, commit: theirs });
  }
  if (await repository.contains(head, theirs)) return true;

  const others = await repository.resolve(ref);
  if (others === null || !(await repository.contains(theirs, others))) return true;
  const landed = await upstream.head(target);
  if (landed !== null && (await repository.contains(landed, others))) return true;
  return repository.contains(head, others);
}
