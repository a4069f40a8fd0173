import { z } from 'zod';
import { type Api, Ignored } from './api.ts';
import { GONE, unless } from './failures.ts';
import { keyOf, marked, revise } from './marker.ts';
import { among, Login, Text } from './replies.ts';
import { bodyText, clip, titleText } from './text.ts';
import type { Draft, Made } from './types.ts';

const Milestone = z.object({
  number: z.number(),
  html_url: z.string(),
  title: z.string(),
  description: Text,
  state: z.string(),
  creator: Login,
});

export async function ensureMilestone(api: Api, draft: Draft): Promise<Made> {
  const { login } = await api.identity();
  const all = await api.list('/milestones', Milestone, { state: 'all' });
  const found = all.find(
    ({ creator, description }) => keyOf({ user: creator, body: description }, login) === draft.key,
  );
  const taken = all.filter((each) => each !== found).map((each) => each.title);
  const wanted = { title: freeTitle(titleText(draft.title), taken), body: bodyText(draft.body) };

  if (!found) {
    const fields = { title: wanted.title, description: marked(draft.key, wanted) };
    const made = await api.write('POST /milestones', Milestone, fields);
    return { number: made.number, url: made.html_url, created: true, kept: [] };
  }
  const { kept, patch } = revise(
    draft.key,
    { title: found.title, body: found.description },
    wanted,
  );
  if (patch) {
    await api.write('PATCH /milestones/{milestone_number}', Ignored, {
      milestone_number: found.number,
      title: patch.title,
      description: patch.body,
    });
  }
  return { number: found.number, url: found.html_url, created: false, kept };
}

/** GitHub refuses a title twice, and a milestone of that name is someone else's to close. */
function freeTitle(title: string, taken: string[]) {
  let free = title;
  for (let count = 2; among(taken, free); count++) free = `${clip(title, 245)} (${count})`;
  return free;
}

const getMilestone = (api: Api, milestone_number: number) =>
  api.get('/milestones/{milestone_number}', Milestone, { milestone_number });

export const milestoneIfAny = async (api: Api, number: number | undefined) =>
  number === undefined ? undefined : (await unless(GONE, getMilestone(api, number)))?.number;

export async function setMilestoneState(
  api: Api,
  milestone_number: number,
  state: 'open' | 'closed',
) {
  if ((await getMilestone(api, milestone_number)).state === state) return;
  await api.write('PATCH /milestones/{milestone_number}', Ignored, { milestone_number, state });
}
