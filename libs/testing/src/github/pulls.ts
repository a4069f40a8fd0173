import { demand } from './accounts.ts';
import { addIssue, edit } from './issues.ts';
import { commitsOf, mergeability, pullOf } from './merging.ts';
import { fetchHead } from './pushes.ts';
import { created, inOrder, invalid, ok, paged } from './replies.ts';
import { pullView } from './views.ts';

function fullView(repo, pull) {
  // A test may set `undecided` to the number of looks for which GitHub is still working it out.
  const { state } = pull.undecided-- > 0 ? { state: 'unknown' } : mergeability(repo, pull);
  const mergeable = state === 'unknown' ? null : state !== 'dirty';
  return { ...pullView(pull), merged: !!pull.merged_at, mergeable, mergeable_state: state };
}

function side(repo, ref, field) {
  return { repo, ref, sha: repo?.branches.get(ref) ?? invalid({ field, code: 'invalid' }) };
}

export const pullOperations = {
  'pulls/list'(request) {
    const { repo, head, base } = request;
    // GitHub ignores a `head` that names no owner.
    const matching = repo.issues.filter(
      (pull) =>
        pull.head &&
        (!head?.includes(':') || head === `${pull.head.repo.owner}:${pull.head.ref}`) &&
        (!base || base === pull.base.ref),
    );
    return paged(inOrder(matching, request), pullView);
  },

  'pulls/get': (request) => ok(fullView(request.repo, pullOf(request))),

  'pulls/create'(request) {
    const { world, repo, body } = request;
    const [ref, owner = repo.owner] = body.head.split(':').reverse();
    const head = side(world.repos.get(`${owner}/${repo.name}`.toLowerCase()), ref, 'head');
    const base = side(repo, body.base, 'base');
    if (head.repo === repo) demand(request, 'write', 'pull_requests');
    if (head.repo === repo && ref === base.ref)
      invalid({ message: `No commits between ${ref} and ${ref}` });
    const twin = (pull) =>
      pull.state === 'open' &&
      pull.head?.repo === head.repo &&
      pull.head.ref === ref &&
      pull.base.ref === base.ref;
    if (repo.issues.some(twin))
      invalid({ message: `A pull request already exists for ${owner}:${ref}.` });
    fetchHead(repo, { number: repo.issues.length + 1, head });
    if (repo.bare.holds(base.sha, head.sha))
      invalid({ message: `No commits between ${base.ref} and ${ref}` });

    const pull = addIssue(request, {
      head,
      base,
      draft: body.draft ?? false,
      merged_at: null,
      // GitHub shows a trial merge here, which a client must not take for the real one.
      merge_commit_sha: 'f'.repeat(40),
      requested: [],
      reviews: [],
      reviewComments: [],
      mergeResults: new Map(),
    });
    return created(fullView(repo, pull));
  },

  'pulls/update'(request) {
    edit(request, pullOf(request));
    return ok(fullView(request.repo, pullOf(request)));
  },

  'pulls/list-commits': (request) => paged(commitsOf(request.repo, pullOf(request))),

  'pulls/list-files'(request) {
    const { base, head } = pullOf(request);
    return paged(request.repo.bare.changes(base.sha, head.sha).slice(0, 3000));
  },
};
