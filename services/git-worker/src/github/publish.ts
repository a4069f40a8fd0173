import type { JobInput, JobResult } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import { conventional } from '@bloom/git';
import { setupFailure } from '../failures.ts';
import type { Host } from '../host.ts';
import { ownRefs } from '../repository/own-refs.ts';
import { droppedFrom } from '../repository/rewrites.ts';
import { readConvention } from '../rules/convention.ts';
import { saveWork } from '../sharing/saving.ts';
import { Upstream } from './upstream.ts';

type Input = JobInput<'PublishWork'>;

export async function publishWork(
  host: Host,
  input: Input,
  job: JobContext,
): Promise<JobResult<'PublishWork'>> {
  const { repo, branch, head, target, key, title, body, closes } = input;
  if ([target, repo.defaultBranch].includes(branch)) {
    throw setupFailure(`An agent's work reaches ${branch} only by a pull request.`);
  }
  const upstream = await Upstream.open(host, repo, job);
  await upstream.fetch();
  await upstream.ensureTarget(input);
  const tip = await upstream.head(target);
  // Pushing the work would put the dropped commits back on GitHub.
  if (tip && (await droppedFrom(upstream.repository, input, { head, tip })).length > 0) {
    return { outcome: 'rewritten', tip };
  }

  // It goes round again only if someone pushed in that instant, and then ends as `diverged`.
  for (let theirs; (theirs = await upstream.head(branch)) !== head;) {
    if (theirs !== null && !(await mayReplace(host, upstream, theirs, input))) {
      return { outcome: 'diverged', theirs };
    }
    const pushed = await upstream.push(branch, { from: theirs, to: head });
    if (pushed.outcome === 'refused') throw upstream.refusal(branch, pushed.reason);
    if (pushed.outcome === 'pushed') break;
  }
  // GitHub offers the title as the subject of a squash, and many repos check it for that reason.
  const convention = await readConvention(upstream.repository, tip ?? head);
  const draft = {
    key,
    number: input.number,
    title: conventional(title, convention),
    body,
    closes,
    head: branch,
    base: target,
  };
  const { number, url } = await upstream.api.ensurePullRequest(draft);
  return { outcome: 'published', pull: { number, url }, head };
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
    await repository.git(['update-ref', ref, theirs]);
    await saveWork(host, repo, { ref, commit: theirs });
  }
  if (await repository.contains(head, theirs)) return true;

  const others = await repository.resolve(ref);
  if (others === null || !(await repository.contains(theirs, others))) return true;
  const landed = await upstream.head(target);
  if (landed !== null && (await repository.contains(landed, others))) return true;
  return repository.contains(head, others);
}
