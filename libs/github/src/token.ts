// GitHub tells what an account may do in a repo, but not what its token may. So Bloom tries.
import { type Api, Ignored } from './api.ts';
import { NO_CHECK_RUNS } from './checks.ts';
import { refusedWith } from './failures.ts';

const GRANTS =
  'A classic token needs the `repo` scope. A fine-grained one needs Contents, Issues and Pull requests (read and write), and Commit statuses (read).';

async function isRefused(asking: Promise<unknown>): Promise<boolean> {
  try {
    await asking;
    return false;
  } catch (error) {
    // GitHub looks at a request's content only once it has allowed the request.
    if (refusedWith(error, 422)) return false;
    if (refusedWith(error, 403, 404)) return true;
    throw error;
  }
}

/** What a person's token cannot do of all that Bloom will. Each write is an invalid one, so none takes effect. */
export async function tokenProblems(api: Api, branch: string, head: string): Promise<string[]> {
  const ref = { ref: head, per_page: 1 };
  const tries = {
    push: () => api.write('POST /git/refs', Ignored, { ref: `refs/heads/${branch}`, sha: head }),
    'write issues': () => api.write('POST /issues', Ignored, { title: '' }),
    'write pull requests': () =>
      api.write('POST /pulls', Ignored, { title: '', head: branch, base: branch }),
    'read commit statuses': () => api.get('/commits/{ref}/status', Ignored, ref),
  };
  const refused = [];
  for (const [what, attempt] of Object.entries(tries)) {
    if (await isRefused(attempt())) refused.push(what);
  }
  const list = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(refused);
  return [
    ...((await isRefused(api.get('/commits/{ref}/check-runs', Ignored, ref)))
      ? [NO_CHECK_RUNS]
      : []),
    ...(refused.length > 0 ? [`The token cannot ${list} in ${api.name}. ${GRANTS}`] : []),
  ];
}
