import { existsSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, parse } from 'node:path';
import { token } from '@bloom/contracts';
import { fillTemplate, TEMPLATE } from '@bloom/plan-file';
import { findRoot, replaceFile, rootLayout, textOrEmpty } from '@bloom/settings';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { atTerminal, confirm, counted, EXIT, print, tell } from '../../terminal/index.ts';
import { withLock, recall, remember } from '../memory.ts';
import { shown } from '../place.ts';
import type { Drafting, DraftOptions } from './drafting.ts';

export interface Offered {
  file: string;
  outcome: 'written' | 'unchanged' | 'shown' | 'set_aside';
  /** Where a draft that was set aside lies. */
  proposed: string | null;
  diff: string;
}

const linesOf = (text: string) =>
  new Set(text.split('\n').flatMap((line) => (line.trim() ? token(line.trim(), 12) : [])));

/**
 * Shows a draft as a diff, and writes it unless that would lose lines that a person wrote and has
 * not given up. `seen` is the text that the draft was made from.
 */
export async function offer(
  { planFile, project }: Drafting,
  { file, seen, draft }: { file: string; seen: string; draft: string | null },
  { yes, dryRun }: DraftOptions,
): Promise<Offered> {
  const current = textOrEmpty(file);
  const text = draft === null ? current : savedLike(current, draft);
  if (text === current) return { file, outcome: 'unchanged', proposed: null, diff: '' };
  const name = basename(file);
  const layout = { stripTrailingCr: true, context: 2, headerOptions: FILE_HEADERS_ONLY };
  const diff = createTwoFilesPatch(name, name, current, text, undefined, undefined, layout);
  tell(diff);
  if (dryRun) return { file, outcome: 'shown', proposed: null, diff };

  const [before, after] = [linesOf(current), linesOf(text)];
  const notOwn = new Set([
    ...(recall(planFile, project).drafted[name] ?? []),
    ...linesOf(templateOf(file)),
  ]);
  const lost = [...before].filter((line) => !after.has(line) && !notOwn.has(line)).length;
  const objection =
    current !== seen
      ? `${name} was saved while the Product Owner wrote, and this draft lacks those edits.`
      : lost > 0 && !yes && `This changes ${counted(lost, 'line')} that you wrote in ${name}.`;
  if (objection) tell(objection);
  const agreed = !objection || (atTerminal() && (await confirm('Write it?')));

  const keepInode = current !== '' && project.status === 'building';
  return withLock(planFile, () => {
    if (!agreed || !replaceFile(file, text, { expected: current, keepInode })) {
      return { file, outcome: 'set_aside', proposed: setAside(file, text), diff };
    }
    const fromDrafts = [...after].filter((line) => notOwn.has(line) || !before.has(line));
    const { drafted } = recall(planFile, project);
    remember(planFile, project, { drafted: { ...drafted, [name]: fromDrafts } });
    return { file, outcome: 'written', proposed: null, diff };
  });
}

const savedLike = (current: string, text: string) =>
  current.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text;

function templateOf(file: string): string {
  const root = findRoot(dirname(file));
  const own = root === null ? '' : textOrEmpty(join(rootLayout(root).template, basename(file)));
  return fillTemplate([own, ...Object.values(TEMPLATE)].join('\n'), basename(dirname(file)));
}

/** The draft was paid for. An earlier one may have been edited since, so it stays too. */
function setAside(file: string, text: string): string {
  const { dir, name, ext } = parse(file);
  for (let count = 1; ; count++) {
    const path = join(dir, `${name}.proposed${count > 1 ? `-${count}` : ''}${ext}`);
    if (existsSync(path)) continue;
    writeFileSync(path, text, { flag: 'wx' });
    return path;
  }
}

export function describeOffer({ file, outcome, proposed }: Offered): string {
  const name = shown(file);
  return {
    written: `Wrote ${name}.`,
    unchanged: `${name} is unchanged.`,
    shown: `${name} is unchanged, as this is a dry run.`,
    set_aside: `${name} is unchanged, and the draft is in ${shown(proposed ?? '')}. Move it into place, or run this again with --yes.`,
  }[outcome];
}

export function report(offered: Offered, reply: string, next?: string): void {
  const lines = [reply, describeOffer(offered), offered.outcome === 'written' && next];
  print({ ...offered, reply }, lines.filter(Boolean).join('\n'));
  if (offered.outcome === 'set_aside') process.exitCode = EXIT.failed;
}
