import { z } from 'zod';
import type { Api } from './api.ts';
import { refusedWith } from './failures.ts';
import { ensureComment } from './issues.ts';
import { keyOf, marked } from './marker.ts';
import { getPull, listReviews } from './pull-requests.ts';
import { Text, Written } from './replies.ts';
import { BODY_LIMIT, bodyText, codeSpan } from './text.ts';
import type { Posted, ReviewDraft } from './types.ts';

type Finding = NonNullable<ReviewDraft['comments']>[number];

/** Large reviews time out on GitHub. Further findings go in the body. */
const MOST_INLINE = 50;
/** Leaves room for what defusing adds. */
const PART_LIMIT = BODY_LIMIT - 4000;

const ChangedFile = z.object({ filename: z.string(), patch: Text });

const inHunks = (patch: string, line: number) =>
  [...patch.matchAll(/^@@ -\S+ \+(\d+)(?:,(\d+))? @@/gm)].some(
    ([, start, count = '1']) => line >= Number(start) && line < Number(start) + Number(count),
  );

async function fitInline(api: Api, pull_number: number, { sha, comments = [] }: ReviewDraft) {
  // The listing is of the newest head, whose lines may not be the reviewed ones.
  if (comments.length === 0 || (await getPull(api, pull_number)).head.sha !== sha) return [];
  const files = await api.list('/pulls/{pull_number}/files', ChangedFile, { pull_number });
  const patches = new Map(files.map((file) => [file.filename, file.patch]));
  return comments
    .filter(
      ({ path, line }) => Number.isInteger(line) && inHunks(patches.get(path) ?? '', line ?? 0),
    )
    .slice(0, MOST_INLINE);
}

/** The review's body and, if the findings overflow it, the comments that carry on from it. */
function compose(body: string, findings: Finding[]) {
  const sections = findings.map(({ path, line, body }) =>
    bodyText(
      `**${codeSpan(line === undefined ? path : `${path}:${line}`)}**\n\n${body}`,
      PART_LIMIT,
    ),
  );
  const parts = [bodyText(body, PART_LIMIT)];
  for (const section of sections) {
    const joined = `${parts.at(-1)}\n\n${section}`;
    if (joined.length > PART_LIMIT) parts.push(section);
    else parts[parts.length - 1] = joined;
  }
  return parts;
}

/** Always a COMMENT, the only review that a pull request's own author may give. */
export async function ensureReview(
  api: Api,
  pull_number: number,
  draft: ReviewDraft,
): Promise<Posted> {
  const { key, sha, body, comments = [] } = draft;
  const { login } = await api.identity();
  const found = (await listReviews(api, pull_number)).find((each) => keyOf(each, login) === key);
  if (found) return { id: found.id, url: found.html_url, created: false };

  async function post(inline: Finding[], commit_id?: string): Promise<Posted> {
    const lead = commit_id ? body : `This is a review of ${sha}, since replaced.\n\n${body}`;
    const [first = '', ...more] = compose(
      lead,
      comments.filter((each) => !inline.includes(each)),
    );
    // The review goes last, so that finding it means that nothing is left to post.
    for (const [index, part] of more.entries()) {
      await ensureComment(api, pull_number, { key: `${key}/${index + 2}`, body: part });
    }
    const made = await api.write('POST /pulls/{pull_number}/reviews', Written, {
      pull_number,
      commit_id,
      event: 'COMMENT',
      body: marked(key, { body: bodyText(first) }),
      comments: inline.map(({ path, line, body }) => ({
        path,
        line,
        side: 'RIGHT',
        body: marked(key, { body: bodyText(body) }),
      })),
    });
    return { id: made.id, url: made.html_url, created: true };
  }

  const inline = await fitInline(api, pull_number, draft);
  if (inline.length > 0) {
    try {
      return await post(inline, sha);
    } catch (error) {
      // One line that GitHub cannot place fails the whole review, and it does not say which.
      if (!refusedWith(error, 422)) throw error;
    }
  }
  try {
    return await post([], sha);
  } catch (error) {
    // A forced push takes the reviewed commit out of the pull request.
    if (!refusedWith(error, 422) || (await getPull(api, pull_number)).head.sha === sha) throw error;
    return post([]);
  }
}
