import { createHash } from 'node:crypto';
import { z } from 'zod';
import { type Api, Ignored } from './api.ts';
import { refusedWith, unless } from './failures.ts';
import { among, Issue, Label, Login, same } from './replies.ts';
import { clip } from './text.ts';
import type { OwnLabels } from './types.ts';

/** A collaborator gives an issue to Bloom with this label. */
export const ADOPTION_LABEL = 'bloom';

const NAME_LIMIT = 50;
const SIGNATURE = 'Bloom: ';
const LOOKS: Record<string, { color: string; purpose: string } | undefined> = {
  [ADOPTION_LABEL]: { color: 'd876e3', purpose: 'take this issue on as a task' },
  type: { color: '1d76db', purpose: 'the kind of work' },
  status: { color: 'fbca04', purpose: 'where the task stands' },
  eng: { color: '0e8a16', purpose: 'who works on it' },
};

function labelName(text: string) {
  const name = text.replace(/[\s,\p{Cc}]+/gu, ' ').trim();
  if (name.length <= NAME_LIMIT) return name;
  return `${clip(name, NAME_LIMIT - 7)}~${createHash('sha256').update(name).digest('hex').slice(0, 6)}`;
}

export const labelNames = (labels: OwnLabels) =>
  Object.entries(labels).flatMap(([family, value]) =>
    value ? [labelName(`${family}:${value}`)] : [],
  );

const familyOf = (name: string) => name.toLowerCase().replace(/:.*/, '');

/** A label that is there already keeps its colour and description. */
export async function ensureLabels(api: Api, names: string[]) {
  if (names.length === 0) return;
  const present = (await api.list('/labels', Label)).map((label) => label.name);
  for (const name of names.map(labelName)) {
    if (among(present, name)) continue;
    const { color, purpose } = LOOKS[familyOf(name)] ?? { color: 'ededed', purpose: 'a label' };
    try {
      await api.write('POST /labels', Ignored, { name, color, description: SIGNATURE + purpose });
    } catch (error) {
      if (!refusedWith(error, 422) || !error.reason.includes('already_exists')) throw error;
    }
    present.push(name);
  }
}

const IssueEvent = z.object({
  event: z.string(),
  actor: Login,
  label: z.object({ name: z.string() }).optional(),
});

export const listEvents = (api: Api, issue_number: number) =>
  api.list('/issues/{issue_number}/events', IssueEvent, { issue_number });

/** Who last put this label on the issue. */
export async function labelledBy(api: Api, issue_number: number, name: string) {
  const events = await listEvents(api, issue_number);
  return events.findLast(({ event, label }) => event === 'labeled' && same(label?.name ?? '', name))
    ?.actor;
}

/** One label at a time: sending the whole set would drop one that a person has just added. */
export async function setLabels(api: Api, issue_number: number, labels: OwnLabels) {
  const issue = await api.get('/issues/{issue_number}', Issue, { issue_number });
  const { login } = await api.identity();
  const wanted = labelNames(labels);
  const missing = wanted.filter((name) => !issue.labels.some((label) => same(label.name, name)));
  if (missing.length > 0) {
    await ensureLabels(api, missing);
    await api.write('POST /issues/{issue_number}/labels', Ignored, {
      issue_number,
      labels: missing,
    });
  }

  const families = Object.entries(labels).filter(([, value]) => value !== undefined);
  for (const { name, description } of issue.labels) {
    const inFamily = families.some(([family]) => name.toLowerCase().startsWith(`${family}:`));
    if (!inFamily || among(wanted, name)) continue;
    // A team may have a `type:bug` of its own, which stays unless Bloom put it there.
    const own =
      description.startsWith(SIGNATURE) ||
      same((await labelledBy(api, issue_number, name)) ?? '', login);
    if (!own) continue;
    await unless(
      [404],
      api.write('DELETE /issues/{issue_number}/labels/{name}', Ignored, { issue_number, name }),
    );
  }
}
