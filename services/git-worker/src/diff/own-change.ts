// A project's own change: what it has landed, and what its feature's branch has yet to land.
import { aggregates, type HostInput, type OwnChange } from '@bloom/contracts';
import { splitNul } from '@bloom/git';
import { asChildOf, mergeTrees } from '../delivery/plain-git/merging.ts';
import { wholeLanding } from '../delivery/plain-git/reverting.ts';
import { hiderOf } from '../gate/gate.ts';
import { fetchIfConnected } from '../github/upstream.ts';
import type { Host } from '../host.ts';
import { readDiff } from '../importing/diff.ts';
import { secretsAround } from '../reading/pinned-commit.ts';
import { findBranch } from '../repository/branches.ts';
import { hasWhole } from '../repository/commits.ts';
import { Repository } from '../repository/repository.ts';
import { targetFor } from '../repository/rewrites.ts';
import { forkOf } from '../repository/squashes.ts';
import { upToDate } from '../sharing/current.ts';

type Question = HostInput<'DiffProject'>;

/** The change from a commit to a commit or a tree. */
interface Span {
  base: string;
  end: string;
}

/** As much as a task's or a workspace's diff. */
const PATCH_BYTES = 2 * 2 ** 20;
const FILE_LIST_BYTES = 150 * 1024;

/** Its asker has stopped waiting by then. */
const DEADLINE_MS = 120_000;

export async function diffProject(host: Host, question: Question): Promise<OwnChange> {
  const { project, landings } = question;
  const repo = await upToDate(host, question.repo);
  const repository = await Repository.open(repo.path, AbortSignal.timeout(DEADLINE_MS));
  const newest = landings.slice(-1).map(({ commit }) => commit);
  if (!repo.shared && !(await hasWhole(repository, ...newest)))
    await fetchIfConnected(host, repo, { aggregate: aggregates.project(project) });

  const { spans, lost } = await findSpans(repository, { ...question, repo });
  const joined = await joinSpans(repository, spans);
  const hide = hiderOf(await secretsAround(host, repository, { repo, project }));
  return {
    ...(await readPatches(repository, joined, hide)),
    ...(await countFiles(repository, joined, hide)),
    lost,
  };
}

async function findSpans(repository: Repository, { repo, landings, feature }: Question) {
  const spans: Span[] = [];
  const lost: string[] = [];
  for (const landed of landings) {
    const end = await wholeLanding(repository, landed);
    const base = end && (await repository.resolve(`${end}^1`));
    if (end && base) spans.push({ base, end });
    else lost.push(landed.commit);
  }
  if (feature) {
    const head = await findBranch(repository, repo, feature.branch);
    const tip = await findBranch(repository, repo, feature.target, repo.defaultBranch);
    const onto = head && tip && (await targetFor(repository, feature, { head, tip }));
    const base = head && onto && (await forkOf(repository, onto, head));
    if (head && base) spans.push({ base, end: head });
    else lost.push(feature.branch);
  }
  return { spans, lost };
}

/** Applies each onto those before it. One that does not apply begins a new span. */
async function joinSpans(repository: Repository, spans: Span[]): Promise<Span[]> {
  const joined: Span[] = [];
  for (const span of spans) {
    const last = joined.at(-1);
    const end = last && (await applyOnto(repository, last.end, span));
    if (last && end) last.end = end;
    else joined.push({ ...span });
  }
  return joined;
}

async function applyOnto(repository: Repository, files: string, { base, end }: Span) {
  if (files === base) return end;
  const side = (source: string) => asChildOf(repository, base, source);
  const merged = await mergeTrees(repository, await side(files), await side(end));
  if (!('tree' in merged)) return null;
  // A change that undoes someone else's, such as deleting their file, merges cleanly and vanishes.
  const [wanted, applied] = await Promise.all([
    countLines(repository, { base, end }),
    countLines(repository, { base: files, end: merged.tree }),
  ]);
  return wanted === applied ? merged.tree : null;
}

const countLines = (repository: Repository, { base, end }: Span) =>
  repository.git(['diff-tree', '-r', '-M', '--numstat', '-z', base, end]);

/** As many of the first items as fit in `bytes` of JSON. */
function firstThatFit<T>(items: T[], bytes: number): T[] {
  let left = bytes;
  const over = items.findIndex((item) => (left -= jsonBytes(item)) < 0);
  return over < 0 ? items : items.slice(0, over);
}

const jsonBytes = (value: unknown) => Buffer.byteLength(JSON.stringify(value));

async function readPatches(repository: Repository, spans: Span[], hide: (text: string) => string) {
  const patches: OwnChange['patches'] = [];
  let left = PATCH_BYTES;
  for (const { base, end } of spans) {
    const whole = await readDiff(repository, base, end);
    if (!whole) return { patches, cut: true };
    if (whole.length === 0) continue;
    // Secrets are hidden first, as a cut could leave half of one.
    const lines = hide(whole.toString()).split(/(?<=\n)/);
    const shown = firstThatFit(lines, left);
    const patch = { base, patch: shown.join('') };
    if (shown.length > 0) patches.push(patch);
    if (shown.length < lines.length) return { patches, cut: true };
    left -= jsonBytes(patch);
  }
  return { patches, cut: false };
}

async function countFiles(repository: Repository, spans: Span[], hide: (text: string) => string) {
  const byPath = new Map<string, OwnChange['files'][number]>();
  const total = { added: 0, removed: 0 };
  for (const span of spans) {
    const fields = splitNul(await countLines(repository, span));
    for (let at = 0; at < fields.length; at++) {
      const [plus = '', minus = '', ...name] = (fields[at] ?? '').split('\t');
      // A rename has no name here. Its old and its new one are the next two fields.
      const path = hide(name.join('\t') || (fields[(at += 2)] ?? ''));
      const file = byPath.get(path) ?? { path, added: 0, removed: 0, binary: false };
      byPath.set(path, file);
      if (plus === '-') {
        file.binary = true;
        continue;
      }
      for (const counts of [file, total]) {
        counts.added += Number(plus);
        counts.removed += Number(minus);
      }
    }
  }
  return {
    files: firstThatFit([...byPath.values()], FILE_LIST_BYTES),
    total: { files: byPath.size, ...total },
  };
}
