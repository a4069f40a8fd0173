import { posix } from 'node:path';
import type { Blame, BlamedLines, BlameQuestion } from '@bloom/contracts';
import { findBranch } from '../repository/branches.ts';
import { fingerprintsOf } from '../repository/fingerprints.ts';
import { Repository } from '../repository/repository.ts';
import { noteForgeSquash, noteSquashes } from '../repository/squashes.ts';
import { Arrivals } from './arrivals.ts';
import { describeCommits } from './commits.ts';
import { whoWrote, type Written } from './lines.ts';
import { rebasedInto } from './rebases.ts';
import { committedFile, Unreadable, workingFile } from './source.ts';

/** Its asker has stopped waiting by then. */
const DEADLINE_MS = 60_000;
/** The answer is one NATS message, of at most 1 MiB. */
const LARGEST_ANSWER_BYTES = 900_000;

export async function blame(question: BlameQuestion): Promise<Blame> {
  try {
    return await trace({ ...question, path: posix.normalize(question.path).replace(/\/$/, '') });
  } catch (error) {
    if (error instanceof Unreadable) return { outcome: 'unreadable', message: error.message };
    throw error;
  }
}

async function trace(question: BlameQuestion): Promise<Blame> {
  const { repo, path, line, revision, checkout, branch = repo.defaultBranch } = question;
  if (/^(\/|$|\.\.?(\/|$))|(^|\/)\.git(\/|$)|\0/i.test(path)) {
    throw new Unreadable(`${path} is not a file in ${repo.name}. Give a path from the repo's top.`);
  }
  const repository = await Repository.open(repo.path, AbortSignal.timeout(DEADLINE_MS));
  const source =
    revision === undefined && checkout !== undefined
      ? await workingFile(repository, question, checkout)
      : await committedFile(repository, question, revision ?? branch);
  if (source.text.includes('\0')) throw new Unreadable(`${path} is not text, so it has no lines.`);

  const lines = source.text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  if (line !== undefined && line > lines.length) {
    return { outcome: 'out_of_range', lines: lines.length };
  }
  const tip = await findBranch(repository, repo, branch, repo.defaultBranch);
  if (tip) await noteSquashes(repository, tip);
  for (const { commit, head } of question.features ?? [])
    await noteForgeSquash(repository, commit, head);
  // The whole file, even for one line: git tells a move by the lines that moved with it.
  const written = source.tracked
    ? await whoWrote(source.repository, source.commit, path)
    : [{ from: 1, to: lines.length, origin: { path, line: 1 }, wrote: null }];
  const asked = written.flatMap((range) => narrow(range, line));

  const fingerprints = await fingerprintsOf(repository, distinct(asked.map(({ wrote }) => wrote)));
  const ranges = await withLandings(repository, tip, asked, fingerprints, question.merged ?? []);
  const named = ranges.flatMap(({ wrote, through, landed }) => [wrote, ...through, landed]);
  const commits = await describeCommits(repository, distinct(named), '--no-walk');
  const answer: Blame = {
    outcome: 'blamed',
    ranges,
    commits: Object.fromEntries(commits.map((each) => [each.commit, each])),
    fingerprints: Object.fromEntries(fingerprints),
    text: line === undefined ? null : (lines[line - 1] ?? '').trimEnd().slice(0, 500),
  };
  if (Buffer.byteLength(JSON.stringify(answer)) <= LARGEST_ANSWER_BYTES) return answer;
  throw new Unreadable(`${path} has too long a history to trace whole. Ask about one line.`);
}

const distinct = (commits: (string | null)[]) => [...new Set(commits.flatMap((id) => id ?? []))];

function narrow(range: Written, line: number | undefined): Written[] {
  const { from, to, origin } = range;
  if (line === undefined) return from <= to ? [range] : [];
  if (line < from || line > to) return [];
  return [
    { ...range, from: line, to: line, origin: { ...origin, line: origin.line + line - from } },
  ];
}

async function withLandings(
  repository: Repository,
  tip: string | null,
  written: Written[],
  fingerprints: Map<string, string>,
  merged: NonNullable<BlameQuestion['merged']>,
): Promise<BlamedLines[]> {
  const writers = distinct(written.map(({ wrote }) => wrote));
  const routes = new Map<string | null, string[]>();
  if (tip !== null && writers.length > 0) {
    const arrivals = await Arrivals.read(repository, tip, writers);
    const line = new Set(arrivals.firstParents());
    const onLine = new Map([...fingerprints].filter(([commit]) => line.has(commit)));
    const rebased = await rebasedInto(repository, tip, onLine, merged);
    for (const commit of writers) {
      const landing = rebased.get(commit);
      routes.set(commit, landing ? [landing] : arrivals.routeOf(commit));
    }
  }
  return written.map((range) => {
    const route = routes.get(range.wrote) ?? [];
    return { ...range, landed: route.at(-1) ?? null, through: route.slice(0, -1) };
  });
}
