import type { Caller } from '@bloom/access';
import type {
  DecisionView,
  HostInput,
  LandingView,
  Reason,
  WhyQuestion,
  WhyView,
} from '@bloom/contracts';
import { askHost, type EventLog, messageOf } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import { keyOf } from '../database/schema.ts';
import type { RepoRow } from '../models/folded-rows.ts';
import type { Mark } from '../models/marks.ts';
import type { Resources } from '../reads/resources.ts';
import { type Attribution, attributions, type Blamed, marksFor } from './reasons.ts';
import { findRepo } from './repos.ts';

/** Each costs a blame, and is tried only while lines are left that no branch holds. */
const BRANCHES_TRIED = 5;

/** Follows a file's lines through git's blame to what the log knows of them. */
export async function explain(
  { log, resources, caller }: { log: EventLog; resources: Resources; caller: Caller },
  question: WhyQuestion,
): Promise<WhyView> {
  const rows = await findRepo(resources, question);
  const [{ repo }] = rows;
  const { path, line, revision, checkout } = question;
  // A checkout holds what was never committed, such as `.env`.
  const owns = rows.some(
    (row) => caller.kind === 'person' && row.owner === caller.id && row.repo.path === repo.path,
  );
  if (checkout !== undefined && !owns) {
    throw new HttpProblem(403, "Only a project's owner can ask about a checkout. Give a revision.");
  }
  const merged = rows.flatMap((row) => row.merged);
  const features = rows.flatMap((row) => row.features);
  const asked = { repo, path, line, revision, checkout, merged, features };
  const main = repo.into ?? repo.defaultBranch;

  const first = await blame(log, { ...asked, branch: main });
  let best = await attribute(resources, rows, first);
  const others = new Set([repo.defaultBranch, ...rows.flatMap(({ targets }) => targets)]);
  others.delete(main);
  for (const branch of [...others].slice(0, BRANCHES_TRIED)) {
    if (unmerged(best) === 0) break;
    // A branch that was landed on may since have been deleted.
    const again = await blame(log, { ...asked, branch }).catch((error: unknown) => {
      if (error instanceof HttpProblem && error.status === 422) return null;
      throw error;
    });
    const reasons = again && (await attribute(resources, rows, again));
    if (reasons && unmerged(reasons) < unmerged(best)) best = reasons;
  }
  const reasons = await withLandings(resources, best);
  return { repo: repo.name, path, line: line ?? null, text: first.text, reasons };
}

const unmerged = (reasons: readonly Attribution[]) =>
  reasons
    .flatMap(({ kind, lines }) => (kind === 'unmerged' ? lines : []))
    .reduce((sum, { from, to }) => sum + to - from + 1, 0);

async function blame(log: EventLog, input: HostInput<'Blame'>): Promise<Blamed> {
  const answer = await askHost(log, input.repo.host, 'Blame', input).catch((cause: unknown) => {
    const detail = `git-worker on ${input.repo.host} could not read the repo: ${messageOf(cause)}`;
    throw new HttpProblem(409, detail, { cause });
  });
  if (answer.outcome === 'blamed') return answer;
  if (answer.outcome === 'unreadable') throw new HttpProblem(422, answer.message);
  const lines = `${answer.lines} ${answer.lines === 1 ? 'line' : 'lines'}`;
  throw new HttpProblem(422, `${input.path} has ${lines}, so there is no line ${input.line}.`);
}

async function attribute(resources: Resources, rows: readonly RepoRow[], blamed: Blamed) {
  const projects = rows.map(({ project }) => project);
  const wanted = new Map(marksFor(blamed).map((mark) => [keyOf(mark), mark]));
  const found = [];
  for (const project of projects) {
    const marks = await resources.find<Mark>('marks', project.id, [...wanted.values()]);
    found.push(...marks.map(({ id, view }) => ({ ...view, mark: wanted.get(id) ?? id, project })));
  }
  return attributions(blamed, found, projects);
}

async function withLandings(resources: Resources, reasons: readonly Attribution[]) {
  const whole: Reason[] = [];
  for (const { landing, ...reason } of reasons) {
    const [row] =
      landing === null
        ? []
        : await resources.find<LandingView>('landings', reason.project?.id, [landing]);
    const keys = row?.view.decisions.flatMap(({ supersededBy }) => supersededBy ?? []) ?? [];
    const records =
      keys.length > 0 ? await resources.find<DecisionView>('decisions', row?.project) : [];
    const replacements = records.map(({ view }) => view).filter(({ key }) => keys.includes(key));
    whole.push({ ...reason, landing: row?.view ?? null, replacements });
  }
  return whole;
}
