import { isUtf8 } from 'node:buffer';
import { createReadStream, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { DraftUpload } from '@bloom/contracts';
import { IMAGE_HEAD_BYTES, ImageAllowance, imageTypeOf } from '@bloom/plan-file';
import { UsageError } from '../../terminal/index.ts';
import { documentsBeside, shown } from '../place.ts';
import { readGuidance } from '../set-up.ts';

type Files = Required<DraftUpload['files']>;

/** For each document, and for the references' texts together: about 125,000 tokens. */
const MAX_BYTES = 500_000;
const LIMIT = `the limit of ${MAX_BYTES / 1000} kB`;

/** What the Product Owner reads, and why any reference is left out. */
export async function readFiles(planFile: string): Promise<{ files: Files; leftOut: string[] }> {
  const { prd, plan } = documentsBeside(planFile);
  const { leftOut, ...references } = await readReferences(dirname(planFile));
  const files = {
    prd: readDocument(prd),
    plan: readDocument(plan),
    tasks: readDocument(planFile),
    guidance: readGuidance(planFile),
    ...references,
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

async function readReferences(folder: string) {
  const paths = ['designs', 'research']
    .filter((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.isDirectory())
    .flatMap((name) =>
      readdirSync(join(folder, name), { recursive: true, encoding: 'utf8' }).map((path) =>
        join(name, path),
      ),
    )
    .filter((path) => !path.includes('/.'))
    .sort();

  const references: Files['references'] = [];
  const images: Files['images'] = [];
  const allowance = new ImageAllowance();
  let room = MAX_BYTES;

  /** Null if the file is taken, or else why not. */
  async function take(path: string, size: number): Promise<string | null> {
    const file = join(folder, path);
    const head = await buffer(createReadStream(file, { end: IMAGE_HEAD_BYTES }));
    // Text may begin as a GIF does, and no image is text.
    const isBinary = head.includes(0);
    if (isBinary && (await imageTypeOf(head))) {
      const problem = await allowance.take(size, () => readFileSync(file));
      if (!problem) images.push({ path, base64: readFileSync(file, 'base64') });
      return problem;
    }
    const unreadable = 'it is neither UTF-8 text nor a PNG, JPEG, GIF or WebP image';
    if (isBinary) return unreadable;
    if (size > room) return `the texts of designs/ and research/ are over ${LIMIT}`;
    const bytes = readFileSync(file);
    if (!isUtf8(bytes) || bytes.includes(0)) return unreadable;
    references.push({ path, text: bytes.toString() });
    room -= size;
    return null;
  }

  const leftOut: string[] = [];
  for (const path of paths) {
    const stats = statSync(join(folder, path), { throwIfNoEntry: false });
    const problem = stats?.isFile() && (await take(path, stats.size));
    if (problem) leftOut.push(`${path} is left out: ${problem}.`);
  }
  return { references, images, leftOut };
}

/** False for a template that nobody has filled in: headings and comments alone. */
export const saysSomething = (markdown: string) =>
  markdown
    .replace(/<!--[^]*?-->/g, '')
    .replace(/^\uFEFF?#+ .*/gm, '')
    .trim() !== '';
