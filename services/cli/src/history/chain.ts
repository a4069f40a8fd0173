import type { Approval, DecisionView, LandingView, ProofSummary, Reason } from '@bloom/contracts';
import { clip, counted, dollars, oneLine } from '../terminal/index.ts';
import { type Paragraph, type Section, shortCommit } from './layout.ts';
import { localTime } from './times.ts';

export interface Chain extends Pick<Reason, 'project' | 'replacements'> {
  landing: LandingView;
}

const APPROVED: Record<Approval['what'], string> = {
  prd: 'the PRD',
  plan: 'the plan',
  design: 'the design',
  issue: 'its issue as a task',
  merge: 'the merge',
  overrule: "the work, over the review's objection",
};

export const nameOf = ({ id, title }: DecisionView) => (id ? `${id} ${title}` : title);

/** Sets a paragraph under the text of one that hangs from `mark`. */
const under = (mark: string, text: string): Paragraph => [' '.repeat(mark.length), text];

function change({
  commit,
  target,
  at,
  task,
  pull,
  mergedByPerson,
  simulated,
}: LandingView): Paragraph[] {
  const how = mergedByPerson ? 'was merged by a person into' : 'landed on';
  const author = task.agent && `Written by ${task.agent}${simulated ? ' (simulated)' : ''}.`;
  return [
    `${shortCommit(commit)} ${how} ${target}, ${localTime(at)}. ${author ?? ''}`,
    ...(pull ? [`Pull request #${pull.number}: ${pull.url}`] : []),
  ];
}

const proofLines = ({ status, note, checks }: ProofSummary, withChecks: boolean) => [
  `Today it is ${status}. ${note ?? ''}`,
  ...(withChecks ? checks.map(({ name, explanation }) => `${name} ${explanation}`) : []),
];

export function requirements(
  all: LandingView['requirements'],
  { withChecks = true } = {},
): Paragraph[] {
  const widest = Math.max(...all.map(({ id }) => id.length));
  return all.flatMap(({ id, text, revision, now, proof }): Paragraph[] => {
    const mark = id.padEnd(widest + 1);
    if (proof)
      return [[mark, text], ...proofLines(proof, withChecks).map((line) => under(mark, line))];
    return [
      [mark, `Then, in revision ${revision} of the PRD: ${text}`],
      under(mark, now === null ? 'Now: dropped from the PRD.' : `Now: ${now}`),
    ];
  });
}

export function statusToday(
  { status, supersededBy }: DecisionView,
  replacements: readonly DecisionView[],
): string {
  const next = replacements.find(({ key }) => key === supersededBy);
  if (status === 'accepted') return 'Still in force.';
  if (!next) return `In force then, and ${status} now.`;
  const later = next.status === 'accepted' ? '' : `, which is itself ${next.status}`;
  return `In force then. Since superseded by ${nameOf(next)}${later}.`;
}

function decisions({ landing, replacements }: Chain): Paragraph[] {
  return landing.decisions.flatMap((record): Paragraph[] => {
    const mark = `${record.id ?? 'new'} `;
    const said = [record.decision, statusToday(record, replacements), record.path];
    return [[mark, record.title], ...said.flatMap((text) => (text ? [under(mark, text)] : []))];
  });
}

function review({ review, mergedByPerson }: LandingView): Paragraph[] {
  if (!review)
    return [mergedByPerson ? 'Bloom did not review what was merged.' : 'It was not reviewed.'];
  return [
    `${review.approved ? 'Approved' : 'Not approved'} by the Product Owner: ${review.summary}`,
    ...review.criteria.flatMap(({ criterion, met, evidence }): Paragraph[] => [
      [met ? '✓' : '✗', criterion],
      ...(evidence ? [under('✓', evidence)] : []),
    ]),
    ...(review.edits ?? []).flatMap(({ path, reason, justified }): Paragraph[] =>
      justified ? [['✓', `It edits ${path}.`], under('✓', reason)] : [],
    ),
    ...review.findings.map((finding): Paragraph => ['!', finding]),
  ];
}

export function specialists(results: LandingView['specialists']): Paragraph[] {
  return results.flatMap(({ role, login, status, summary, findings }): Paragraph[] => [
    `${role}${login ? ` (${login})` : ''}: ${status === 'reviewed' ? summary : `${status}. ${summary}`}`,
    ...findings.map(({ text, path, line }): Paragraph => {
      const place = [path, line].filter(Boolean).join(':');
      return ['!', place ? `${place}: ${text}` : text];
    }),
  ]);
}

function approvals({ approvals, request }: LandingView): Paragraph[] {
  if (approvals.length === 0) return ['None was asked for.'];
  return approvals
    .toSorted((one, other) => one.at.localeCompare(other.at))
    .map(({ id, what, by, automatic, at }) => {
      const which = what === 'prd' || what === 'plan' ? ` (${id})` : '';
      const how = automatic ? ' automatically, without being asked' : '';
      const subject = what === 'plan' && request ? 'the fix' : APPROVED[what] + which;
      return [`${localTime(at)} `, `${by} approved ${subject}${how}`];
    });
}

export function costOf({
  spentUsd,
  unpricedTokens,
}: Pick<LandingView, 'spentUsd' | 'unpricedTokens'>): string {
  const unpriced = unpricedTokens > 0 ? ` and ${counted(unpricedTokens, 'unpriced token')}` : '';
  return dollars(spentUsd) + unpriced;
}

/** `--json` has the whole of a longer one. */
const REQUEST_SHOWN = 600;

export const requestOf = ({ request }: LandingView) =>
  request && `“${clip(oneLine(request), REQUEST_SHOWN)}”`;

export function sinceThen({ followedBy, revertedBy }: LandingView): string {
  const others = followedBy.filter((id) => id !== revertedBy);
  return [
    others.length > 0 && `Reworked or undone by ${others.join(', ')}.`,
    revertedBy && `Reverted by ${revertedBy}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** From what was wanted to what it cost. `asides` go with the change. */
export function chainOf(
  chain: Chain,
  asides: readonly (Paragraph | false | null)[] = [],
): Section[] {
  const { landing, project } = chain;
  const mended = (landing.mends ?? []).map(
    ({ id, projectName, text }) => `It mends ${id} of the earlier project ${projectName}: ${text}`,
  );
  const wanted = [...requirements(landing.requirements), ...mended];
  const request = requestOf(landing);
  return [
    ['Task', [`${landing.task.title} (${landing.task.id}), in ${project?.name}`]],
    request
      ? ['Asked for', [request, 'It is a small fix, so it has no PRD.']]
      : ['Requirements', wanted.length > 0 ? wanted : ['The task names none.']],
    ['Decisions', decisions(chain)],
    ['Change', [...change(landing), ...asides]],
    ['Review', review(landing)],
    ['Specialists', specialists(landing.specialists)],
    ['Approvals', approvals(landing)],
    ['Since', [sinceThen(landing)]],
    ['Cost', [`${costOf(landing)} for the whole task`]],
    ['Simulated', [project?.simulated.join('; ') ?? null]],
  ];
}
