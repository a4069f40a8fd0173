import { isUtf8 } from 'node:buffer';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { PlanFiles } from '@bloom/contracts';
import { UsageError } from '../../terminal/index.ts';
import { documentsBeside, shown } from '../place.ts';
import { readGuidance } from '../set-up.ts';

/** For each document, and for the references together: about 125,000 tokens. */
const MAX_BYTES = 500_000;
const LIMIT = `the limit of ${MAX_BYTES / 1000} kB`;

/** What the Product Owner reads, and why any reference is left out. */
export function readFiles(planFile: string): { files: PlanFiles; leftOut: string[] } {
  const { prd, plan } = documentsBeside(planFile);
  const { references, leftOut } = readReferences(dirname(planFile));
  const files = {
    prd: readDocument(prd),
    plan: readDocument(plan),
    tasks: readDocument(planFile),
    guidance: readGuidance(planFile),
    references,
  };
  return { files, leftOut };
}

export function readDocument(file: string): string {
  if (!existsSync(file)) return '';
  if (statSync(file).size > MAX_BYTES) {
    throw new UsageError(
      `${shown(file)} is over ${LIMIT} that the Product Owner reads. Split the project.`,
    );
  }
  const bytes = readFileSync(file);
  if (!isUtf8(bytes)) throw new UsageError(`${shown(file)} is not UTF-8 text. Save it as UTF-8.`);
  return bytes.toString();
}

function readReferences(folder: string) {
  const paths = ['designs', 'research']
    .filter((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.isDirectory())
    .flatMap((name) =>
      readdirSync(join(folder, name), { recursive: true, encoding: 'utf8' }).map((path) =>
        join(name, path),
      ),
    )
    .filter((path) => !path.includes('/.'))
    .sort();

  const references: PlanFiles['references'] = [];
  const leftOut: string[] = [];
  let room = MAX_BYTES;
  for (const path of paths) {
    const stats = statSync(join(folder, path), { throwIfNoEntry: false });
    if (!stats?.isFile()) continue;
    const bytes = stats.size <= room ? readFileSync(join(folder, path)) : null;
    if (!bytes) leftOut.push(`${path} is left out: designs/ and research/ are over ${LIMIT}.`);
    else if (!isUtf8(bytes) || bytes.includes(0))
      leftOut.push(`${path} is left out: it is not UTF-8 text.`);
    else {
      references.push({ path, text: bytes.toString() });
      room -= stats.size;
    }
  }
  return { references, leftOut };
}

/** False for a template that nobody has filled in: headings and comments alone. */
export const saysSomething = (markdown: string) =>
  markdown
    .replace(/<!--[^]*?-->/g, '')
    .replace(/^\uFEFF?#+ .*/gm, '')
    .trim() !== '';
